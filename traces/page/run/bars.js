// The timeline's bars, as traces/timeline_bars.h describes them. There can be a million, so a bar
// is only its place in the columns of `bars`. They lie row by row, each row in time order.

/** A unit's row has the unit's number, and the critical path's comes last. */
const CHAIN_ROW = run.units.length;

/** @type {{operation: string, stall: string}[]} */
const barStates = data.bars.states;

/** Each row's first bar, and then the number of bars. */
const rowStarts = [0];
for (const size of data.bars.row_sizes) rowStarts.push(rowStarts[rowStarts.length - 1] + size);

function decodeBars() {
  const columns = data.bars;
  const start = unpack(columns.gaps);
  const end = unpack(columns.lengths);
  const command = unpackDifferences(columns.commands);
  const causeRow = unpack(columns.cause_units);
  const causeOffsets = unpack(columns.cause_commands);
  const causeCommand = new Float64Array(start.length);
  let causes = 0;
  for (let bar = 0; bar < start.length; ++bar) {
    start[bar] += bar > 0 ? end[bar - 1] : 0;
    end[bar] += start[bar];
    causeCommand[bar] = causeRow[bar] >= 0 ? command[bar] + causeOffsets[causes++] : -1;
  }
  const state = unpack(columns.state_numbers);
  const row = new Int32Array(start.length);
  for (let number = 0; number <= CHAIN_ROW; ++number) {
    row.fill(number, rowStarts[number], rowStarts[number + 1]);
  }
  const layer = unpackDifferences(columns.layers);
  const summedCycles = unpack(columns.summed_cycles);
  return {row, start, end, summedCycles, state, layer, command, causeRow, causeCommand};
}

const bars = decodeBars();

/** @param {number} bar */
function isSum(bar) {
  return bars.summedCycles[bar] > 0;
}

/** @param {number} bar */
function stateOf(bar) {
  return barStates[bars.state[bar]];
}

/**
 * The cycles that a bar's row spent in its state.
 * @param {number} bar
 */
function cyclesOf(bar) {
  return bars.summedCycles[bar] || bars.end[bar] - bars.start[bar];
}

/**
 * For each state that a row can be in, its place in LOOKS.
 * @param {number} row
 */
function lookNumbersOf(row) {
  return barStates.map(({operation, stall}) => {
    if (row === CHAIN_ROW) return LOOKS.indexOf(RESOURCE_LOOKS[operation]);
    return LOOKS.indexOf(stall ? STALL_LOOKS[stall] : BUSY_LOOKS[run.units[row].kind]);
  });
}

const rowLookNumbers = rowStarts.slice(1).map((_, row) => lookNumbersOf(row));

/** @param {number} bar */
function lookOf(bar) {
  return LOOKS[rowLookNumbers[bars.row[bar]][bars.state[bar]]];
}

/** @param {number} row */
function rowName(row) {
  return row === CHAIN_ROW ? "the critical path" : run.units[row].name;
}

/**
 * The first place from `first` up to `end` at which `isPast` holds, which it does from there on.
 * @param {number} first
 * @param {number} end
 * @param {(place: number) => boolean} isPast
 */
function firstWhere(first, end, isPast) {
  while (first < end) {
    const middle = Math.floor((first + end) / 2);
    if (isPast(middle)) {
      end = middle;
    } else {
      first = middle + 1;
    }
  }
  return first;
}

/**
 * The bars of a row that overlap a stretch of time: the first, and one past the last.
 * @param {number} row
 * @param {number} start
 * @param {number} end
 * @return {[number, number]}
 */
function barsWithin(row, start, end) {
  const rowEnd = rowStarts[row + 1];
  const first = firstWhere(rowStarts[row], rowEnd, (bar) => bars.end[bar] > start);
  return [first, firstWhere(first, rowEnd, (bar) => bars.start[bar] >= end)];
}

/**
 * @param {number[]} rows
 * @param {number} start
 * @param {number} end
 */
function listBars(rows, start, end) {
  const found = [];
  for (const row of rows) {
    const [first, last] = barsWithin(row, start, end);
    for (let bar = first; bar < last; ++bar) found.push(bar);
  }
  return found;
}

/**
 * The time around a bar in which its row has no sums.
 * @param {number} bar
 */
function detailedStretchAround(bar) {
  const row = bars.row[bar];
  let before = bar;
  while (before >= rowStarts[row] && !isSum(before)) --before;
  let after = bar;
  while (after < rowStarts[row + 1] && !isSum(after)) ++after;
  return {
    start: before >= rowStarts[row] ? bars.end[before] : 0,
    end: after < rowStarts[row + 1] ? bars.start[after] : simulatedCycles,
  };
}
