// Finds the commands in the bars, and what they waited for.
//
// A command is a busy bar and the stalls that follow it with the same number, and is known by that
// first bar. A wait is a command too, with a single bar that names the signal which ended it.

/** A signal follows its command closely, so the search for that can stop after so many bars. */
const MOST_BARS_TO_CAUSE = 2000;

/** @param {number} bar */
function isWait(bar) {
  return !isSum(bar) && stateOf(bar).operation === "wait";
}

/**
 * Whether a bar is the busy part of a command.
 * @param {number} bar
 */
function isWork(bar) {
  return bars.command[bar] >= 0 && bars.row[bar] !== CHAIN_ROW && !stateOf(bar).stall;
}

/**
 * The latest run of a command that began before a cycle.
 * @param {number} row
 * @param {number} number
 * @param {number} cycle
 * @return {number | undefined} None if that part of the row is summarised.
 */
function findCommand(row, number, cycle) {
  const [, end] = barsWithin(row, 0, cycle);
  const first = Math.max(rowStarts[row], end - MOST_BARS_TO_CAUSE);
  for (let bar = end - 1; bar >= first && !isSum(bar); --bar) {
    if (bars.command[bar] === number && (isWork(bar) || isWait(bar))) return bar;
  }
  return undefined;
}

/**
 * The command that a bar is part of, or else the bar itself.
 * @param {number} bar
 */
function commandOf(bar) {
  if (bars.command[bar] < 0 || bars.row[bar] === CHAIN_ROW) return bar;
  return findCommand(bars.row[bar], bars.command[bar], bars.end[bar]) ?? bar;
}

/**
 * The command whose signal ended a wait, or on whose behalf a link of the critical path waited.
 * @param {number} bar
 */
function causeOf(bar) {
  if (bars.causeCommand[bar] < 0) return undefined;
  return findCommand(bars.causeRow[bar], bars.causeCommand[bar], bars.end[bar]);
}

/**
 * The stalls that a command had after its start.
 * @param {number} command
 */
function stallsOf(command) {
  const stalls = [];
  const rowEnd = isWork(command) ? rowStarts[bars.row[command] + 1] : 0;
  for (let bar = command + 1; bar < rowEnd && stateOf(bar).stall && !isSum(bar); ++bar) {
    if (bars.command[bar] === bars.command[command]) stalls.push(bar);
  }
  return stalls;
}

/**
 * The waits between a command and the work before it, in time order.
 * @param {number} command
 */
function waitsBefore(command) {
  const waits = [];
  const rowStart = rowStarts[bars.row[command]];
  for (let bar = command - 1; bar >= rowStart && stateOf(bar).stall && !isSum(bar); --bar) {
    if (isWait(bar)) waits.unshift(bar);
  }
  return waits;
}

/**
 * For how long a command's unit had nothing in its queue, just before the command or its waits.
 * @param {number} command
 */
function idleCyclesBefore(command) {
  const first = waitsBefore(command)[0] ?? command;
  const isFirstOfRow = first === rowStarts[bars.row[command]];
  return bars.start[first] - (isFirstOfRow ? 0 : bars.end[first - 1]);
}

/** @param {number} command */
function endOf(command) {
  return bars.end[stallsOf(command).at(-1) ?? command];
}

/** @param {number} command */
function lengthOf(command) {
  return endOf(command) - bars.start[command];
}

/**
 * "load 57 on tile0.dma1".
 * @param {number} command
 */
function commandName(command) {
  const {operation} = stateOf(command);
  return `${operation} ${bars.command[command]} on ${rowName(bars.row[command])}`;
}

/**
 * The next command or other bar of a row.
 * @param {number} command
 * @param {1 | -1} direction
 * @return {number | undefined}
 */
function neighbourOf(command, direction) {
  const row = bars.row[command];
  for (let bar = command + direction; bars.row[bar] === row; bar += direction) {
    if (commandOf(bar) === bar) return bar;
  }
  return undefined;
}

/**
 * The work of some layers that the page has, in the order in which it started.
 * @param {Set<number>} layers
 */
function commandsOfLayers(layers) {
  const commands = [];
  for (let bar = 0; bar < rowStarts[CHAIN_ROW]; ++bar) {
    if (layers.has(bars.layer[bar]) && isWork(bar)) commands.push(bar);
  }
  return commands.sort((a, b) => bars.start[a] - bars.start[b]);
}

/**
 * The links of the critical path by some key. Those without one are left out.
 * @param {(link: number) => number | undefined} keyOf
 */
function groupLinks(keyOf) {
  /** @type {Map<number | undefined, number[]>} */
  const groups = new Map();
  for (let link = rowStarts[CHAIN_ROW]; link < rowStarts[CHAIN_ROW + 1]; ++link) {
    const key = keyOf(link);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(link);
  }
  groups.delete(undefined);
  return groups;
}

const linksByRow = groupLinks((link) => bars.causeRow[link]);
const linksByCommand = groupLinks(causeOf);

/**
 * What the critical path waited for on a command's behalf, in cycles by resource.
 * @param {number} command
 */
function criticalPathOf(command) {
  /** @type {Record<string, number>} */
  const path = {};
  for (const link of linksByCommand.get(command) ?? []) {
    const resource = stateOf(link).operation;
    path[resource] = (path[resource] ?? 0) + cyclesOf(link);
  }
  return path;
}

/** @param {number} command */
function criticalCyclesOf(command) {
  return sum((linksByCommand.get(command) ?? []).map(cyclesOf));
}
