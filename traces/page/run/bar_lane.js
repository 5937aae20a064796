// A lane of bars: those of one unit, of the critical path, or the mean of several units.
//
// While layers are marked, the units' other bars are grey. A pixel that holds several bars is
// described as a summary, with every layer that is in it.

/** The line under a unit while the critical path runs through it. */
const CHAIN_MARK_PIXELS = 3;
/** A narrower command gets no edge, which would hide it. */
const NARROWEST_EDGED_PIXELS = 4;
/** The frame around the chosen bar is at least so wide. */
const NARROWEST_FRAME_PIXELS = 5;
const MOST_LAYERS_NAMED = 3;

/** The places of the two greys among a lane's colours, after those of LOOKS. */
const UNMARKED_BUSY = LOOKS.length;
const UNMARKED_STALL = LOOKS.length + 1;

/**
 * Names the layers that some bars belong to.
 * @param {number[]} found
 */
function layersText(found) {
  const layers = new Set(found.map((bar) => bars.layer[bar]));
  const hasUnnamed = found.some((bar) => isSum(bar) && bars.layer[bar] < 0 && hasLayers(bar));
  const names = [...layers].filter((layer) => layer >= 0).map((layer) => run.layers[layer].name);
  if (names.length === 0) return hasUnnamed ? "No single layer" : "";
  const hasMore = hasUnnamed || names.length > MOST_LAYERS_NAMED;
  const list = names.slice(0, MOST_LAYERS_NAMED).join(", ") + (hasMore ? " and others" : "");
  return `${names.length > 1 || hasMore ? "Layers" : "Layer"} ${list}`;
}

/**
 * Whether a bar's row is one whose bars belong to layers.
 * @param {number} bar
 */
function hasLayers(bar) {
  return bars.row[bar] === CHAIN_ROW || run.units[bars.row[bar]].tile >= 0;
}

/**
 * A bar's cycles within a stretch. Those of a sum count as evenly spread.
 * @param {number} bar
 * @param {number} start
 * @param {number} end
 */
function cyclesWithin(bar, start, end) {
  const overlap = Math.min(end, bars.end[bar]) - Math.max(start, bars.start[bar]);
  return overlap * cyclesOf(bar) / (bars.end[bar] - bars.start[bar]);
}

/**
 * "busy", the cause of a stall, or what the critical path waited for.
 * @param {number} bar
 */
function stateText(bar) {
  if (bars.row[bar] === CHAIN_ROW) return lookOf(bar).name.replace(/^the /, "");
  return stateOf(bar).stall || "busy";
}

/** @param {number} bar One that is no sum. */
function describeBar(bar) {
  const row = bars.row[bar];
  const isCommand = row !== CHAIN_ROW && bars.command[bar] >= 0;
  const lines = [
    isCommand ? commandName(bar) : rowName(row),
    `${stateText(bar)}, ${cyclesText(cyclesOf(bar))} from ${figure(bars.start[bar])}`,
    layersText([bar]),
  ];
  return lines.join("\n").trim();
}

/** @implements {Lane} */
class BarLane {
  showsSums = false;

  /**
   * @param {string} label
   * @param {number[]} rows
   * @param {number} height
   */
  constructor(label, rows, height) {
    this.label = label;
    this.rows = rows;
    this.height = height;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width
   */
  draw(pen, width) {
    const coverage = new Coverage(width);
    /** @type {Box[]} */
    const summarised = [];
    for (const row of this.rows) this.cover(coverage, row, summarised);
    const colors = [...LOOKS.map((look) => look.color), themeColor("faint"), themeColor("line")];
    coverage.draw(pen, this.height, colors);
    drawHatching(pen, summarised, width);
    this.showsSums = summarised.length > 0;
    if (this.rows.length === 1) this.drawCaptions(pen, width);
    this.drawChain(pen, width);
    this.drawChoice(pen, width);
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  describe(start, end) {
    const found = listBars(this.rows, start, end);
    if (found.length === 0) return `${stretchText(start, end)}: idle`;
    if (this.rows.length === 1 && found.length === 1 && !isSum(found[0])) {
      return describeBar(found[0]);
    }
    const shares = new Map();
    for (const bar of found) {
      const share = cyclesWithin(bar, start, end) / (end - start) / this.rows.length;
      shares.set(stateText(bar), (shares.get(stateText(bar)) ?? 0) + share);
    }
    const states = [...shares].sort((a, b) => b[1] - a[1]);
    const lines = [
      this.summaryTitle(found, start, end),
      states.map(([state, share]) => `${state} ${percent(share)}`).join(", "),
      layersText(found),
    ];
    return lines.join("\n").trim();
  }

  /**
   * Chooses the bar that fills most of a pixel.
   * @param {number} start
   * @param {number} end
   */
  choose(start, end) {
    const found = listBars(this.rows, start, end);
    found.sort((a, b) => cyclesWithin(b, start, end) - cyclesWithin(a, start, end));
    if (found.length > 0) chooseBar(found[0]);
  }

  /**
   * @private
   * @param {number[]} found
   * @param {number} start
   * @param {number} end
   */
  summaryTitle(found, start, end) {
    const units = this.rows.length > 1 ? `, mean of ${counted(this.rows.length, "unit")}` : "";
    const sums = found.filter(isSum);
    const first = sums.reduce((cycle, bar) => Math.min(cycle, bars.start[bar]), start);
    const last = sums.reduce((cycle, bar) => Math.max(cycle, bars.end[bar]), end);
    return `${stretchText(first, last)}, summarised${units}`;
  }

  /**
   * @private
   * @param {Coverage} coverage
   * @param {number} row
   * @param {Box[]} summarised Gets the stretches in which the row has sums.
   */
  cover(coverage, row, summarised) {
    const greysOthers = choice.layers !== undefined && run.units[row]?.tile >= 0;
    const [first, end] = barsWithin(row, view.start, view.end);
    for (let bar = first; bar < end; ++bar) {
      let color = rowLookNumbers[row][bars.state[bar]];
      if (greysOthers && !choice.layerNumbers.has(bars.layer[bar])) {
        color = LOOKS[color].isStall ? UNMARKED_STALL : UNMARKED_BUSY;
      }
      const share = cyclesOf(bar) / (bars.end[bar] - bars.start[bar]) / this.rows.length;
      coverage.add(color, bars.start[bar], bars.end[bar], share);
      if (!isSum(bar)) continue;
      const box = boxOf(bars.start[bar], bars.end[bar], coverage.exactWidth, this.height);
      if (bar > first && isSum(bar - 1)) {
        summarised[summarised.length - 1].right = box.right;
      } else {
        summarised.push(box);
      }
    }
  }

  /**
   * Parts and names the bars that are wide enough.
   * @private
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width
   */
  drawCaptions(pen, width) {
    const [first, end] = barsWithin(this.rows[0], view.start, view.end);
    const fewestCycles = NARROWEST_EDGED_PIXELS * view.cycles / width;
    for (let bar = first; bar < end; ++bar) {
      if (isSum(bar) || cyclesOf(bar) < fewestCycles) continue;
      const box = boxOf(bars.start[bar], bars.end[bar], width, this.height);
      pen.fillStyle = themeColor("panel");
      pen.fillRect(box.left, 0, 1, this.height);
      const isGrey = choice.layers && bars.command[bar] >= 0 && this.rows[0] !== CHAIN_ROW &&
          !choice.layerNumbers.has(bars.layer[bar]);
      const color = isGrey || lookOf(bar).isStall ? themeColor("text") : "white";
      drawCaption(pen, box, isWork(bar) ? stateOf(bar).operation : stateText(bar), color);
    }
  }

  /**
   * @private
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width
   */
  drawChain(pen, width) {
    const coverage = new Coverage(width);
    for (const row of this.rows) {
      for (const link of linksByRow.get(row) ?? []) {
        coverage.add(0, bars.start[link], bars.end[link], 1);
      }
    }
    pen.save();
    pen.translate(0, this.height - CHAIN_MARK_PIXELS);
    coverage.draw(pen, CHAIN_MARK_PIXELS, [themeColor("mark")]);
    pen.restore();
  }

  /**
   * @private
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width
   */
  drawChoice(pen, width) {
    const {bar} = choice;
    if (bar === undefined || !this.rows.includes(bars.row[bar])) return;
    const {left, right} = boxOf(bars.start[bar], endOf(bar), width, this.height);
    if (right <= 0 || left >= width) return;
    const frameWidth = Math.max(right - left, NARROWEST_FRAME_PIXELS);
    pen.lineWidth = 2;
    pen.strokeStyle = themeColor("text");
    pen.strokeRect((left + right - frameWidth) / 2, 1, frameWidth, this.height - 2);
  }
}
