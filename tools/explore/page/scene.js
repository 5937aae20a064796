// A scene is what a view makes of the sweep: the points that pass its filters, their front, and the
// point that is best. It is worked out again only when one of those can have changed.

/**
 * @typedef {object} Scene
 * @property {Scope} scope
 * @property {Metric} across
 * @property {Metric} up
 * @property {Metric[]} frontMetrics
 * @property {Point[]} points
 * @property {Set<Point>} front
 * @property {Point | undefined} best Upward, among those that meet the constraints.
 * @property {Point | undefined} nearest To the constraints, if none meets them.
 */

/**
 * The fields of a view that its scene depends on.
 * @type {(keyof View)[]}
 */
const SCENE_FIELDS = ["scope", "across", "up", "frontOf", "filters"];

/**
 * @param {View} view
 * @return {Scene}
 */
function sceneOf(view) {
  const {scope} = view;
  const across = metricNamed(view.across);
  const up = metricNamed(view.up);
  const objectives = sweep.objectives.map(metricNamed);
  const frontMetrics = [...new Set(view.frontOf === "axes" ? [up, across] : objectives)];
  const points = pointsIn(scope).filter((point) => passesFilters(point, view.filters));
  const front = new Set(paretoFront(points, frontMetrics));
  // Of the points that tie upward, the best is on the front, and then best in the objectives.
  const best = bestPoint(points, [up, ...frontMetrics, ...objectives]);
  const meetsAny = points.some((point) => point.kind === "ok");
  const nearest = meetsAny ? undefined : nearestPoint(points, scope);
  return {scope, across, up, frontMetrics, points, front, best, nearest};
}

/**
 * The point that the reader chose while it passes the filters, and otherwise the most promising.
 * @param {View} view
 * @param {Scene} scene
 * @return {Point | undefined}
 */
function chosenPoint(view, scene) {
  const chosen = scene.points.find((point) => point.index === view.chosen);
  return chosen ?? scene.best ?? scene.nearest ?? scene.points[0];
}
