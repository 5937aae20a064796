// The lanes that show a level over time: a bandwidth, or the SRAM in use. A level holds from one
// sample to the next, so no zoom leaves a lane without one.

const LEVEL_LANE_PIXELS = 28;
/** A darker shade of the DRAM's own colour, which its reads have. */
const DRAM_WRITE_COLOR = "#9c5200";

/** A sample that is wider than this hides what the bars above it show. */
const WIDEST_PLAIN_SAMPLE_PIXELS = 16;

/** @implements {Lane} */
class BandwidthLane {
  showsSums = false;
  label = "";
  height = LEVEL_LANE_PIXELS;

  /**
   * @param {{name: string, color: string, rates: number[]}[]} series They are stacked.
   * @param {number} leastTop In bytes a cycle, as the rates are. The lane reaches at least so high.
   */
  constructor(series, leastTop) {
    this.series = series;
    const totals = series[0].rates.map((_, sample) => sum(series.map(({rates}) => rates[sample])));
    this.top = Math.max(leastTop, ...totals);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width
   */
  draw(pen, width) {
    const coverage = new Coverage(width);
    const step = data.sample_cycles;
    for (const [color, {rates}] of this.series.entries()) {
      for (const [sample, rate] of rates.entries()) {
        coverage.add(color, sample * step, (sample + 1) * step, rate / this.top);
      }
    }
    coverage.draw(pen, this.height, this.series.map(({color}) => color));
    this.showsSums = step > 1 && width * step / view.cycles > WIDEST_PLAIN_SAMPLE_PIXELS;
    if (this.showsSums) drawHatching(pen, [{left: 0, right: width, height: this.height}], width);
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  describe(start, end) {
    const step = data.sample_cycles;
    const first = Math.floor(start / step);
    const last = Math.ceil(end / step);
    const means = this.series.map(({name, rates}) => {
      return `${name}: ${figure(sum(rates.slice(first, last)) / (last - first))} bytes a cycle`;
    });
    const stretch = stretchText(first * step, Math.min(last * step, simulatedCycles));
    return [`${stretch}, on average`, ...means].join("\n");
  }
}

/** For each tile, the cycles at which its SRAM in use changed, and the bytes from then on. */
function decodeSramUse() {
  const cycles = unpackDifferences(data.sram_use.cycles);
  const bytes = unpackDifferences(data.sram_use.bytes);
  const uses = Array.from({length: run.config.tiles}, () => ({cycles: [0], bytes: [0]}));
  for (const [change, tile] of unpackDifferences(data.sram_use.tiles).entries()) {
    uses[tile].cycles.push(cycles[change]);
    uses[tile].bytes.push(bytes[change]);
  }
  return uses;
}

const sramUses = decodeSramUse();

/** @implements {Lane} */
class SramLane {
  /** @type {boolean} */
  showsSums = data.sram_use.is_summarised;

  /**
   * @param {string} label
   * @param {number[]} tiles It shows the fullest of them.
   * @param {number} height
   */
  constructor(label, tiles, height) {
    this.label = label;
    this.tiles = tiles;
    this.height = height;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width
   */
  draw(pen, width) {
    const peaks = this.peaks(view.start, view.end, Math.ceil(width));
    const heights = peaks.map((bytes) => this.height * bytes / run.config.sram.size);
    pen.fillStyle = themeColor("faint");
    fillColumns(pen, peaks.map(() => this.height), heights);
    if (this.showsSums) drawHatching(pen, [{left: 0, right: width, height: this.height}], width);
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  describe(start, end) {
    const [bytes] = this.peaks(start, end, 1);
    const when = this.showsSums ? ", summarised as the most around then" : "";
    const where = this.tiles.length > 1 ? " in the fullest tile" : "";
    return `${stretchText(start, end)}${when}\n${byteSize(bytes)} in use${where}`;
  }

  /**
   * The most bytes in use in each of some equal parts of a stretch.
   * @private
   * @param {number} start
   * @param {number} end
   * @param {number} parts
   */
  peaks(start, end, parts) {
    const peaks = new Float64Array(parts);
    /** @param {number} cycle */
    const partAt = (cycle) => clamp((cycle - start) / (end - start), 0, 1) * parts;
    for (const {cycles, bytes} of this.tiles.map((tile) => sramUses[tile])) {
      for (let change = 0; change < cycles.length; ++change) {
        const last = partAt(cycles[change + 1] ?? Infinity);
        for (let part = Math.floor(partAt(cycles[change])); part < last; ++part) {
          peaks[part] = Math.max(peaks[part], bytes[change]);
        }
      }
    }
    return peaks;
  }
}
