// The table of all layers, which a reader filters, groups, sorts, and chooses from.

/** @type {Column<LayerSet>[]} */
const LAYER_COLUMNS = [
  {
    title: "Layer",
    value: (layer) => layer.name,
    explanation: "What the compiler runs as one. It has the name of its result."
  },
  {title: "Operators", value: (layer) => layer.operators.join(" "), explanation: TERMS.operators},
  {
    title: "Start",
    value: (layer) => layer.start_cycle,
    text: figure,
    explanation: "The cycle of its first command, which may be a prefetch."
  },
  {title: "Cycles", value: (layer) => layer.cycles, text: figure, explanation: TERMS.layerCycles},
  {
    title: "Bottleneck",
    value: (layer) => bottleneckOf(layer)?.phrase,
    explanation: TERMS.layerBottleneck
  },
  {
    title: "Critical path",
    value: (layer) => bottleneckOf(layer)?.phrase,
    draw: (cell, layer) => addShareBar(cell, layer.critical_path),
    explanation: TERMS.layerPath,
  },
  {
    title: "MAC use",
    value: (layer) => layer.mac_utilization,
    text: percent,
    explanation: TERMS.macUse
  },
  {
    title: "DRAM bytes",
    value: dramBytes,
    text: figure,
    explanation: "Read and written, with the fetch of its commands."
  },
  {title: "Energy (µJ)", value: (layer) => layer.energy_pj / 1e6, text: figure},
  {
    title: "Bound",
    value: (layer) => layer.bound,
    explanation: "What its own commands kept busy longest, on the critical path or not. It is " +
        "latency if that is under half its cycles.",
  },
  {title: "Placement", value: (layer) => layer.placement, explanation: TERMS.placement},
  {
    title: "Times",
    value: (layer) => layer.repeats,
    text: figure,
    explanation: "How many layers that are alike the row sums up."
  },
];

/**
 * @param {LayerSet} layer
 * @param {string} wanted In lower case.
 */
function matchesFilter(layer, wanted) {
  const words = [layer.name, layer.bound, bottleneckOf(layer)?.phrase, ...layer.operators];
  return words.join(" ").toLowerCase().includes(wanted);
}

function showLayerTable() {
  const table = new SortableTable(byId("layers"), LAYER_COLUMNS, goToLayers);
  const update = () => {
    const wanted = byId("filter").value.toLowerCase();
    const layers = byId("grouped").checked ? groupedLayers : singleLayers;
    const matching = layers.filter((layer) => matchesFilter(layer, wanted));
    table.show(matching);
    byId("layer-count").textContent = `${figure(matching.length)} of ` +
        `${counted(layers.length, "row")}. A heading sorts, and a row leads to its commands.`;
  };
  byId("filter").oninput = update;
  byId("grouped").onchange = update;
  byId("grouped").checked = isMostlyRepeats;
  onChoice(() => table.mark(choice.layers));
  update();
}
