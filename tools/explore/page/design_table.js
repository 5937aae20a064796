// The table of all designs that pass the filters. The status and the objectives come first, so
// that they are on the screen however many keys follow. Until a heading is clicked, the best
// designs are at the top.

/**
 * By standing, and then upward from the best.
 * @param {Point[]} points
 * @param {Scene} scene
 */
function bestFirst(points, {up, front, frontMetrics}) {
  const metrics = [up, ...frontMetrics, ...sweep.objectives.map(metricNamed)];
  const ranked = points.map((point) => {
    const rank = STANDING_ORDER.indexOf(standingOf(point, front));
    return {point, costs: [rank, ...metrics.map((metric) => costOf(point, metric))]};
  });
  return ranked.sort((a, b) => compareCosts(a.costs, b.costs)).map(({point}) => point);
}

/**
 * A key sorts by its levels, which are in the order of their meaning: 512 KiB before 2 MiB.
 * @param {string} name
 * @param {number} key
 * @return {Column<Point>}
 */
function keyColumn(name, key) {
  return {
    title: name,
    value: (point) => point.design.levels[key],
    draw: (cell, point) => cell.textContent = valueOfKey(point.design, key),
  };
}

/**
 * @param {Metric} metric
 * @param {Scope} scope
 * @return {Column<Point>}
 */
function metricColumn(metric, scope) {
  return {
    title: titleOf(metric),
    explanation: explanationOf(metric, scope),
    value: (point) => point.figures[metric.name],
    text: (value) => figureText(metric, value),
  };
}

/**
 * @param {Scope} scope
 * @return {Column<Point>}
 */
function bottleneckColumn(scope) {
  return {
    title: "Bottleneck",
    explanation: BOTTLENECK_EXPLANATION,
    value: (point) => {
      const name = bottleneckOf(point.design, scope);
      return name && resourceLabel(name);
    },
  };
}

class DesignTable {
  /**
   * @param {Scope} scope It decides the columns.
   * @param {(point: Point) => void} choose
   */
  constructor(scope, choose) {
    /** @type {Set<Point>} */
    this.front = new Set();
    const objectives = sweep.objectives.map(metricNamed);
    const others = metricsIn(scope).filter((metric) => !objectives.includes(metric));
    /** @type {Column<Point>[]} */
    const columns = [
      {title: "Design", value: (point) => point.index + 1},
      this.statusColumn(),
      ...objectives.map((metric) => metricColumn(metric, scope)),
      bottleneckColumn(scope),
      ...sweep.keys.map(keyColumn),
      ...others.map((metric) => metricColumn(metric, scope)),
    ];
    byId("designs").replaceChildren();
    this.table = new SortableTable(byId("designs"), columns, choose);
  }

  /**
   * @param {Scene} scene
   * @param {Standing | "all"} listed
   */
  show(scene, listed) {
    this.front = scene.front;
    const points = scene.points.filter((point) => {
      return listed === "all" || standingOf(point, scene.front) === listed;
    });
    byId("listed-count").textContent = `${counted(points.length, "design")}.`;
    this.table.show(bestFirst(points, scene));
  }

  /** @param {Point | undefined} chosen */
  mark(chosen) {
    this.table.mark(chosen);
    const link = byId("go-to-design");
    link.hidden = !chosen;
    link.textContent = chosen ? `Go up to ${designName(chosen)}` : "";
    link.onclick = () => byId("design").focus();
  }

  /**
   * @private
   * @return {Column<Point>}
   */
  statusColumn() {
    return {
      title: "Status",
      explanation: "Whether a design is on the front, and if it is out of the race, why.",
      value: (point) => STANDING_ORDER.indexOf(standingOf(point, this.front)),
      draw: (cell, point) => {
        const standing = standingOf(point, this.front);
        cell.textContent = point.kind === "ok" ? STANDINGS[standing].label : statusText(point);
        cell.className = point.kind === "ok" ? standing : `status ${standing}`;
      },
    };
  }
}
