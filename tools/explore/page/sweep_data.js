// The sweep's results as tools/explore/sweep_report.cpp writes them. A design is one value for
// each varied key, and a run is one model on one design. A level is one of a key's values.

/**
 * @typedef {"ok" | "constraint" | "refused" | "ruled_out"} Kind
 * @typedef {Record<string, number>} Figures By the metric's name; only those that are known.
 * @typedef {{name: string, title: string, more_is_better: boolean}} Metric
 * @typedef {{name: string, source: string, weight: number}} Model
 */

/**
 * @typedef {object} Constraint
 * @property {string} metric
 * @property {number | null} min
 * @property {number | null} max
 * @property {number | null} model Null for all of them.
 */

/**
 * @typedef {object} Run
 * @property {Kind} kind
 * @property {string} status
 * @property {Figures} figures
 * @property {string | null} bottleneck
 * @property {number[] | null} critical_path Cycles for each of Sweep.resources.
 * @property {number[] | null} energy Picojoules for each of Sweep.energy_parts.
 */

/**
 * @typedef {object} Design
 * @property {number[]} levels For each key, an index into its Sweep.levels.
 * @property {Kind} kind
 * @property {string} status
 * @property {Figures} figures Over all models.
 * @property {number[] | null} area Square millimetres for each of Sweep.area_parts.
 * @property {(Run | null)[]} runs For each model; null if it was not simulated.
 */

/**
 * @typedef {object} Sweep
 * @property {string[]} keys
 * @property {string[][]} levels For each key, in the order of their meaning.
 * @property {boolean[]} numeric For each key, whether its levels are numbers or sizes.
 * @property {Record<string, unknown>} base The config that the keys change.
 * @property {Record<string, unknown>} defaults
 * @property {Model[]} models
 * @property {Metric[]} metrics
 * @property {string[]} objectives
 * @property {Constraint[]} constraints
 * @property {"grid" | "sample" | "search"} method
 * @property {number} space_points
 * @property {{area: number, bound: number}} ruled_out Counts, with designs that are not listed.
 * @property {string[]} resources
 * @property {string[]} energy_parts
 * @property {string[]} area_parts
 * @property {Design[]} designs
 */

/** @type {Sweep} */
const sweep = data;

/** @param {string} name */
function metricNamed(name) {
  return /** @type {Metric} */ (sweep.metrics.find((metric) => metric.name === name));
}

/**
 * @param {Design} design
 * @param {number} key
 */
function valueOfKey(design, key) {
  return sweep.levels[key][design.levels[key]];
}

/**
 * The levels of a key that some of the designs have, in rising order.
 * @param {Design[]} designs
 * @param {number} key
 */
function levelsAmong(designs, key) {
  const levels = new Set(designs.map((design) => design.levels[key]));
  return [...levels].sort((a, b) => a - b);
}
