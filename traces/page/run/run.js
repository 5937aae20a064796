// The run that the page is about, as traces/run_report.cpp wrote it. docs/statistics.md defines the
// statistics' keys.

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string[]} operators
 * @property {number} repeats
 * @property {number} cycles
 * @property {number} start_cycle
 * @property {number} end_cycle
 * @property {number} macs
 * @property {number} vector_steps
 * @property {number} vector_cycles
 * @property {number} mac_utilization
 * @property {number} dram_read_bytes
 * @property {number} dram_write_bytes
 * @property {number} energy_pj
 * @property {string} bound
 * @property {string} tiling
 * @property {string} placement
 * @property {Record<string, number>} critical_path
 */

/**
 * @typedef {object} Unit
 * @property {string} name
 * @property {string} kind
 * @property {number} tile
 * @property {number} busy_cycles
 * @property {Record<string, number>} stall_cycles
 */

/** @type {{layers: Layer[], units: Unit[]} & Record<string, any>} */
const run = data.statistics;

/** The timeline's length, which leaves out the layers that were extrapolated. */
const simulatedCycles = Math.max(1, run.cycles - run.extrapolated_cycles);

/**
 * One layer, or several that are alike with their figures summed. `numbers` are their places in the
 * run's layers.
 * @typedef {Layer & {numbers: number[]}} LayerSet
 */

/** @type {LayerSet[]} */
const singleLayers = run.layers.map((layer, number) => ({...layer, numbers: [number]}));

/**
 * @param {{name: string, layers: number[]}} group
 * @return {LayerSet}
 */
function sumOfGroup({name, layers: numbers}) {
  if (numbers.length === 1 && name === run.layers[numbers[0]].name) return singleLayers[numbers[0]];
  const layers = numbers.map((number) => run.layers[number]);
  /** @param {(layer: Layer) => number} value */
  const total = (value) => sum(layers.map(value));
  const cycles = total((layer) => layer.cycles);
  const path =
      Object.keys(RESOURCES).map((key) => [key, total((layer) => layer.critical_path[key] ?? 0)]);
  return {
    ...layers[0],
    name,
    numbers,
    cycles,
    end_cycle: Math.max(...layers.map((layer) => layer.end_cycle)),
    repeats: total((layer) => layer.repeats),
    macs: total((layer) => layer.macs),
    vector_steps: total((layer) => layer.vector_steps),
    mac_utilization: total((layer) => layer.mac_utilization * layer.cycles) / Math.max(1, cycles),
    dram_read_bytes: total((layer) => layer.dram_read_bytes),
    dram_write_bytes: total((layer) => layer.dram_write_bytes),
    energy_pj: total((layer) => layer.energy_pj),
    critical_path: Object.fromEntries(path),
  };
}

/** @type {LayerSet[]} */
const groupedLayers = data.groups.map(sumOfGroup);

/** A model is mostly repeats if its groups have so many layers on average. */
const LAYERS_IN_REPEATED_GROUP = 3;

const isMostlyRepeats = Boolean(run.language_model) ||
    groupedLayers.length * LAYERS_IN_REPEATED_GROUP <= singleLayers.length;

/** @param {{dram_read_bytes: number, dram_write_bytes: number}} counts */
function dramBytes(counts) {
  return counts.dram_read_bytes + counts.dram_write_bytes;
}

/** @param {number} cycles */
function shareOfRun(cycles) {
  return cycles / Math.max(1, run.cycles);
}

/**
 * @param {Layer} layer
 * @return {Resource | undefined} None for a layer that hides wholly behind others.
 */
function bottleneckOf(layer) {
  return sharesOf(layer.critical_path)[0];
}

/**
 * "1 cycle", "12,345 cycles".
 * @param {number} count
 */
function cyclesText(count) {
  return counted(Math.round(count), "cycle");
}

/** The terms that stand in more than one place. */
const TERMS = {
  layerCycles: "The layer's share of the run, so that the layers add up to it. One that hides " +
      "behind another gets few.",
  layerPath: "What the critical path waited for during the layer's cycles.",
  layerBottleneck: "What the critical path waited for longest during the layer's cycles.",
  macUse: "The share of the MAC arrays' cells and cycles that went into useful " +
      "multiply-accumulates.",
  operators: "The operators of the graph that the compiler fused into the layer.",
  placement: "The memories in which the layer's operands and its result live.",
  commandLength: "From the command's start until its unit took the next one or fell idle, with " +
      "its stalls.",
  criticalCycles: "The cycles that the critical path spent on the command's behalf. They can " +
      "exceed its length, since its bytes or sums may be on their way for longer than its unit is taken.",
  commandNumber: "Its number in tosim inspect --commands.",
};

/**
 * "1.5 mJ".
 * @param {number} picojoules
 */
function energyText(picojoules) {
  const units = ["pJ", "nJ", "µJ", "mJ", "J"];
  const power = clamp(Math.floor(Math.log10(picojoules) / 3), 0, units.length - 1);
  return `${figure(picojoules / 1000 ** power)} ${units[power]}`;
}

/**
 * Adds a term and its value to a list of facts.
 * @param {HTMLElement} list
 * @param {string} name
 * @param {string} value
 * @param {string} [explanation]
 */
function addFact(list, name, value, explanation) {
  const term = add(add(list, "dt"), "span", name);
  if (explanation) explain(term, explanation);
  return add(list, "dd", value);
}
