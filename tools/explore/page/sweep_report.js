const titleOf = (name) => data.metrics.find((metric) => metric.name === name).title;
const valuesOf = (index) => [...new Set(data.rows.map((row) => row.values[index]))];
const filters = [];
let chosen = null;

function fillSelect(select, options, value) {
  for (const [key, text] of options) add(select, "option", text).value = key;
  select.value = value;
  select.onchange = update;
  return select;
}

function configText(row) {
  const lines = new Map();
  for (const [section, value] of Object.entries(data.base)) {
    const entries = typeof value === "object" ? Object.entries(value).map(([key, leaf]) => [`${section}.${key}`, leaf, data.defaults[section][key]]) : [[section, value, data.defaults[section]]];
    for (const [key, leaf, usual] of entries) if (leaf !== usual) lines.set(key, leaf);
  }
  data.keys.forEach((key, index) => lines.set(key, row.values[index]));
  return ["format_version: 1", ...[...lines].map(([key, value]) => `${key}: ${value}`)].join("\n");
}

function choose(row) {
  chosen = row;
  update();
}

const describe = (row) => data.keys.map((key, index) => `${key} = ${row.values[index]}`);
const pareto = new Chart(byId("pareto"), {
  type: "scatter",
  options: {
    onClick: (event, [hit]) => hit && setTimeout(() => choose(pareto.data.datasets[hit.datasetIndex].data[hit.index].row)),
    plugins: { tooltip: { callbacks: { label: ({ raw }) => [`${figure(raw.x)}, ${figure(raw.y)}`, ...describe(raw.row)] } } },
  },
});
const effects = new Chart(byId("effects"), { type: "bar", options: { indexAxis: "y", plugins: { legend: { display: false } } } });
const pointsTable = new SortableTable(
  byId("points"),
  [
    ...data.keys.map((key, index) => ({ title: key, value: (row) => row.values[index] })),
    ...data.metrics.map(({ name, title }) => ({ title, value: (row) => row[name], text: figure })),
    { title: "Pareto", value: (row) => (row.pareto ? "yes" : "") },
    { title: "Status", value: (row) => row.status },
  ],
  choose,
);

function showPareto(rows) {
  const [x, y] = [byId("x").value, byId("y").value];
  const type = byId("logarithmic").checked ? "logarithmic" : "linear";
  const series = (label, color, pointRadius, keeps) => ({ label, backgroundColor: color, pointRadius, data: rows.filter(keeps).map((row) => ({ x: row[x], y: row[y], row })) });
  pareto.data.datasets = [
    { ...series("chosen", "#0000", 10, (row) => row === chosen), borderColor: PALETTE[3], borderWidth: 2 },
    series(`Pareto front of ${data.objectives.join(", ")}`, PALETTE[0], 5, (row) => row.pareto),
    series("beaten", "#98a2ad", 3.5, (row) => !row.pareto && row.status === "ok"),
    series("breaks a constraint", "#f0c9a0", 3, (row) => row.status !== "ok"),
  ].filter((set) => set.data.length > 0);
  const around = (name) => {
    const values = rows.map((row) => row[name]).sort((a, b) => a - b);
    return type === "linear" || !(values[0] > 0) ? { type } : { type, min: values[0] / 1.15, max: values.at(-1) * 1.15 };
  };
  pareto.options.scales = { x: axis(titleOf(x), around(x)), y: axis(titleOf(y), around(y)) };
  pareto.update();
}

function showEffects(rows) {
  const y = byId("y").value;
  const bars = data.keys.flatMap((key, index) => {
    const means = valuesOf(index)
      .map((value) => [value, rows.filter((row) => row.values[index] === value && row[y] > 0).map((row) => Math.log(row[y]))])
      .filter(([, logs]) => logs.length > 0)
      .map(([value, logs]) => [value, Math.exp(sum(logs) / logs.length)]);
    return means.slice(1).map(([value, mean]) => ({ label: `${key}: ${means[0][0]} → ${value}`, change: 100 * (mean / means[0][1] - 1), color: PALETTE[index % PALETTE.length] }));
  });
  effects.data = { labels: bars.map((bar) => bar.label), datasets: [{ data: bars.map((bar) => bar.change), backgroundColor: bars.map((bar) => bar.color) }] };
  effects.options.scales = { x: axis(`Change in ${y} (%)`), y: { ticks: { autoSkip: bars.length > 18 } } };
  effects.update();
}

function update() {
  const model = Number(byId("model").value);
  const rows = data.rows.filter((row) => row.model === model && filters.every((select, index) => ["", row.values[index]].includes(select.value)));
  const measured = rows.filter((row) => row.cycles !== undefined);
  const front = measured.filter((row) => row.pareto).sort((a, b) => a[data.objectives[0]] - b[data.objectives[0]]);
  if (!rows.includes(chosen)) chosen = front[0] ?? rows[0];
  byId("headline").textContent = `${data.models[model]}: ${figure(rows.length)} points, of which ${figure(rows.filter((row) => row.status === "ok").length)} meet the constraints and ${figure(front.length)} are on the Pareto front.`;
  byId("config").textContent = chosen ? configText(chosen) : "";
  byId("chosen").textContent = chosen?.cycles === undefined ? (chosen?.status ?? "") : `${figure(chosen.cycles)} cycles, ${figure(chosen.energy_pj / 1e6)} µJ, ${figure(chosen.area_mm2)} mm². Click a point or a row to choose another.`;
  showPareto(measured);
  showEffects(measured);
  pointsTable.show(rows);
}

const metricOptions = data.metrics.map(({ name, title }) => [name, title]);
fillSelect(byId("model"), data.models.entries(), 0);
fillSelect(byId("x"), metricOptions, data.objectives.length > 1 ? data.objectives.at(-1) : "area_mm2");
fillSelect(byId("y"), metricOptions, data.objectives[0]);
data.keys.forEach((key, index) => {
  const select = add(add(byId("filters"), "label", `${key} `), "select");
  filters.push(fillSelect(select, [["", "any"], ...valuesOf(index).map((value) => [value, value])], ""));
});
byId("logarithmic").onchange = update;
document.title = "Design sweep - tosim";
update();
