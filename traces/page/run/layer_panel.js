// Tells of the chosen layer under the timeline: its critical path, its figures and its commands.

/** @type {Column<number>[]} */
const COMMAND_COLUMNS = [
  {title: "Kind", value: (command) => stateOf(command).operation},
  {title: "Unit", value: (command) => rowName(bars.row[command])},
  {title: "Start", value: (command) => bars.start[command], text: figure},
  {title: "Length", value: lengthOf, text: figure, explanation: TERMS.commandLength},
  {
    title: "Waited",
    value: (command) => sum([...waitsBefore(command), ...stallsOf(command)].map(cyclesOf)),
    text: figure,
    explanation:
        "The cycles that it waited for other units before its start, and was stalled after it.",
  },
  {
    title: "Critical",
    value: criticalCyclesOf,
    text: figure,
    explanation: TERMS.criticalCycles,
  },
];

/** @param {LayerSet} layers */
function markedText(layers) {
  const count = commandCountOf(layers);
  const shown = choice.commands.length;
  if (count === 0) return "It has no commands of its own.";
  if (shown === 0) {
    return `Its ${counted(count, "command")} lie where the timeline is summarised.`;
  }
  const part = shown < count ? `${figure(shown)} of its ` : "";
  const sentences = [
    `Marked in colour: ${part}${counted(count, "command")}.`,
    shown < count ? "The others are summarised." : "",
    layers.numbers.length > 1 ? `They are of ${layers.numbers.length} layers that are alike.` : "",
    run.inferences > 1 ? `That counts all ${run.inferences} inferences.` : "",
    `Starting in view: ${figure(markedBefore(view.end) - markedBefore(view.start))}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * How many of the marked commands start before a cycle.
 * @param {number} cycle
 */
function markedBefore(cycle) {
  const {commands} = choice;
  return firstWhere(0, commands.length, (place) => bars.start[commands[place]] >= cycle);
}

function showMarked() {
  if (choice.layers) byId("marked").textContent = markedText(choice.layers);
}

/** @param {LayerSet} layers */
function showLayerFacts(layers) {
  const list = byId("layer-facts");
  const times = layers.repeats > 1 ? `, for ${layers.repeats} layers` : "";
  const cycles =
      `${figure(layers.cycles)}, ${percent(shareOfRun(layers.cycles))} of the run${times}`;
  list.replaceChildren();
  addFact(list, "Cycles", cycles, TERMS.layerCycles);
  addFact(list, "Operators", layers.operators.join(" "), TERMS.operators);
  if (layers.macs > 0) addFact(list, "MAC use", percent(layers.mac_utilization), TERMS.macUse);
  if (layers.tiling) {
    addFact(
        list, "Tiling", layers.tiling,
        "How the compiler cut the layer into blocks, and shared them among the tiles.");
  }
  if (layers.placement) addFact(list, "Placement", layers.placement, TERMS.placement);
}

function showLayerPanel() {
  const table = new SortableTable(byId("commands"), COMMAND_COLUMNS, goToBar);
  /** @type {LayerSet | undefined} */
  let shown = undefined;
  byId("unmark").onclick = () => {
    clearChoice();
    focusChosenLane();
  };
  view.onChange(showMarked);
  onChoice(() => {
    const {layers} = choice;
    byId("no-layer").hidden = layers !== undefined;
    byId("chosen-layer").hidden = layers === undefined;
    byId("marked-commands").hidden = layers === undefined;
    if (layers && layers !== shown) {
      byId("layer-name").textContent = layers.name;
      showCriticalPath(byId("layer-path"), layers.critical_path);
      showLayerFacts(layers);
      showMarked();
      byId("commands").hidden = choice.commands.length === 0;
      table.show(choice.commands);
    }
    shown = layers;
    table.mark(choice.bar);
  });
}
