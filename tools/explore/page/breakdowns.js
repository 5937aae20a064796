// Why a design has its figures: its critical path, energy and area by part, and each model's run.

/**
 * @typedef {object} Breakdown
 * @property {string} id Of its table.
 * @property {string} metric The name of what the parts add up to.
 * @property {string} title
 * @property {string} explanation
 * @property {string[][]} terms For each part, its label and its explanation.
 * @property {(design: Design, scope: Scope) => number[] | null} partsOf
 */

/** @param {string} name */
function partTerm(name) {
  return PART_TERMS[name] ?? [name, name];
}

/** @type {Breakdown[]} */
const BREAKDOWNS = [
  {
    id: "path-parts",
    metric: "cycles",
    title: "Critical path (cycles)",
    explanation: CRITICAL_PATH_EXPLANATION,
    terms: sweep.resources.map((name) => [resourceLabel(name), RESOURCES[name]?.explanation]),
    partsOf: criticalPathOf,
  },
  {
    id: "energy-parts",
    metric: "energy_pj",
    title: `Energy (${ENERGY_UNIT.name})`,
    explanation: METRIC_EXPLANATIONS.energy_pj,
    terms: sweep.energy_parts.map(partTerm),
    partsOf: energyPartsOf,
  },
  {
    id: "area-parts",
    metric: "area_mm2",
    title: "Area (mm²)",
    explanation: METRIC_EXPLANATIONS.area_mm2,
    terms: sweep.area_parts.map(partTerm),
    partsOf: (design) => design.area,
  },
];

/**
 * The parts that are not zero, the chosen design's largest first.
 * @param {Breakdown} breakdown
 * @param {Point[]} points The chosen point, and any second.
 * @param {Scope} scope
 */
function showBreakdown({id, metric, title, explanation, terms, partsOf}, points, scope) {
  const table = byId(id);
  const columns = points.map((point) => partsOf(point.design, scope) ?? []);
  table.replaceChildren();
  table.hidden = columns.flat().length === 0;
  const titles = points.length > 1 ? points.map(({index}) => `No. ${index + 1}`) : ["", "Share"];
  addTerm(addHeadings(table, ["", "", ...titles])[0], title, explanation);
  const body = add(table, "tbody");
  const largest = Math.max(...columns.flat());
  const order = [...terms.keys()].filter((part) => columns.some((parts) => parts[part] > 0));
  order.sort((a, b) => (columns[0][b] ?? 0) - (columns[0][a] ?? 0));
  for (const part of order) {
    const line = add(body, "tr");
    addTerm(add(line, "th"), terms[part][0], terms[part][1]);
    const bars = add(line, "td", "", "bars");
    for (const [at, parts] of columns.entries()) {
      const bar = add(bars, "div", "", at === 0 ? "" : "second");
      bar.style.width = `${100 * (parts[part] ?? 0) / largest}%`;
      add(line, "td", figureText(metricNamed(metric), parts[part]), "number");
    }
    if (points.length === 1) add(line, "td", percent(columns[0][part] / sum(columns[0])), "number");
  }
}

/** What a line of the runs' table has besides the objectives and whatever is constrained. */
const RUN_METRICS = ["cycles", "latency_ms", "energy_pj", "power_mw", "mac_utilization"];

/** The area is left out, since it is the same for each model. */
function runMetrics() {
  const constrained = sweep.constraints.map(({metric}) => metric);
  const names = [...RUN_METRICS, "tokens_per_second", ...sweep.objectives, ...constrained];
  return sweep.metrics.filter(({name}) => names.includes(name) && name !== "area_mm2");
}

/**
 * @param {Element} line
 * @param {Run | null} run
 * @param {Metric[]} metrics
 */
function addRunCells(line, run, metrics) {
  add(line, "td", run ? statusText(run) : "Not simulated", `status ${run?.kind ?? "ruled_out"}`);
  add(line, "td", run?.bottleneck ? resourceLabel(run.bottleneck) : "");
  for (const metric of metrics) {
    add(line, "td", figureText(metric, run?.figures[metric.name]), "number");
  }
}

/**
 * A line for each model and design.
 * @param {Point[]} points
 */
function showRuns(points) {
  const table = byId("runs");
  table.replaceChildren();
  table.hidden = sweep.models.length === 1;
  const metrics = runMetrics();
  const head = add(add(table, "thead"), "tr");
  const titles = ["Model", ...points.length > 1 ? ["Design"] : [], "Status", "Bottleneck"];
  for (const title of titles) add(head, "th", title);
  for (const metric of metrics) {
    addTerm(add(head, "th", "", "number"), titleOf(metric), explanationOf(metric, 0));
  }
  const body = add(table, "tbody");
  for (const [model, {name}] of sweep.models.entries()) {
    for (const point of points) {
      const line = add(body, "tr");
      add(line, "th", point === points[0] ? name : "").title = name;
      if (points.length > 1) add(line, "td", String(point.index + 1));
      addRunCells(line, point.design.runs[model], metrics);
    }
  }
}

/**
 * @param {Point[]} points The chosen point, and any second.
 * @param {Scope} scope
 */
function showBreakdowns(points, scope) {
  const names = points.map(designName).join(" and ");
  byId("why-title").textContent = `Where the cycles, energy and area of ${names} go`;
  byId("why-note").textContent = scope === null ?
      "Over all models, a part's share is the weighted mean of its shares in each." :
      `On ${sweep.models[scope].name}.`;
  for (const breakdown of BREAKDOWNS) showBreakdown(breakdown, points, scope);
  showRuns(points);
  byId("why").hidden = byId("why").querySelector("table:not([hidden])") === null;
}
