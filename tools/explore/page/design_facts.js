// The panel beside the chart: the chosen design's standing, keys and figures. A second design adds
// a column, and the chosen one's change against it.

/**
 * @param {Element} table
 * @param {string[]} titles The first is of the rows' names, and the others are of numbers.
 */
function addHeadings(table, titles) {
  const line = add(add(table, "thead"), "tr");
  return titles.map((title, index) => add(line, "th", title, index === 0 ? "" : "number"));
}

/**
 * A cell with the change from a second design's figure to the chosen one's.
 * @param {Element} line
 * @param {number | undefined} chosen
 * @param {number | undefined} second
 * @param {boolean} moreIsBetter
 */
function addChange(line, chosen, second, moreIsBetter) {
  if (chosen === undefined || !second) return add(line, "td");
  const ratio = chosen / second;
  return add(line, "td", changeText(ratio), `number ${changeClass(ratio, moreIsBetter)}`);
}

/**
 * Appends a key or a value, which may wrap after each underscore.
 * @param {Element} cell
 * @param {string} text
 */
function addWrappable(cell, text) {
  for (const word of text.split(/(?<=_)/)) cell.append(word, document.createElement("wbr"));
}

/**
 * @param {Element} body
 * @param {Point[]} points
 */
function addKeyLines(body, points) {
  for (const [key, name] of sweep.keys.entries()) {
    const values = points.map((point) => valueOfKey(point.design, key));
    const line = add(body, "tr", "", new Set(values).size > 1 ? "differs" : "");
    addWrappable(add(line, "th"), name);
    for (const value of values) addWrappable(add(line, "td", "", "number"), value);
    if (points.length > 1) add(line, "td");
  }
}

/**
 * @param {Element} body
 * @param {Point[]} points
 * @param {Scope} scope
 */
function addFigureLines(body, points, scope) {
  for (const metric of sweep.metrics) {
    const values = points.map((point) => point.figures[metric.name]);
    if (values.every((value) => value === undefined)) continue;
    const line = add(body, "tr");
    addTerm(add(line, "th"), titleOf(metric), explanationOf(metric, scope));
    for (const value of values) add(line, "td", figureText(metric, value), "number");
    if (points.length > 1) addChange(line, values[0], values[1], metric.more_is_better);
  }
  const bottlenecks = points.map((point) => bottleneckOf(point.design, scope));
  if (!bottlenecks.some(Boolean)) return;
  const line = add(body, "tr");
  addTerm(add(line, "th"), "Bottleneck", BOTTLENECK_EXPLANATION);
  for (const name of bottlenecks) add(line, "td", name ? resourceLabel(name) : "–", "number");
  if (points.length > 1) add(line, "td");
}

/**
 * @param {Point[]} points
 * @param {Scene} scene
 */
function showVerdict([chosen, second], scene) {
  const verdict = byId("verdict");
  const standing = standingOf(chosen, scene.front);
  const {label, explanation} = STANDINGS[standing];
  verdict.replaceChildren();
  addTerm(verdict, label, explanation).className = standing;
  if (chosen.kind !== "ok") verdict.append(`: ${reasonOf(chosen)}`);
  // A design may suit the model in view and still fail on another.
  if (chosen.kind === "ok" && chosen.design.kind !== "ok") {
    add(verdict, "div", `Over all models: ${statusText(chosen.design)}`, chosen.design.kind);
  }
  if (second && second.kind !== "ok") {
    add(verdict, "div", `${capitalized(designName(second))}: ${statusText(second)}`, second.kind);
  }
}

/**
 * @param {Point[]} points The chosen point, and any second.
 * @param {Scene} scene
 */
function showFacts(points, scene) {
  const names = points.map(designName);
  byId("design-title").textContent = capitalized(names.join(" against "));
  showVerdict(points, scene);
  const table = byId("facts");
  table.replaceChildren();
  if (points.length > 1) addHeadings(table, ["", ...names.map(capitalized), "Change"]);
  addKeyLines(add(table, "tbody"), points);
  addFigureLines(add(table, "tbody"), points, scene.scope);
}

/**
 * @param {Point} chosen
 * @param {Point} second
 */
function compareHelp(chosen, second) {
  if (second === chosen) return "Now choose the other point or row.";
  return `The change is from ${designName(second)} (the square) to ${
      designName(chosen)} (the ring).`;
}

/**
 * The button holds the chosen design, so that the next choice is compared with it.
 * @param {Point} chosen
 * @param {Point | undefined} second
 * @param {ChangeView} changeView
 */
function showCompareButton(chosen, second, changeView) {
  byId("compare").textContent = second ? "Stop comparing" : "Compare with another";
  byId("compare").onclick = () => changeView({second: second ? null : chosen.index});
  byId("compare-help").textContent = second ? compareHelp(chosen, second) : "";
}
