// Which points are good. A cost is a figure turned so that less is better. One point beats another
// if none of its costs is higher and one is lower, and the Pareto front is the points that meet the
// constraints and that no other such point beats.

/** @typedef {{point: Point, costs: number[]}} Candidate */

/** Keeps a limit of 0 a finite distance away. */
const TINY_FIGURE = 1e-30;

/**
 * A figure that is not known is the worst.
 * @param {Point} point
 * @param {Metric} metric
 */
function costOf({figures}, {name, more_is_better}) {
  if (!(name in figures)) return Infinity;
  return more_is_better ? -figures[name] : figures[name];
}

/**
 * The points that meet the constraints and have the first metric.
 * @param {Point[]} points
 * @param {Metric[]} metrics
 * @return {Candidate[]}
 */
function candidatesAmong(points, metrics) {
  return points.filter((point) => point.kind === "ok" && metrics[0].name in point.figures)
      .map((point) => ({point, costs: metrics.map((metric) => costOf(point, metric))}));
}

/**
 * Orders by the first cost, and then by the next.
 * @param {number[]} a
 * @param {number[]} b
 */
function compareCosts(a, b) {
  for (let index = 0; index < a.length; ++index) {
    if (a[index] !== b[index]) return a[index] - b[index];
  }
  return 0;
}

/**
 * The best in the first metric, and of equals the best in the next.
 * @param {Point[]} points
 * @param {Metric[]} metrics
 */
function bestPoint(points, metrics) {
  /** @type {Candidate | undefined} */
  let best = undefined;
  for (const candidate of candidatesAmong(points, metrics)) {
    if (!best || compareCosts(candidate.costs, best.costs) < 0) best = candidate;
  }
  return best?.point;
}

/**
 * Whether one of `front`, which all rank before `costs`, beats it.
 * @param {number[][]} front
 * @param {number[]} costs
 */
function isBeaten(front, costs) {
  // With two metrics, the last of the front has the least second cost, and so decides alone.
  const first = costs.length <= 2 ? Math.max(0, front.length - 1) : 0;
  for (let rival = front.length - 1; rival >= first; --rival) {
    let metric = 1;
    while (metric < costs.length && front[rival][metric] <= costs[metric]) ++metric;
    if (metric === costs.length) return true;
  }
  return false;
}

/**
 * The front, best first in the first metric. Points with equal costs are on it together.
 * @param {Point[]} points
 * @param {Metric[]} metrics
 */
function paretoFront(points, metrics) {
  /** @type {number[][]} */
  const frontCosts = [];
  const front = [];
  // In this order, whatever beats a point comes before it.
  const ranked = candidatesAmong(points, metrics).sort((a, b) => compareCosts(a.costs, b.costs));
  for (const {point, costs} of ranked) {
    const last = frontCosts.at(-1);
    if (last && compareCosts(last, costs) === 0) {
      front.push(point);
    } else if (!isBeaten(frontCosts, costs)) {
      frontCosts.push(costs);
      front.push(point);
    }
  }
  return front;
}

/**
 * The logarithm of the factor by which a figure misses a constraint, as the command line measures
 * it. It is 0 for a figure that meets it or is not known.
 * @param {number | undefined} value
 * @param {Constraint} constraint
 */
function missOf(value, {min, max}) {
  if (value === undefined) return 0;
  const allowed = clamp(value, min ?? -Infinity, max ?? Infinity);
  return Math.abs(Math.log((value + TINY_FIGURE) / (allowed + TINY_FIGURE)));
}

/**
 * The constraints that a point misses, each with the model that misses it by most.
 * @param {Point} point
 * @param {Scope} scope
 */
function missesOf(point, scope) {
  const widest = constraintsIn(scope).map((constraint) => {
    const misses = modelsIn(constraint.model ?? scope).map((model) => {
      const value = pointsIn(model)[point.index].figures[constraint.metric];
      return {constraint, model, value, size: missOf(value, constraint)};
    });
    return misses.reduce((a, b) => b.size > a.size ? b : a);
  });
  return widest.filter(({size}) => size > 0);
}

/**
 * The point that misses the constraints by least. One that was simulated goes before one that was
 * ruled out, of which less is known.
 * @param {Point[]} points
 * @param {Scope} scope
 * @return {Point | undefined}
 */
function nearestPoint(points, scope) {
  const simulated = points.filter((point) => point.kind === "constraint");
  const ruledOut = points.filter((point) => point.kind === "ruled_out");
  const candidates = simulated.length > 0 ? simulated : ruledOut;
  const misses = candidates.map((point) => sum(missesOf(point, scope).map(({size}) => size)));
  const least = misses.reduce((a, b) => Math.min(a, b), Infinity);
  return candidates[misses.indexOf(least)];
}
