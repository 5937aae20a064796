// The stretch of time that the timeline shows. It never leaves the run.

/** At this zoom a single cycle is a wide bar. */
const FEWEST_CYCLES_IN_VIEW = 10;

/** The margin on each side of what the view is asked to frame, as a share of its length. */
const FRAME_MARGIN = 0.04;

class TimeView {
  start = 0;
  end = simulatedCycles;
  /** @type {(() => void)[]} */
  listeners = [];

  get cycles() {
    return this.end - this.start;
  }

  get isWholeRun() {
    return this.cycles >= simulatedCycles;
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  show(start, end) {
    const cycles = Math.min(Math.max(end - start, FEWEST_CYCLES_IN_VIEW), simulatedCycles);
    this.start = clamp((start + end - cycles) / 2, 0, simulatedCycles - cycles);
    this.end = this.start + cycles;
    for (const listener of this.listeners) listener();
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.listeners.push(listener);
  }

  showWholeRun() {
    this.show(0, simulatedCycles);
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {number} margin
   */
  frame(start, end, margin = FRAME_MARGIN) {
    const extra = margin * (end - start);
    this.show(Math.max(0, start - extra), Math.min(simulatedCycles, end + extra));
  }

  /**
   * @param {number} factor Below 1, it zooms in.
   * @param {number} around This cycle stays in its place.
   */
  zoom(factor, around = this.cycleAt(0.5)) {
    const limited = Math.max(factor, FEWEST_CYCLES_IN_VIEW / this.cycles);
    this.show(around - (around - this.start) * limited, around + (this.end - around) * limited);
  }

  /** @param {number} share Of the view's length, towards the end of the run. */
  pan(share) {
    this.show(this.cycleAt(share), this.cycleAt(1 + share));
  }

  /** @param {number} share Of the way across the view. */
  cycleAt(share) {
    return this.start + share * this.cycles;
  }

  /**
   * @param {number} cycle
   * @param {number} width Of a lane.
   * @return {number} No further than the lane's ends.
   */
  pixelOf(cycle, width) {
    return clamp((cycle - this.start) / this.cycles, 0, 1) * width;
  }
}

const view = new TimeView();
