// The sentences at the top: what the sweep asked, what it found, and how many designs stand where.

function listedRuledOut() {
  return sweep.designs.filter((design) => design.kind === "ruled_out").length;
}

/** A search lists no design that it ruled out, and a large grid only some. */
function unlistedDesigns() {
  return sweep.ruled_out.area + sweep.ruled_out.bound - listedRuledOut();
}

/** @param {Element} parent */
function addMethod(parent) {
  const space = `from a space of ${figure(sweep.space_points)}`;
  if (sweep.keys.length === 0) {
    parent.append("One design, since no key is varied,");
  } else if (sweep.method === "grid") {
    parent.append("A ");
    addTerm(parent, "grid", "Every combination of the varied keys' values is a design.");
    parent.append(` of ${counted(sweep.space_points, "design")}`);
  } else if (sweep.method === "sample") {
    parent.append("A ");
    addTerm(parent, "sample", "The designs were drawn at random, so better ones may exist.");
    parent.append(` of ${counted(sweep.designs.length + unlistedDesigns(), "design")} ${space},`);
  } else {
    parent.append("A ");
    addTerm(parent, "search", "Results so far led to the next designs. Better ones may exist.");
    parent.append(` that simulated ${counted(sweep.designs.length - listedRuledOut(), "design")}`);
    parent.append(` ${space},`);
  }
}

/** @param {Element} parent */
function addModels(parent) {
  const isWeighted = sweep.models.some(({weight}) => weight !== sweep.models[0].weight);
  const names = sweep.models.map(({name, weight}) => {
    return isWeighted ? `${name} (weight ${figure(weight)})` : name;
  });
  parent.append(` on ${LIST_FORMAT.format(names)}. `);
  if (sweep.models.length === 1) return;
  parent.append("Together, their figures are ");
  addTerm(parent, "weighted geometric means", MEAN_EXPLANATION);
  parent.append(". ");
}

function showQuestion() {
  const question = byId("question");
  addMethod(question);
  addModels(question);
  addTerm(question, "Objectives", "The figures that the sweep file asks to make good.");
  question.append(`: ${LIST_FORMAT.format(sweep.objectives.map(metricNamed).map(nounOf))}. `);
  if (sweep.constraints.length > 0) {
    addTerm(
        question, "Constraints",
        "The limits of the sweep file. Each model has to keep them, unless one is named.");
    question.append(`: ${LIST_FORMAT.format(sweep.constraints.map(constraintText))}. `);
  }
  const {area, bound} = sweep.ruled_out;
  const reasons = [];
  if (area > 0) reasons.push(`${counted(area, "design")} by area`);
  if (bound > 0) reasons.push(`${counted(bound, "design")} by a bound on speed`);
  if (reasons.length === 0) return;
  addTerm(question, "Ruled out", STANDINGS.ruled_out.explanation);
  question.append(`: ${LIST_FORMAT.format(reasons)}.`);
  if (unlistedDesigns() > 0)
    question.append(` The table lists ${figure(listedRuledOut())} of them.`);
}

/**
 * "power 2,130 mW on builtin:kws", for each constraint that a point is known to miss.
 * @param {Point} point
 * @param {Scope} scope
 */
function missesText(point, scope) {
  const phrases = missesOf(point, scope).map(({constraint, model, value}) => {
    const isOfModel = scope === null && constraint.metric !== "area_mm2";
    const where = isOfModel ? ` on ${sweep.models[model].name}` : "";
    return figurePhrase(metricNamed(constraint.metric), value) + where;
  });
  return phrases.length > 0 ? LIST_FORMAT.format(phrases) : reasonOf(point);
}

/**
 * @param {Scene} scene
 * @param {(point: Point) => void} choose
 */
function showHeadline({scope, points, best, nearest, up, across}, choose) {
  const headline = byId("headline");
  headline.replaceChildren();
  /** @param {Point} point */
  const addLink = (point) => addButton(headline, designName(point), () => choose(point), "link");
  const where = scope === null ? "Over all models" : `On ${sweep.models[scope].name}`;
  const among = points.length < sweep.designs.length ? " and with these filters" : "";
  if (best) {
    const within = constraintsIn(scope).length > 0 ? " within the constraints" : "";
    const figures = [...new Set([up, across])].map((metric) => {
      return figurePhrase(metric, best.figures[metric.name]);
    });
    headline.append(`${where}${among}, `);
    addLink(best);
    headline.append(` is best in ${nounOf(up)}${within}: ${figures.join(", ")}.`);
    const bottleneck = bottleneckOf(best.design, scope);
    if (bottleneck) headline.append(` Its bottleneck is ${resourcePhrase(bottleneck)}.`);
  } else if (nearest) {
    headline.append(`${where}${among}, no design meets the constraints. The nearest is `);
    addLink(nearest);
    headline.append(`: ${missesText(nearest, scope)}.`);
  } else if (points.length === 0) {
    headline.append(
        among ? "No design passes the filters." : "No design could meet the constraints.");
  } else if (points.every((point) => point.kind === "refused")) {
    headline.append(`${where}${among}, every design was refused. The first is `);
    addLink(points[0]);
    headline.append(`: ${points[0].status}`);
  } else {
    headline.append(`${where}${among}, no design that meets the constraints has these figures.`);
  }
}

/**
 * The chart's legend, which also counts the points that cannot be drawn.
 * @param {Scene} scene
 */
function showLegend(scene) {
  const legend = byId("kinds");
  legend.replaceChildren();
  const frontNouns = LIST_FORMAT.format(scene.frontMetrics.map(nounOf));
  for (const standing of STANDING_ORDER) {
    const points = scene.points.filter((point) => standingOf(point, scene.front) === standing);
    if (points.length === 0) continue;
    const {label, symbol, color, explanation} = STANDINGS[standing];
    const entry = add(legend, "li");
    const drawn = points.filter((point) => isDrawable(point, scene)).length;
    if (drawn > 0) add(entry, "span", symbol, "symbol").style.color = `var(--${color})`;
    addTerm(entry, label, explanation);
    if (standing === "front") entry.append(` of ${frontNouns}`);
    entry.append(`: ${figure(points.length)}`);
    if (drawn === 0) entry.append(", not drawn");
    if (drawn > 0 && drawn < points.length) entry.append(`, ${figure(drawn)} drawn`);
  }
}
