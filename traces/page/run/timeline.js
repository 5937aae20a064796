// The charts over time, which zoom together.
const run = data.statistics;
const STATES = {
  busy: "#2f6fbf", wait_dma: "#f2b866", wait_mac: "#b9d3ee", wait_vector: "#a9dcc3", sram_conflict: "#c8453c", dram: "#e08a1e",
  interconnect: "#8560b5", drain: "#98a2ad", launch: "#8c6d4f", fetch: "#3aa5b8", queue_full: "#dfe3e8", barrier: "#d9c2e9",
  output_stage: "#d6609a", l2: "#5fa35a", flash: "#b5a11f", decode: "#4d5a68",
};
const MOST_UNITS = 66;
const shownUnits = run.units.filter((unit, index) => index < MOST_UNITS - 2 || unit.tile < 0);
const simulatedCycles = run.cycles - run.extrapolated_cycles;
const timeAxis = () => axis("Time (cycles)", { min: 0, max: simulatedCycles });
const sameWidth = { afterFit: (scale) => (scale.width = 150) };

// Spans of a unit and a state that are closer than a pixel become one bar.
function visibleBars(start, end) {
  const pixel = (end - start) / 1000;
  const bars = Object.fromEntries(Object.keys(STATES).map((state) => [state, []]));
  const shown = new Set(shownUnits);
  for (const [unit, from, to, state, layer] of data.spans) {
    if (to <= start || from >= end || !shown.has(run.units[unit])) continue;
    const last = bars[state].at(-1);
    if (last?.unit === unit && from - last.from < 4 * pixel) {
      last.x[1] += to - from;
    } else {
      bars[state].push({ x: [from, to], y: run.units[unit].name, unit, from, layer });
    }
  }
  return Object.entries(bars)
    .filter(([, list]) => list.length > 0)
    .map(([state, list]) => ({ label: state, data: list, backgroundColor: STATES[state], order: state === "busy" ? 0 : 1 }));
}

byId("timeline").parentNode.style.height = `${90 + 20 * shownUnits.length}px`;
const timeline = new Chart(byId("timeline"), {
  type: "bar",
  data: { labels: shownUnits.map((unit) => unit.name), datasets: visibleBars(0, simulatedCycles) },
  options: {
    indexAxis: "y",
    datasets: { bar: { grouped: false, barThickness: 14, inflateAmount: 0 } },
    scales: { x: timeAxis(), y: { ticks: { autoSkip: false }, grid: { display: false }, ...sameWidth } },
    plugins: {
      tooltip: {
        callbacks: {
          label: ({ dataset, raw }) => `${dataset.label}, ${figure(raw.x[1] - raw.x[0])} cycles ${run.layers[raw.layer]?.name ?? ""}`,
        },
      },
    },
  },
});

function lineChart(id, title, series, extra) {
  const datasets = series.map(([label, points], index) => ({ label, data: points, borderColor: PALETTE[index], backgroundColor: PALETTE[index] }));
  return new Chart(byId(id), {
    type: "line",
    data: { datasets },
    options: {
      parsing: false,
      elements: { point: { radius: 0 }, line: { borderWidth: 1.2, stepped: "before" } },
      interaction: { mode: "nearest", axis: "x", intersect: false },
      scales: { x: timeAxis(), y: axis(title, { min: 0, ...sameWidth, ...extra }) },
    },
  });
}

function rate(column) {
  const group = Math.ceil(data.traffic.length / 300);
  const points = [];
  for (let first = 0; first < data.traffic.length; first += group) {
    const samples = data.traffic.slice(first, first + group);
    points.push({ x: first * data.sample_cycles, y: sum(samples.map((sample) => sample[column])) / (samples.length * data.sample_cycles) });
  }
  return points;
}

const tileUse = (tile) => data.sram_use.filter((use) => use[0] === tile).map((use) => ({ x: use[1], y: use[2] / 1024 }));
const tiles = [...Array(Math.min(run.config.tiles, PALETTE.length)).keys()];
const timeCharts = [
  timeline,
  lineChart("bandwidth", "Bytes a cycle", [
    ["DRAM reads", rate(0)], ["DRAM writes", rate(1)], ["Links, all tiles", rate(2)],
    ...(run.l2.peak_bytes_per_cycle > 0 ? [["L2", rate(3)]] : []),
    ...(run.flash.peak_bytes_per_cycle > 0 ? [["Flash", rate(4)]] : []),
  ]),
  lineChart("sram", "SRAM in use (KiB)", tiles.map((tile) => [`tile${tile}`, tileUse(tile)]), { max: run.config.sram.size / 1024 }),
];

function showTime(start, end) {
  const length = Math.min(simulatedCycles, Math.max(20, Math.round(end - start)));
  const min = Math.round(Math.max(0, Math.min(start, simulatedCycles - length)));
  timeline.data.datasets = visibleBars(min, min + length);
  for (const chart of timeCharts) {
    Object.assign(chart.options.scales.x, { min, max: min + length });
    chart.update();
  }
  byId("range").textContent = `Cycles ${figure(min)} to ${figure(min + length)}`;
}

function zoom(factor, around = (timeline.scales.x.min + timeline.scales.x.max) / 2) {
  const { min, max } = timeline.scales.x;
  showTime(around - (around - min) * factor, around + (max - around) * factor);
}

byId("zoom-in").onclick = () => zoom(0.5);
byId("zoom-out").onclick = () => zoom(2);
byId("zoom-reset").onclick = () => showTime(0, simulatedCycles);
for (const chart of timeCharts) {
  const cycleAt = (event) => chart.scales.x.getValueForPixel(event.offsetX);
  let pressed = null;
  chart.canvas.onpointerdown = (event) => (pressed = event);
  chart.canvas.onpointerup = (event) => {
    if (pressed && Math.abs(event.offsetX - pressed.offsetX) > 4) showTime(...[cycleAt(pressed), cycleAt(event)].sort((a, b) => a - b));
    pressed = null;
  };
  chart.canvas.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.5 : 1 / 1.5, cycleAt(event));
  };
}
