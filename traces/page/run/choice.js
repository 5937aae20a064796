// What the reader has chosen: some layers, whose commands are marked, and one bar. Choosing either
// brings it into view.

/** A command that takes less of the view than this is too thin to see, so the view zooms to it. */
const THINNEST_COMMAND_SHARE = 0.004;

/** It then has so many times its length on each side. */
const COMMAND_MARGIN = 5;

const choice = {
  /** @type {LayerSet | undefined} */
  layers: undefined,
  /** @type {Set<number>} */
  layerNumbers: new Set(),
  /** @type {number[]} The commands of those layers, as far as the page has them. */
  commands: [],
  /** @type {number | undefined} A command's first bar, or a bar of no command. */
  bar: undefined,
};

/** @type {(() => void)[]} */
const choiceListeners = [];

/** @param {() => void} listener */
function onChoice(listener) {
  choiceListeners.push(listener);
}

function announceChoice() {
  for (const listener of choiceListeners) listener();
}

/** @param {LayerSet | undefined} layers */
function markLayers(layers) {
  choice.layers = layers;
  choice.layerNumbers = new Set(layers?.numbers);
  choice.commands = layers ? commandsOfLayers(choice.layerNumbers) : [];
}

/**
 * How many commands some layers ran, with those that are summarised.
 * @param {LayerSet} layers
 */
function commandCountOf(layers) {
  return sum(layers.numbers.map((number) => data.layer_commands[number]));
}

/**
 * The marked commands that the view goes to: those of the costliest marked layer, and of a command
 * that ran in several inferences only the first run.
 */
function firstMarkedCommands() {
  const layers = [...new Set(choice.commands.map((command) => bars.layer[command]))];
  const costliest = layers.sort((a, b) => run.layers[b].cycles - run.layers[a].cycles)[0];
  const firstRuns = new Map();
  for (const command of choice.commands) {
    const number = bars.command[command];
    if (bars.layer[command] === costliest && !firstRuns.has(number)) firstRuns.set(number, command);
  }
  return [...firstRuns.values()];
}

/**
 * The command with the most cycles on the critical path; of equals, the longest.
 * @param {number[]} commands
 */
function weightiestOf(commands) {
  return commands.reduce((best, command) => {
    const lead = criticalCyclesOf(command) - criticalCyclesOf(best);
    return (lead || lengthOf(command) - lengthOf(best)) > 0 ? command : best;
  });
}

/**
 * The time of the commands that run together with one of them. A pause longer than that layer's
 * own cycles ends it, so that an early prefetch does not squeeze the rest into a corner.
 * @param {number[]} commands Of one layer, in the order in which they started.
 * @param {number} chosen
 */
function stretchAround(commands, chosen) {
  const {cycles, repeats} = run.layers[bars.layer[chosen]];
  const longestPause = Math.max(cycles / repeats / run.inferences, lengthOf(chosen));
  let start = bars.start[commands[0]];
  let end = start;
  for (const command of commands) {
    if (bars.start[command] - end > longestPause) {
      if (bars.start[command] > bars.start[chosen]) break;
      start = bars.start[command];
    }
    end = Math.max(end, endOf(command));
  }
  return {start, end};
}

/** @param {LayerSet} layers */
function chooseLayers(layers) {
  markLayers(layers);
  const commands = firstMarkedCommands();
  choice.bar = commands.length > 0 ? weightiestOf(commands) : undefined;
  if (choice.bar !== undefined) {
    const {start, end} = stretchAround(commands, choice.bar);
    const isComplete = choice.commands.length === commandCountOf(layers);
    const detailed = isComplete ? {start, end} : detailedStretchAround(choice.bar);
    view.frame(Math.max(start, detailed.start), Math.min(end, detailed.end));
  } else if (layers.end_cycle > layers.start_cycle) {
    view.frame(layers.start_cycle, layers.end_cycle);
  }
  announceChoice();
  byId("timeline-section").scrollIntoView();
}

/**
 * Chooses a layer from outside the timeline, and takes the keyboard there too.
 * @param {LayerSet} layers
 */
function goToLayers(layers) {
  chooseLayers(layers);
  focusChosenLane();
}

/** @param {number} bar */
function chooseBar(bar) {
  const isLink = bars.row[bar] === CHAIN_ROW;
  choice.bar = (isLink ? causeOf(bar) : undefined) ?? commandOf(bar);
  announceChoice();
}

/**
 * Chooses a bar that may be out of sight.
 * @param {number | undefined} bar
 */
function goToBar(bar) {
  if (bar === undefined) return;
  choice.bar = bar;
  const start = bars.start[bar];
  const end = endOf(bar);
  if (end - start < THINNEST_COMMAND_SHARE * view.cycles) {
    view.frame(start, end, COMMAND_MARGIN);
  } else if (end <= view.start || start >= view.end) {
    const middle = (start + end) / 2;
    view.show(middle - view.cycles / 2, middle + view.cycles / 2);
  }
  announceChoice();
}

/** @param {1 | -1} direction */
function goToNeighbour(direction) {
  if (choice.bar !== undefined) goToBar(neighbourOf(choice.bar, direction));
}

function clearChoice() {
  markLayers(undefined);
  choice.bar = undefined;
  announceChoice();
}
