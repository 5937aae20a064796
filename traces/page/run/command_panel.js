// Tells of the chosen bar under the timeline. A command has its layer, kind, start and length, and
// what it waited for. What it names is a link, so a reader can follow a delay back to its cause.

/**
 * What each kind of command does, by its operation in the events.
 * @type {Record<string, string>}
 */
const COMMAND_KINDS = {
  load: "Copies from a shared memory into the SRAM of one tile or more.",
  store: "Copies from a tile's SRAM to a shared memory.",
  copy: "Copies within a tile's SRAM, or to those of other tiles.",
  fill: "Writes one value over a block.",
  gather: "Reads the rows of a table that indices name.",
  scatter: "Writes the rows of a table that indices name.",
  mac: "A block of a convolution or a matrix product.",
  fourier: "A block of a Fourier transform.",
  chain: "Several elementwise steps in one pass over a block.",
  reduce: "Reduces a block along one axis.",
  pool: "The maximum or the average over each window of a block.",
  resize: "Resamples a block of an image.",
  wait: "Holds its unit until another unit has signalled.",
};

/**
 * @param {HTMLElement} parent
 * @param {number} command
 */
function addCommandLink(parent, command) {
  const follow = () => {
    goToBar(command);
    // The link goes with the panel's old content.
    byId("command-name").focus({preventScroll: true});
  };
  addButton(parent, commandName(command), follow, "link");
}

/**
 * Names the command that ended a wait, or that a link of the critical path is of.
 * @param {HTMLElement} parent
 * @param {number} bar
 */
function addCause(parent, bar) {
  const cause = causeOf(bar);
  const row = bars.causeRow[bar];
  if (cause !== undefined) {
    addCommandLink(parent, cause);
    const layer = bars.layer[cause];
    if (layer !== bars.layer[bar]) parent.append(`, of ${run.layers[layer].name}`);
  } else if (bars.causeCommand[bar] >= 0) {
    parent.append(`command ${bars.causeCommand[bar]} on ${rowName(row)}, which is summarised`);
  } else {
    parent.append(row >= 0 ? rowName(row) : "another unit");
  }
}

/**
 * @param {HTMLElement} parent
 * @param {number} wait
 * @param {string} when
 */
function addWait(parent, wait, when) {
  addCause(add(parent, "div", `${cyclesText(cyclesOf(wait))}${when}, for `), wait);
}

/**
 * @param {HTMLElement} parent
 * @param {number} command One that started as soon as its unit was free.
 */
function addTurn(parent, command) {
  const line = add(parent, "div", "Its turn in the queue");
  const previous = neighbourOf(command, -1);
  if (previous === undefined || !isWork(previous)) return;
  line.append(", after ");
  addCommandLink(line, previous);
}

/**
 * @param {HTMLElement} parent
 * @param {number} command
 */
function addWaitsOfWork(parent, command) {
  const idleCycles = idleCyclesBefore(command);
  if (idleCycles > 0) {
    const line = add(parent, "div", `${cyclesText(idleCycles)} before its start, to be `);
    addTerm(
        line, "issued",
        "Its unit was idle, with an empty queue, until the command processor came to it.");
  }
  const waits = waitsBefore(command);
  if (idleCycles === 0 && waits.length === 0) addTurn(parent, command);
  for (const wait of waits) addWait(parent, wait, " before its start");
  for (const stall of stallsOf(command)) {
    const {name, explanation} = lookOf(stall);
    addTerm(add(parent, "div", `${cyclesText(cyclesOf(stall))} stalled: `), name, explanation);
  }
}

/**
 * @param {HTMLElement} list
 * @param {number} bar
 */
function addLayerFact(list, bar) {
  const layer = singleLayers[bars.layer[bar]];
  if (layer) {
    addButton(addFact(list, "Layer", ""), layer.name, () => goToLayers(layer), "link");
  } else if (isSum(bar) && hasLayers(bar)) {
    addFact(list, "Layer", "No single one");
  }
}

/**
 * @param {HTMLElement} list
 * @param {number} command
 */
function addCommandFacts(list, command) {
  addFact(list, "Kind", stateOf(command).operation, COMMAND_KINDS[stateOf(command).operation]);
  addFact(list, "Number", String(bars.command[command]), TERMS.commandNumber);
  addFact(list, "Start", `cycle ${figure(bars.start[command])}`);
  addFact(list, "Length", cyclesText(lengthOf(command)), TERMS.commandLength);
  const waits = addFact(
      list, "Waited for", "",
      "The commands of other units that it needed before its start, and its stalls after that.");
  if (isWait(command)) {
    addWait(waits, command, "");
  } else {
    addWaitsOfWork(waits, command);
  }
  const shares = sharesOf(criticalPathOf(command));
  const parts = shares.map(({cycles, phrase}) => `${cyclesText(cycles)} for ${phrase}`);
  addFact(list, "Critical path", parts.join(", ") || "Not on it", TERMS.criticalCycles);
}

/**
 * Of a sum, a link of the critical path, or a unit that runs no commands.
 * @param {HTMLElement} list
 * @param {number} bar
 */
function addBarFacts(list, bar) {
  addTerm(addFact(list, "State", ""), stateText(bar), lookOf(bar).explanation);
  if (bars.causeRow[bar] >= 0) addCause(addFact(list, "On behalf of", ""), bar);
  addFact(list, "Start", `cycle ${figure(bars.start[bar])}`);
  addFact(list, "Length", cyclesText(bars.end[bar] - bars.start[bar]));
  if (isSum(bar)) addFact(list, "In that state", cyclesText(cyclesOf(bar)));
}

/** @param {number} bar */
function showBar(bar) {
  const isCommand = isWork(bar) || isWait(bar);
  const place = isSum(bar) ? "A summarised stretch of" : "A stretch of";
  const name = isCommand ? commandName(bar) : `${place} ${rowName(bars.row[bar])}`;
  byId("command-name").textContent = name;
  const list = byId("command-facts");
  list.replaceChildren();
  addLayerFact(list, bar);
  if (isCommand) {
    addCommandFacts(list, bar);
  } else {
    addBarFacts(list, bar);
  }
}

function showCommandPanel() {
  byId("previous-command").onclick = () => goToNeighbour(-1);
  byId("next-command").onclick = () => goToNeighbour(1);
  onChoice(() => {
    byId("no-command").hidden = choice.bar !== undefined;
    byId("chosen-command").hidden = choice.bar === undefined;
    if (choice.bar !== undefined) showBar(choice.bar);
  });
}
