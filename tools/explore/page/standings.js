// Where a point stands: on the front, behind it, or out of the race for one of three reasons.

/** @typedef {"front" | "beaten" | "constraint" | "ruled_out" | "refused"} Standing */

/**
 * From best to worst. A colour is a variable of the style sheets.
 * @type {Record<Standing, {label: string, symbol: string, color: string, explanation: string}>}
 */
const STANDINGS = {
  front: {
    label: "Pareto front",
    symbol: "●",
    color: "accent",
    explanation: "It meets the constraints, and no other design that meets them and passes the " +
        "filters is better in one of the front's figures without being worse in another.",
  },
  beaten: {
    label: "Beaten",
    symbol: "•",
    color: "muted",
    explanation: "It meets the constraints, but another design is as good in each of the " +
        "front's figures and better in one.",
  },
  constraint: {
    label: "Breaks a constraint",
    symbol: "×",
    color: "warning",
    explanation: "It was simulated, and one of its figures is past a limit of the sweep file.",
  },
  ruled_out: {
    label: "Ruled out",
    symbol: "○",
    color: "muted",
    explanation: "It was not simulated, since its area, or a bound on the speed that its " +
        "arrays and memories allow, already showed that it could not win.",
  },
  refused: {
    label: "Refused",
    symbol: "!",
    color: "bad",
    explanation: "It has no figures, since the config is not valid, the model does not fit it, " +
        "or the run failed. Its status gives the reason.",
  },
};

const STANDING_ORDER = /** @type {Standing[]} */ (Object.keys(STANDINGS));

/**
 * @param {Point} point
 * @param {Set<Point>} front
 * @return {Standing}
 */
function standingOf(point, front) {
  if (point.kind !== "ok") return point.kind;
  return front.has(point) ? "front" : "beaten";
}

/**
 * Why a point, a design or a run is out of the race.
 * @param {{status: string}} result
 */
function reasonOf({status}) {
  return status.replace(/^(refused|ruled out):? /, "");
}

/**
 * "Refused: " and the reason.
 * @param {{kind: Kind, status: string}} result
 */
function statusText(result) {
  return result.kind === "ok" ? "OK" : `${STANDINGS[result.kind].label}: ${reasonOf(result)}`;
}
