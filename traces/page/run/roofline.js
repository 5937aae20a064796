// The roofline, with a point for every layer.
//
// A layer's operations are its MACs, or its vector steps if it has no MACs, and each kind has its
// roof. What a logarithmic axis cannot place lies on the chart's edge: no DRAM traffic on the
// right, and no operations in the lower left corner.

/** The edges lie this factor beyond everything else. */
const ROOFLINE_MARGIN = 3;
const SMALLEST_POINT_PIXELS = 3;
/** What a layer that takes the whole run adds to that radius. */
const LARGEST_GROWTH_PIXELS = 16;
/** As two hexadecimal digits after a colour. Points overlap. */
const POINT_OPACITY = "bb";

/** @param {Layer} layer */
function workOf(layer) {
  if (layer.macs > 0) return {operations: layer.macs, name: "MACs", shape: "circle"};
  const operations = layer.vector_steps;
  return {operations, name: "vector steps", shape: operations > 0 ? "triangle" : "rect"};
}

/**
 * @param {LayerSet} layer
 * @return {{layer: LayerSet, x: number, y: number}} Both may be 0, and `x` infinite.
 */
function rooflinePoint(layer) {
  const {operations} = workOf(layer);
  if (operations === 0) return {layer, x: 0, y: 0};
  // A layer that hides behind another gets fewer cycles than its vector units worked.
  const cycles =
      Math.max(1, layer.cycles, layer.macs > 0 ? 0 : layer.vector_cycles / run.config.tiles);
  return {layer, x: operations / dramBytes(layer), y: operations / cycles};
}

/** @param {number[]} values */
function rangeAround(values) {
  const placed = values.filter((value) => value > 0 && value < Infinity);
  return {min: Math.min(...placed) / ROOFLINE_MARGIN, max: Math.max(...placed) * ROOFLINE_MARGIN};
}

/** @param {LayerSet} layer */
function describePoint(layer) {
  const {operations, name} = workOf(layer);
  const {x, y} = rooflinePoint(layer);
  if (operations === 0) return [layer.name, "Only moves data"];
  return [
    layer.name,
    `${figure(y)} ${name} a cycle`,
    x < Infinity ? `${figure(x)} ${name} for each DRAM byte` : "No DRAM traffic",
  ];
}

/** The peaks, in operations a cycle, of the kinds of work that the run has. */
function roofsOfRun() {
  const roofs = [{peak: run.peak_macs_per_cycle, dash: [0]}];
  if (run.layers.some((layer) => workOf(layer).shape === "triangle")) {
    const peak = run.config.tiles * run.config.vector.lanes;
    roofs.push({peak, dash: [5, 4]});
  }
  return roofs;
}

/**
 * @param {{peak: number, dash: number[]}} roof
 * @param {{min: number, max: number}} across
 */
function roofLine({peak, dash}, across) {
  const bandwidth = run.dram.peak_bytes_per_cycle;
  const corners = [across.min, peak / bandwidth, across.max];
  return {
    type: "line",
    data: corners.map((x) => ({x, y: Math.min(peak, x * bandwidth)})),
    borderColor: () => themeColor("muted"),
    borderDash: dash,
    borderWidth: 1.5,
    pointRadius: 0,
    pointHitRadius: 0,
  };
}

/** @param {{layer: LayerSet, x: number, y: number}[]} points */
function layerPoints(points) {
  const radii = points.map(
      ({layer}) =>
          SMALLEST_POINT_PIXELS + LARGEST_GROWTH_PIXELS * Math.sqrt(shareOfRun(layer.cycles)));
  const colors =
      points.map(({layer}) => (bottleneckOf(layer) ?? RESOURCES.latency).color + POINT_OPACITY);
  return {
    data: points,
    clip: false,
    backgroundColor: colors,
    borderWidth: 0,
    pointRadius: radii,
    pointHoverRadius: radii,
    pointStyle: points.map(({layer}) => workOf(layer).shape),
  };
}

function showRooflineKey() {
  const bottlenecks = new Set(run.layers.map((layer) => bottleneckOf(layer)?.phrase));
  for (const {phrase, color, explanation} of Object.values(RESOURCES)) {
    if (bottlenecks.has(phrase))
      addLegendEntry(byId("roofline-legend"), color, phrase, explanation);
  }
  /** @type {[string, (layer: Layer) => boolean][]} */
  const kinds = [
    ["● with MACs, under the solid roof", (layer) => workOf(layer).shape === "circle"],
    [
      "▲ with only vector steps, under the dashed roof",
      (layer) => workOf(layer).shape === "triangle"
    ],
    ["■ with no arithmetic, in the corner", (layer) => workOf(layer).shape === "rect"],
    [
      "On the right edge, with no DRAM traffic",
      (layer) => workOf(layer).operations > 0 && dramBytes(layer) === 0
    ],

  ];
  const sentences = ["A point is a layer, sized by its cycles and coloured by its bottleneck."];
  for (const [text, isOfKind] of kinds) {
    const count = run.layers.filter(isOfKind).length;
    if (count > 0) sentences.push(`${text}: ${counted(count, "layer")}.`);
  }
  byId("roofline-note").textContent = sentences.join(" ");
}

function showRoofline() {
  const roofs = roofsOfRun();
  const peaks = roofs.map(({peak}) => peak);
  const ridges = peaks.map((peak) => peak / run.dram.peak_bytes_per_cycle);
  const points = singleLayers.map(rooflinePoint);
  const across = rangeAround([...ridges, ...points.map(({x}) => x)]);
  const up = rangeAround([...peaks, ...points.map(({y}) => y)]);
  for (const point of points) {
    point.x = clamp(point.x, across.min, across.max);
    point.y = clamp(point.y, up.min, up.max);
  }
  /** @param {{datasetIndex: number}} hit */
  const isLayer = (hit) => hit.datasetIndex === 0;
  /**
   * @param {unknown} _event
   * @param {{datasetIndex: number, index: number}[]} hits
   */
  const onClick = (_event, hits) => {
    const hit = hits.find(isLayer);
    if (hit) goToLayers(singleLayers[hit.index]);
  };
  /** @param {{dataIndex: number}} item */
  const label = (item) => describePoint(singleLayers[item.dataIndex]);
  new Chart(byId("roofline"), {
    type: "scatter",
    data: {datasets: [layerPoints(points), ...roofs.map((roof) => roofLine(roof, across))]},
    options: {
      onClick,
      interaction: {mode: "nearest", intersect: true},
      layout: {padding: {top: 12, right: 12}},
      scales: {
        x: axis("Operations for each DRAM byte", {type: "logarithmic", ...across}),
        y: axis("Operations a cycle", {type: "logarithmic", ...up}),
      },
      plugins: {legend: {display: false}, tooltip: {filter: isLayer, callbacks: {label}}},
    },
  });
  showRooflineKey();
}
