// The view is all that the reader has chosen. It is kept in the address after the "#", and the
// controls are always set from it, so Back, Forward, a reload and a bookmark bring back both.

/**
 * @typedef {{left: number, right: number, bottom: number, top: number}} Zoom In the axes' units.
 */

/**
 * @typedef {object} View
 * @property {Scope} scope
 * @property {string} across A metric's name.
 * @property {string} up
 * @property {"axes" | "objectives"} frontOf
 * @property {boolean} isLogarithmic
 * @property {(Filter | null)[]} filters For each key.
 * @property {Standing | "all"} listed Which points the table has.
 * @property {number | null} chosen A design's index, or null for the best that passes the filters.
 * @property {number | null} second The design that it is compared with.
 * @property {Zoom | null} zoom
 */

/** @typedef {(changes: Partial<View>) => void} ChangeView */

/**
 * The first objective goes up, and the last across.
 * @param {Scope} scope
 */
function defaultAxes(scope) {
  const [up, ...others] = sweep.objectives;
  const known = metricsIn(scope).map(({name}) => name);
  const fallback = known.includes("area_mm2") && up !== "area_mm2" ? "area_mm2" : known[0];
  return {up, across: others.at(-1) ?? fallback};
}

/**
 * A place in a list as the address has it, from 1.
 * @param {string | null} text
 * @param {number} length
 */
function indexFromText(text, length) {
  const index = Number(text) - 1;
  return Number.isInteger(index) && index >= 0 && index < length ? index : null;
}

/** @param {Filter | null} filter */
function filterText(filter) {
  return filter ? `${filter.least}-${filter.most}` : "";
}

/**
 * @param {string | null} text
 * @return {Filter | null}
 */
function filterFromText(text) {
  const ends = text?.match(/^(\d+)-(\d+)$/);
  return ends ? {least: Number(ends[1]), most: Number(ends[2])} : null;
}

/**
 * @param {string | null} text
 * @return {Zoom | null}
 */
function zoomFromText(text) {
  const [left, right, bottom, top] = (text ?? "").split("_").map(Number);
  const isFinite = Number.isFinite(right - left + top - bottom);
  return isFinite && left < right && bottom < top ? {left, right, bottom, top} : null;
}

/**
 * Whatever the address lacks, or has from another sweep, takes its default.
 * @param {string} hash
 * @return {View}
 */
function viewFromHash(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const model = indexFromText(fields.get("model"), sweep.models.length);
  const scope = sweep.models.length === 1 ? 0 : model;
  const metrics = metricsIn(scope).map(({name}) => name);
  const axes = defaultAxes(scope);
  return {
    scope,
    across: metrics.find((name) => name === fields.get("across")) ?? axes.across,
    up: metrics.find((name) => name === fields.get("up")) ?? axes.up,
    frontOf: fields.get("front") === "objectives" ? "objectives" : "axes",
    isLogarithmic: fields.get("scale") !== "linear",
    filters: sweep.keys.map((key, index) => offeredFilter(index, filterFromText(fields.get(key)))),
    listed: STANDING_ORDER.find((standing) => standing === fields.get("list")) ?? "all",
    chosen: indexFromText(fields.get("design"), sweep.designs.length),
    second: indexFromText(fields.get("against"), sweep.designs.length),
    zoom: zoomFromText(fields.get("zoom")),
  };
}

/** @param {View} view */
function hashOfView(view) {
  /** @param {number | null} index */
  const place = (index) => index === null ? "" : String(index + 1);
  const {scope, across, up, frontOf, isLogarithmic, filters, zoom} = view;
  const fields = [
    ["model", place(scope)],
    ["across", across],
    ["up", up],
    ["front", frontOf],
    ["scale", isLogarithmic ? "" : "linear"],
    ...sweep.keys.map((key, index) => [key, filterText(filters[index])]),
    ["list", view.listed],
    ["design", place(view.chosen)],
    ["against", place(view.second)],
    ["zoom", zoom ? [zoom.left, zoom.right, zoom.bottom, zoom.top].join("_") : ""],
  ];
  return `#${new URLSearchParams(fields.filter(([, text]) => text !== ""))}`;
}

/** Holds the view, and has it shown whenever it changes. */
class ViewHistory {
  /** @param {(view: View) => void} show */
  constructor(show) {
    this.show = show;
    this.view = viewFromHash(location.hash);
    addEventListener("popstate", () => {
      this.view = viewFromHash(location.hash);
      show(this.view);
    });
  }

  /**
   * Makes a step that Back undoes.
   * @param {Partial<View>} changes
   */
  change(changes) {
    const hash = hashOfView({...this.view, ...changes});
    if (hash === hashOfView(this.view)) return;
    // A notebook's frame has no address of its own.
    if (location.protocol !== "about:") history.pushState(null, "", hash);
    // Reading it back replaces an axis that the new scope lacks.
    this.view = viewFromHash(hash);
    this.show(this.view);
  }
}
