// What a step of one key does to a metric. An average of all the designs at each level would mix in
// the effects of whatever other keys they happen to have, so an effect comes from one of these:
//
// - Pairs of designs that differ in that key alone. The simulator is deterministic, so each pair's
//   ratio is a fact.
// - In a random sample with few pairs, a fit of the metric's logarithm to all keys at once. It
//   counts only if its interval leaves out "no change". A search picks designs by their results,
//   which would bias a fit, so it has pairs only.

/**
 * A ratio of the metric after a step to the metric before it, and its spread: the least and the
 * most of the pairs, or the fit's interval.
 * @typedef {{ratio: number, low: number, high: number}} Change
 */

/**
 * @typedef {object} Effect
 * @property {Step} step
 * @property {"pairs" | "fit" | "unclear fit" | "none"} evidence
 * @property {number} count Of the pairs, or of the designs in the fit.
 * @property {Change | null} change
 */

/** Fewer pairs say little of the whole space, so a fit to the whole sample goes before them. */
const ENOUGH_PAIRS = 8;
/** The chance that any of a fit's intervals misses is at most this. */
const CHANCE_OF_A_MISS = 0.05;
/** With fewer designs beyond its coefficients, a fit cannot judge its own scatter. */
const LEAST_FREEDOM = 10;
/** A change below this share rounds to 0.0%, and a fit's own rounding errors stay far below it. */
const LEAST_CHANGE = 0.0005;

/**
 * For each stop, the logarithm of the metric in each family that has a design there.
 * @param {Point[]} points
 * @param {number[]} logarithms
 * @param {Factor} factor
 * @param {number[]} stops
 */
function familiesAtStops(points, logarithms, factor, stops) {
  /** @type {Map<number, Map<number, number>>} */
  const atStops = new Map(stops.map((stop) => [stop, new Map()]));
  points.forEach((point, at) => {
    atStops.get(levelOf(point, factor))?.set(factor.families[point.index], logarithms[at]);
  });
  return atStops;
}

/**
 * @param {Step} step
 * @param {Map<number, Map<number, number>>} atStops
 * @return {Effect}
 */
function pairedEffect(step, atStops) {
  const after = atStops.get(step.to);
  const differences = [];
  for (const [family, before] of atStops.get(step.from) ?? []) {
    const partner = after?.get(family);
    if (partner !== undefined) differences.push(partner - before);
  }
  const count = differences.length;
  if (count === 0) return {step, evidence: "none", count, change: null};
  const change = {
    ratio: Math.exp(sum(differences) / count),
    low: Math.exp(differences.reduce((a, b) => Math.min(a, b))),
    high: Math.exp(differences.reduce((a, b) => Math.max(a, b))),
  };
  return {step, evidence: "pairs", count, change};
}

/**
 * Adds a level to a row of the fit. Each stop but the first has a column, and a level between two
 * stops is a blend of both.
 * @param {SparseRow} row
 * @param {{stops: number[], firstColumn: number}} term
 * @param {number} level
 * @param {number} sign
 */
function addLevel(row, {stops, firstColumn}, level, sign) {
  const above = stops.findIndex((stop) => stop >= level);
  if (above === 0) return;
  const share = (level - stops[above - 1]) / (stops[above] - stops[above - 1]);
  row.columns.push(firstColumn + above - 1);
  row.weights.push(sign * share);
  if (share === 1 || above === 1) return;
  row.columns.push(firstColumn + above - 2);
  row.weights.push(sign * (1 - share));
}

/**
 * How many standard errors each of several intervals needs for all to hold at once. The chance
 * that Student's t exceeds w is at most (1 + w² / freedom) ^ (-freedom / 2).
 * @param {number} intervals
 * @param {number} freedom
 */
function intervalWidth(intervals, freedom) {
  return Math.sqrt(freedom * ((intervals / CHANCE_OF_A_MISS) ** (2 / freedom) - 1));
}

/**
 * @param {Point[]} points
 * @param {number[]} logarithms
 * @param {number[][]} stopsOfFactors
 * @param {number} stepCount How many intervals will be asked for, at most.
 * @return {(step: Step) => Change | null}
 */
function fitAllFactors(points, logarithms, stopsOfFactors, stepCount) {
  let columns = 1;  // The first is the constant.
  const terms = stopsOfFactors.map((stops) => {
    const firstColumn = columns;
    columns += stops.length - 1;
    return {stops, firstColumn};
  });
  if (points.length < columns + LEAST_FREEDOM) return () => null;
  const rows = points.map((point) => {
    const row = {columns: [0], weights: [1]};
    FACTORS.forEach((factor, at) => addLevel(row, terms[at], levelOf(point, factor), 1));
    return row;
  });
  const fit = fitLeastSquares(rows, logarithms, columns);
  const width = intervalWidth(stepCount, fit.freedom);
  return ({factor, from, to}) => {
    /** @type {SparseRow} */
    const difference = {columns: [], weights: []};
    const term = terms[FACTORS.indexOf(factor)];
    addLevel(difference, term, to, 1);
    addLevel(difference, term, from, -1);
    const estimate = fit.estimate(difference);
    if (!estimate) return null;
    const ratio = Math.exp(estimate.value);
    const margin = Math.exp(width * estimate.error);
    return {ratio, low: ratio / margin, high: ratio * margin};
  };
}

/**
 * 1 for a rise, -1 for a fall, and 0 for no change.
 * @param {number} ratio
 */
function directionOf(ratio) {
  return Math.abs(ratio - 1) < LEAST_CHANGE ? 0 : Math.sign(ratio - 1);
}

/**
 * Of a few pairs and a fit, the fit if it is clear and the pairs do not gainsay it.
 * @param {Effect} paired
 * @param {Change | null} fitted
 * @param {number} designs
 * @return {Effect}
 */
function betterEvidence(paired, fitted, designs) {
  if (!fitted) return paired;
  const direction = directionOf(fitted.low);
  const isClear = direction === directionOf(fitted.high);
  if (paired.change && !(isClear && direction === directionOf(paired.change.ratio))) return paired;
  const evidence = isClear ? "fit" : "unclear fit";
  return {step: paired.step, evidence, count: designs, change: fitted};
}

/** @param {Effect} effect */
function isKnown({evidence}) {
  return evidence === "pairs" || evidence === "fit";
}

/**
 * A whole range often shows an effect where single steps are lost in the scatter. It is kept for
 * that case alone.
 * @param {Effect[]} effects
 */
function withoutNeedlessRanges(effects) {
  const unknown = effects.filter((effect) => !isKnown(effect));
  const unsureFactors = new Set(unknown.map(({step}) => step.factor));
  return effects.filter((effect) => {
    return !effect.step.isWholeRange || (isKnown(effect) && unsureFactors.has(effect.step.factor));
  });
}

/**
 * The effect of each step. Designs that break a constraint count too, since leaving them out would
 * select by the result.
 * @param {Point[]} shown
 * @param {Metric} metric
 */
function effectsOn(shown, metric) {
  const points = shown.filter((point) => point.figures[metric.name] > 0);
  const logarithms = points.map((point) => Math.log(point.figures[metric.name]));
  const stopsOfFactors = FACTORS.map((factor) => stopsOf(points, factor));
  const effects = FACTORS.flatMap((factor, at) => {
    const stops = stopsOfFactors[at];
    const atStops = familiesAtStops(points, logarithms, factor, stops);
    return stepsBetween(factor, stops).map((step) => pairedEffect(step, atStops));
  });
  /** @param {Effect} effect */
  const needsFit = (effect) => sweep.method === "sample" && effect.count < ENOUGH_PAIRS;
  if (!effects.some(needsFit)) return withoutNeedlessRanges(effects);
  const fitted = fitAllFactors(points, logarithms, stopsOfFactors, effects.length);
  const best = effects.map((effect) => {
    return needsFit(effect) ? betterEvidence(effect, fitted(effect.step), points.length) : effect;
  });
  return withoutNeedlessRanges(best);
}
