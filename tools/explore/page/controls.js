// The selects and the checkbox. They hold no state: each asks for a change of the view, and
// showControls() sets them all from the view.

/**
 * @param {HTMLSelectElement} select
 * @param {string[][]} options Each is a value and its text.
 */
function setOptions(select, options) {
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
}

/** @return {HTMLSelectElement[]} One for each key. */
function filterSelects() {
  return [...byId("filters").querySelectorAll("select")];
}

/** @param {ChangeView} changeView */
function startFilters(changeView) {
  const readFilters = () => filterSelects().map((select) => filterFromText(select.value));
  for (const [key, name] of sweep.keys.entries()) {
    const select = add(add(byId("filters"), "label", `${name} `), "select");
    select.name = name;
    select.setAttribute("autocomplete", "off");
    const choices = FILTER_CHOICES[key].map(({filter, text}) => [filterText(filter), text]);
    setOptions(select, [["", "any"], ...choices]);
    select.onchange = () => changeView({filters: readFilters()});
  }
  const clear = () => changeView({filters: sweep.keys.map(() => null)});
  addButton(byId("filters"), "Clear the filters", clear, "link").id = "clear-filters";
}

/** @param {ChangeView} changeView */
function startControls(changeView) {
  const models = sweep.models.map(({name}, index) => [String(index + 1), name]);
  setOptions(byId("model"), [["", "All models together"], ...models]);
  byId("model-choice").hidden = sweep.models.length === 1;
  setOptions(byId("front-of"), [["axes", "These two axes"], ["objectives", "The objectives"]]);
  const standings = STANDING_ORDER.map((standing) => [standing, STANDINGS[standing].label]);
  setOptions(byId("listed"), [["all", "All designs"], ...standings]);

  byId("model").onchange = () => {
    changeView({scope: indexFromText(byId("model").value, sweep.models.length), zoom: null});
  };
  byId("across").onchange = () => changeView({across: byId("across").value, zoom: null});
  byId("up").onchange = () => changeView({up: byId("up").value, zoom: null});
  byId("front-of").onchange = () => changeView({frontOf: byId("front-of").value});
  byId("listed").onchange = () => changeView({listed: byId("listed").value});
  byId("logarithmic").onchange = () => {
    changeView({isLogarithmic: byId("logarithmic").checked, zoom: null});
  };
  byId("zoom-reset").onclick = () => {
    byId("plot").focus();  // The button is about to vanish.
    changeView({zoom: null});
  };
  startFilters(changeView);
}

/** @param {Scope} scope */
function showAxisChoices(scope) {
  const options = metricsIn(scope).map((metric) => [metric.name, titleOf(metric)]);
  setOptions(byId("across"), options);
  setOptions(byId("up"), options);
}

/** @param {View} view */
function showControls(view) {
  byId("model").value = view.scope === null ? "" : String(view.scope + 1);
  byId("across").value = view.across;
  byId("up").value = view.up;
  byId("front-of").value = view.frontOf;
  byId("listed").value = view.listed;
  byId("logarithmic").checked = view.isLogarithmic;
  byId("zoom-reset").hidden = view.zoom === null;
  byId("clear-filters").hidden = view.filters.every((filter) => filter === null);
  for (const [key, select] of filterSelects().entries()) {
    select.value = filterText(view.filters[key]);
    select.classList.toggle("filtering", view.filters[key] !== null);
  }
}
