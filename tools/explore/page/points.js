// A point is a design as one scope sees it. The scope is one model, or all of them together.
// Everything that the page draws is made from the points that pass the filters.

/**
 * @typedef {number | null} Scope A model's index, or null for all models.
 * @typedef {{least: number, most: number}} Filter The levels of one key that pass.
 */

/**
 * @typedef {object} Point
 * @property {number} index Into Sweep.designs.
 * @property {Design} design
 * @property {Kind} kind
 * @property {string} status
 * @property {Figures} figures
 */

/**
 * @param {Design} design
 * @param {number} index
 * @param {Scope} scope
 * @return {Point}
 */
function pointOf(design, index, scope) {
  const {kind, status, figures} = design;
  if (scope === null) return {index, design, kind, status, figures};
  const run = design.runs[scope];
  // The area is the design's alone, so it is known even where the model did not run.
  /** @type {Figures} */
  const known = "area_mm2" in figures ? {area_mm2: figures.area_mm2} : {};
  if (run) {
    return {index, design, kind: run.kind, status: run.status, figures: {...known, ...run.figures}};
  }
  return {index, design, kind: "ruled_out", status, figures: known};
}

/** @type {Map<Scope, Point[]>} */
const pointsByScope = new Map();

/**
 * A point for each design.
 * @param {Scope} scope
 */
function pointsIn(scope) {
  let points = pointsByScope.get(scope);
  if (!points) {
    points = sweep.designs.map((design, index) => pointOf(design, index, scope));
    pointsByScope.set(scope, points);
  }
  return points;
}

/**
 * @param {Point} point
 * @param {(Filter | null)[]} filters For each key.
 */
function passesFilters(point, filters) {
  return filters.every((filter, key) => {
    const level = point.design.levels[key];
    return filter === null || (level >= filter.least && level <= filter.most);
  });
}

/**
 * The metrics that some point of the scope has. Where none has any, the objectives.
 * @param {Scope} scope
 */
function metricsIn(scope) {
  const points = pointsIn(scope);
  return sweep.metrics.filter(({name}) => {
    return sweep.objectives.includes(name) || points.some((point) => name in point.figures);
  });
}

/**
 * The constraints that a point of the scope has to meet.
 * @param {Scope} scope
 */
function constraintsIn(scope) {
  return sweep.constraints.filter(({model}) => scope === null || model === null || model === scope);
}

/**
 * The models of a scope, by index.
 * @param {Scope} scope
 */
function modelsIn(scope) {
  return scope === null ? [...sweep.models.keys()] : [scope];
}
