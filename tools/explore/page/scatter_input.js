// What the pointer and the keys do on the chart. A click takes the nearest point, and where several
// lie on one spot, each further click takes the next of them.

/** @typedef {{x: number, y: number}} Place In the canvas's pixels. */

/** A click farther than this from every point chooses nothing. */
const REACH_PIXELS = 14;
/** Points nearer to each other than this cannot be told apart by a click. */
const SAME_SPOT_PIXELS = 0.5;
/** A shorter movement with the button down is a shaky click. */
const LEAST_DRAG_PIXELS = 8;
/** How much closer the + key comes. */
const KEY_ZOOM_FACTOR = 2;
/** An axis spans at least this share of its values, or its ticks would run out of digits. */
const LEAST_ZOOM_SPAN = 1e-6;

/**
 * @param {Place} a
 * @param {Place} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * The nearest spot within reach and all that lie on it, the best standing first.
 * @param {Spot[]} spots
 * @param {Place} place
 */
function pileAt(spots, place) {
  const inReach = spots.filter((spot) => distance(spot, place) <= REACH_PIXELS);
  if (inReach.length === 0) return [];
  const nearest = inReach.reduce((a, b) => distance(b, place) < distance(a, place) ? b : a);
  const pile = inReach.filter((spot) => distance(spot, nearest) < SAME_SPOT_PIXELS);
  /** @param {Spot} spot */
  const rank = (spot) => STANDING_ORDER.indexOf(spot.standing);
  return pile.sort((a, b) => rank(a) - rank(b) || distance(a, nearest) - distance(b, nearest));
}

/**
 * @param {Spot[]} pile
 * @param {Scene} scene
 */
function pileText([{point, standing}, ...others], {across, up}) {
  const lines = [
    `${capitalized(designName(point))}: ${STANDINGS[standing].label}`,
    [up, across].map((metric) => figurePhrase(metric, point.figures[metric.name])).join(", "),
    ...sweep.keys.map((name, key) => `${name} = ${valueOfKey(point.design, key)}`),
  ];
  if (others.length > 0) lines.push(`${figure(others.length)} more here; click again for the next`);
  return lines.join("\n");
}

class ScatterInput {
  /**
   * @param {Scatter} scatter
   * @param {ChangeView} changeView
   */
  constructor(scatter, changeView) {
    this.scatter = scatter;
    this.changeView = changeView;
    /**
     * Where the button went down.
     * @type {Place | null}
     */
    this.pressed = null;
    /** @type {HTMLElement} */
    const plot = byId("plot");
    plot.onpointerdown = (event) => {
      if (event.button !== 0) return;
      this.pressed = this.placeOf(event);
      plot.setPointerCapture(event.pointerId);
    };
    plot.onpointermove = (event) => this.move(event);
    plot.onpointerup = (event) => this.release(event);
    plot.onpointercancel = () => this.endDrag();
    plot.onpointerleave = hideExplanation;
    plot.onkeydown = (event) => this.pressKey(event);
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  placeOf(event) {
    const canvas = byId("scatter").getBoundingClientRect();
    return {x: event.clientX - canvas.left, y: event.clientY - canvas.top};
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  move(event) {
    const place = this.placeOf(event);
    const {pressed, scatter} = this;
    if (pressed && distance(pressed, place) >= LEAST_DRAG_PIXELS) {
      hideExplanation();
      byId("zoom-box").hidden = false;
      Object.assign(byId("zoom-box").style, {
        left: `${Math.min(pressed.x, place.x)}px`,
        top: `${Math.min(pressed.y, place.y)}px`,
        width: `${Math.abs(pressed.x - place.x)}px`,
        height: `${Math.abs(pressed.y - place.y)}px`,
      });
      return;
    }
    const pile = pileAt(scatter.spots, place);
    byId("plot").style.cursor = pile.length > 0 ? "pointer" : "crosshair";
    if (pile.length === 0 || !scatter.scene) return hideExplanation();
    const {clientX: x, clientY: y} = event;
    const clear = {left: x + REACH_PIXELS, top: y - REACH_PIXELS, bottom: y + REACH_PIXELS};
    showExplanation(pileText(this.fromNext(pile), scatter.scene), clear);
  }

  /**
   * A pile, turned so that the one after the chosen point comes first.
   * @private
   * @param {Spot[]} pile
   */
  fromNext(pile) {
    const next = pile.findIndex(({point}) => point === this.scatter.chosen) + 1;
    return [...pile.slice(next), ...pile.slice(0, next)];
  }

  /** @private */
  endDrag() {
    this.pressed = null;
    byId("zoom-box").hidden = true;
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  release(event) {
    const {pressed} = this;
    if (!pressed) return;
    this.endDrag();
    hideExplanation();
    const place = this.placeOf(event);
    if (distance(pressed, place) >= LEAST_DRAG_PIXELS) return this.zoomTo(pressed, place);
    const [spot] = this.fromNext(pileAt(this.scatter.spots, pressed));
    if (!spot) return;
    this.changeView(event.shiftKey ? {second: spot.point.index} : {chosen: spot.point.index});
  }

  /**
   * Zooms to the box between two corners. A side that is too thin to be meant keeps its range.
   * @private
   * @param {Place} a
   * @param {Place} b
   */
  zoomTo(a, b) {
    if (!byId("plot-empty").hidden) return;
    const [[left, right], [bottom, top]] = /** @type {const} */ (["x", "y"]).map((side) => {
      const scale = this.scatter.chart.scales[side];
      const ends = [a[side], b[side]].map((pixel) => scale.getValueForPixel(pixel));
      const [least, most] = ends.sort((first, second) => first - second);
      const isThin = Math.abs(a[side] - b[side]) < LEAST_DRAG_PIXELS;
      const isTooDeep = most - least < LEAST_ZOOM_SPAN * Math.abs(most);
      return isThin || isTooDeep ? [scale.min, scale.max] : [least, most];
    });
    this.changeView({zoom: {left, right, bottom, top}});
  }

  /**
   * @private
   * @param {Place} centre
   */
  zoomAround({x, y}) {
    const {width, height} = this.scatter.chart.chartArea;
    const halfWidth = width / KEY_ZOOM_FACTOR / 2;
    const halfHeight = height / KEY_ZOOM_FACTOR / 2;
    this.zoomTo({x: x - halfWidth, y: y - halfHeight}, {x: x + halfWidth, y: y + halfHeight});
  }

  /**
   * Chooses the spot that follows the chosen one in an order, whether that is among them or not.
   * @private
   * @param {Spot[]} spots
   * @param {"x" | "y"} side
   * @param {number} sign
   */
  walk(spots, side, sign) {
    /** @type {(a: Spot, b: Spot) => number} */
    const order = (a, b) => sign * (a[side] - b[side] || a.point.index - b.point.index);
    const chosen = this.scatter.spotOf(this.scatter.chosen);
    const ahead = spots.filter((spot) => !chosen || order(spot, chosen) > 0);
    if (ahead.length === 0) return;
    const next = ahead.reduce((a, b) => order(b, a) < 0 ? b : a);
    this.changeView({chosen: next.point.index});
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  pressKey(event) {
    const {spots} = this.scatter;
    const front = spots.filter((spot) => spot.standing === "front");
    const chosen = this.scatter.spotOf(this.scatter.chosen);
    /** @type {Record<string, () => void>} */
    const actions = {
      "ArrowLeft": () => this.walk(front.length > 0 ? front : spots, "x", -1),
      "ArrowRight": () => this.walk(front.length > 0 ? front : spots, "x", 1),
      "ArrowUp": () => this.walk(spots, "y", -1),
      "ArrowDown": () => this.walk(spots, "y", 1),
      "+": () => chosen && this.zoomAround(chosen),
      "-": () => this.changeView({zoom: null}),
    };
    // With these held, the keys are the browser's: Back, and the size of the page.
    if (event.altKey || event.ctrlKey || event.metaKey || !(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  }
}
