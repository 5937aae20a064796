// A factor is what can change by itself between two designs: one key, or several keys that only
// ever change together. A step is a change of one factor from one level to another.

/**
 * @typedef {object} Factor
 * @property {number[]} keys The first stands for all.
 * @property {boolean} isNumeric
 * @property {Int32Array} families For each design, a number that it shares with the designs that
 *     differ from it in this factor alone.
 */

/**
 * @typedef {object} Step
 * @property {Factor} factor
 * @property {number} from A level of the factor's first key.
 * @property {number} to
 * @property {boolean} isWholeRange Whether it spans the factor's other steps.
 */

/** A longer range is shown in steps of several levels, to keep the list short enough to read. */
const MOST_STEPS = 6;

/**
 * Whether each level of one key comes with just one level of the other, and the reverse.
 * @param {number} a
 * @param {number} b
 */
function changeTogether(a, b) {
  const forward = new Map();
  const backward = new Map();
  for (const {levels} of sweep.designs) {
    if ((forward.get(levels[a]) ?? levels[b]) !== levels[b]) return false;
    if ((backward.get(levels[b]) ?? levels[a]) !== levels[a]) return false;
    forward.set(levels[a], levels[b]);
    backward.set(levels[b], levels[a]);
  }
  return true;
}

/** @param {number[]} keys */
function familiesWithout(keys) {
  /** @type {Map<string, number>} */
  const firstMembers = new Map();
  return Int32Array.from(sweep.designs, (design, index) => {
    const others = design.levels.filter((_, key) => !keys.includes(key)).join();
    if (!firstMembers.has(others)) firstMembers.set(others, index);
    return firstMembers.get(others) ?? index;
  });
}

/** @return {Factor[]} */
function findFactors() {
  /** @type {number[][]} */
  const groups = [];
  for (const key of sweep.keys.keys()) {
    const group = groups.find(([first]) => changeTogether(first, key));
    if (group) {
      group.push(key);
    } else {
      groups.push([key]);
    }
  }
  return groups.map((keys) => {
    return {keys, isNumeric: sweep.numeric[keys[0]], families: familiesWithout(keys)};
  });
}

/**
 * @param {Point} point
 * @param {Factor} factor
 */
function levelOf(point, factor) {
  return point.design.levels[factor.keys[0]];
}

/**
 * The levels that the steps join: all that the points have, or some spread evenly over a range.
 * @param {Point[]} points
 * @param {Factor} factor
 */
function stopsOf(points, factor) {
  const levels = levelsAmong(points.map((point) => point.design), factor.keys[0]);
  if (!factor.isNumeric || levels.length <= MOST_STEPS + 1) return levels;
  const stride = (levels.length - 1) / MOST_STEPS;
  return Array.from({length: MOST_STEPS + 1}, (_, stop) => levels[Math.round(stop * stride)]);
}

/**
 * Numbers step from each stop to the next, and over their whole range. Choices step from the first
 * to each other.
 * @param {Factor} factor
 * @param {number[]} stops
 * @return {Step[]}
 */
function stepsBetween(factor, stops) {
  const steps = stops.slice(1).map((to, before) => {
    return {factor, from: stops[factor.isNumeric ? before : 0], to, isWholeRange: false};
  });
  if (!factor.isNumeric || steps.length < 2) return steps;
  return [...steps, {factor, from: stops[0], to: stops[steps.length], isWholeRange: true}];
}

const FACTORS = findFactors();
