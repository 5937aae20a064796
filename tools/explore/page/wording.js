// How the page names and explains metrics, designs, constraints and parts.

/** @type {Record<string, string>} */
const METRIC_EXPLANATIONS = {
  cycles: "Clock cycles from the start of one inference to its end.",
  energy_pj: "The estimated energy of one inference, with its DRAM accesses.",
  area_mm2: "The estimated area of the whole NPU.",
  latency_ms: "The time of one inference: its cycles at the design's clock.",
  power_mw: "The energy of one inference, divided by its time.",
  mac_utilization: "The multiply-accumulates that the model needs, as a share of those that " +
      "the arrays could do in the same cycles.",
  dram_bytes: "The bytes that one inference reads from the DRAM and writes to it.",
  tokens_per_second: "The tokens that a language model takes or makes in a second.",
  time_to_first_token_ms: "The time until a language model gives its first token.",
  joules_per_token: "The energy of a language model's run, divided by its tokens.",
  kv_cache_bytes: "The memory that holds the keys and values of a language model's context.",
};

/**
 * The parts of the energy and of the area.
 * @type {Record<string, [string, string]>}
 */
const PART_TERMS = {
  mac_array: ["MAC arrays", "The multiply-accumulate cells and their output stage."],
  operands: ["Operands", "The buffers and registers that inputs, weights and sums pass through."],
  accumulator: ["Accumulators", "Each tile's memory for partial sums."],
  vector: ["Vector units", "The lanes that do elementwise work, pooling and reductions."],
  sram: ["SRAM", "Each tile's scratchpad."],
  l2: ["L2", "The memory on the chip that all tiles share."],
  interconnect: ["Interconnect", "The DMA channels, the links, and the crossbar or the routers."],
  dram: ["DRAM", "The bytes read from the DRAM and written to it, which is off the chip."],
  flash: ["Flash", "The bytes read from the flash, which is off the chip."],
  control: ["Control", "The command processors, their queues, and each tile's control logic."],
  clock: ["Clock", "What the logic takes in each cycle, whether it works or not."],
  leakage: ["Leakage", "The static power of the area, for as long as the run lasts."],
  dram_interface: ["DRAM interface", "The controller and the pins for the DRAM and the flash."],
};

const MEAN_EXPLANATION = "Over several models, a figure is the geometric mean of theirs, each " +
    "counted by its weight. So a gain of 10% is worth as much on a small model as on a large one.";

const BOTTLENECK_EXPLANATION = "What the critical path, the longest chain of dependencies " +
    "through a run, waited for longest. More of it is the likeliest way to fewer cycles.";

const LIST_FORMAT = new Intl.ListFormat("en-GB");

/** The largest unit in which a middling design's energy is at least 1, so that digits are few. */
function chooseEnergyUnit() {
  const names = ["pJ", "nJ", "µJ", "mJ", "J"];
  const energies = sweep.designs.map(({figures}) => figures.energy_pj).filter((pj) => pj > 0);
  const median = Float64Array.from(energies).sort()[Math.floor(energies.length / 2)] ?? 1;
  const power = clamp(Math.floor(Math.log10(median) / 3), 0, names.length - 1);
  return {name: names[power], picojoules: 1000 ** power};
}

const ENERGY_UNIT = chooseEnergyUnit();

/**
 * "Energy (µJ)".
 * @param {Metric} metric
 */
function titleOf(metric) {
  return metric.title.replace("(pJ)", `(${ENERGY_UNIT.name})`);
}

/**
 * A figure in the unit of its metric's title.
 * @param {Metric} metric
 * @param {number} value
 */
function inShownUnit(metric, value) {
  return metric.name === "energy_pj" ? value / ENERGY_UNIT.picojoules : value;
}

/**
 * "2.97", or a dash for a figure that is not known.
 * @param {Metric} metric
 * @param {number | undefined} value
 */
function figureText(metric, value) {
  return value === undefined ? "–" : figure(inShownUnit(metric, value));
}

/**
 * For a sentence: "energy", "MAC utilisation".
 * @param {Metric} metric
 */
function nounOf(metric) {
  const words = metric.title.replace(/ \(.*/, "");
  return words.replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase());
}

/**
 * The unit in a title's brackets, after a space. "(0 to 1)" is a range and no unit.
 * @param {Metric} metric
 */
function unitOf(metric) {
  const unit = titleOf(metric).match(/\((\D+)\)$/);
  return unit ? ` ${unit[1]}` : "";
}

/**
 * "energy 2.97 µJ", or where the title is itself the unit, "10,160 cycles".
 * @param {Metric} metric
 * @param {number | undefined} value
 */
function figurePhrase(metric, value) {
  const text = figureText(metric, value);
  if (!metric.title.includes("(")) return `${text} ${nounOf(metric)}`;
  return `${nounOf(metric)} ${text}${unitOf(metric)}`;
}

/**
 * @param {Metric} metric
 * @param {Scope} scope
 */
function explanationOf(metric, scope) {
  const direction = metric.more_is_better ? "More is better." : "Less is better.";
  const isMean = scope === null && metric.name !== "area_mm2";
  const sentences = [METRIC_EXPLANATIONS[metric.name], direction, isMean && MEAN_EXPLANATION];
  return sentences.filter(Boolean).join(" ");
}

/**
 * "area at most 4 mm²", "latency at most 2 ms on builtin:kws".
 * @param {Constraint} constraint
 */
function constraintText({metric: name, min, max, model}) {
  const metric = metricNamed(name);
  const limits = [];
  if (min !== null) limits.push(`at least ${figureText(metric, min)}${unitOf(metric)}`);
  if (max !== null) limits.push(`at most ${figureText(metric, max)}${unitOf(metric)}`);
  const where = model === null ? "" : ` on ${sweep.models[model].name}`;
  return `${nounOf(metric)} ${limits.join(" and ")}${where}`;
}

/**
 * The page numbers the designs that it lists, from 1.
 * @param {Point} point
 */
function designName(point) {
  return `design ${point.index + 1}`;
}

/** @param {string} text */
function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * "+12.3%", "−4.0%", or for more than a doubling "×2.5".
 * @param {number} ratio
 */
function changeText(ratio) {
  if (ratio >= 2) return `×${figure(ratio)}`;
  const size = percent(Math.abs(ratio - 1));
  return directionOf(ratio) === 0 ? "0%" : `${ratio > 1 ? "+" : "−"}${size}`;
}

/**
 * The class that colours a change.
 * @param {number} ratio
 * @param {boolean} moreIsBetter
 */
function changeClass(ratio, moreIsBetter) {
  if (directionOf(ratio) === 0) return "unclear";
  return (ratio > 1) === moreIsBetter ? "better" : "worse";
}
