// Decides which lanes the timeline has, in blocks under one heading.
//
// Every unit is always in exactly one lane. Many tiles form a tree of groups. A closed group has a
// lane for each kind of unit, with their mean; it opens into smaller groups, and a tile into its
// units.

/**
 * @typedef {object} Block
 * @property {string} title
 * @property {Lane[]} lanes
 * @property {string} [explanation] Of the title.
 * @property {string} [note] Stands beside the title.
 * @property {UnitGroup} [group] Which the title opens and closes.
 * @property {number} [depth] In the tree of groups.
 */

/**
 * @typedef {object} UnitGroup
 * @property {string} title
 * @property {number[]} rows
 * @property {UnitGroup[]} parts None if it opens into its units.
 * @property {boolean} isOpen
 * @property {string} closedNote
 * @property {number} [tile] If it is one.
 */

/** So many closed groups fit the timeline without scrolling. */
const MOST_PARTS_OF_GROUP = 8;
/** So many open tiles do. */
const MOST_TILES_OPEN_AT_FIRST = 4;
const UNIT_LANE_PIXELS = 16;
const MEAN_LANE_PIXELS = 12;
const CHAIN_LANE_PIXELS = 20;

/** @param {(unit: Unit) => boolean} isWanted */
function rowsWhere(isWanted) {
  return [...run.units.keys()].filter((row) => isWanted(run.units[row]));
}

/** Every tile has so many, and the tiles' rows come first. */
const ROWS_IN_TILE = rowsWhere(({tile}) => tile === 0).length;

/** @param {number[]} rows */
function areUnused(rows) {
  return rows.every((row) => rowStarts[row] === rowStarts[row + 1]);
}

/**
 * @param {number} first
 * @param {number} end
 * @return {UnitGroup}
 */
function tileGroup(first, end) {
  const length = (end - first) * ROWS_IN_TILE;
  const rows = Array.from({length}, (_, place) => first * ROWS_IN_TILE + place);
  if (end - first === 1) {
    const isOpen = run.config.tiles <= MOST_TILES_OPEN_AT_FIRST && !areUnused(rows);
    return {
      title: `tile${first}`,
      rows,
      parts: [],
      isOpen,
      closedNote: "mean by kind",
      tile: first
    };
  }
  const closedNote = `mean of ${counted(end - first, "tile")}`;
  const parts = tileGroups(first, end);
  return {title: `tiles ${first}–${end - 1}`, rows, parts, isOpen: false, closedNote};
}

/**
 * Parts some tiles into groups whose size is a power of two, but for the last.
 * @param {number} first
 * @param {number} end
 */
function tileGroups(first, end) {
  const size = 2 ** Math.ceil(Math.log2(Math.ceil((end - first) / MOST_PARTS_OF_GROUP)));
  const groups = [];
  for (let tile = first; tile < end; tile += size) {
    groups.push(tileGroup(tile, Math.min(tile + size, end)));
  }
  return groups;
}

/** @param {Unit} unit */
function isGroupProcessor(unit) {
  return unit.kind === "command_processor" && unit.name !== unit.kind;
}

function makeUnitGroups() {
  const groups = tileGroups(0, run.config.tiles);
  const rows = rowsWhere(isGroupProcessor);
  if (rows.length > 0) {
    const closedNote = `mean of ${figure(rows.length)}`;
    groups.push({title: "group processors", rows, parts: [], isOpen: false, closedNote});
  }
  return groups;
}

const unitGroups = makeUnitGroups();

/**
 * Opens every group that holds a row.
 * @param {number} row
 * @param {UnitGroup[]} groups
 * @return {boolean} Whether any was closed.
 */
function openGroupsOf(row, groups = unitGroups) {
  const group = groups.find(({rows}) => rows.includes(row));
  if (!group) return false;
  const wasClosed = !group.isOpen;
  group.isOpen = true;
  return openGroupsOf(row, group.parts) || wasClosed;
}

/** @param {UnitGroup} group */
function meanLanes(group) {
  const kinds = new Set(group.rows.map((row) => run.units[row].kind));
  return [...kinds].map((kind) => {
    const rows = group.rows.filter((row) => run.units[row].kind === kind);
    const height = kinds.size > 1 ? MEAN_LANE_PIXELS : LEVEL_LANE_PIXELS;
    return new BarLane(kinds.size > 1 ? kind : "", rows, height);
  });
}

/** @param {UnitGroup} group */
function unitLanes(group) {
  /** @type {Lane[]} */
  const lanes = group.rows.map((row) => {
    const label = run.units[row].name.replace(/^tile\d+\.|^command_processor/, "");
    return new BarLane(label, [row], UNIT_LANE_PIXELS);
  });
  if (group.tile !== undefined && run.config.tiles > 1) {
    lanes.push(new SramLane("SRAM use", [group.tile], MEAN_LANE_PIXELS));
  }
  return lanes;
}

/**
 * @param {UnitGroup} group
 * @param {number} depth
 * @return {Block[]}
 */
function blocksOfGroup(group, depth) {
  const heading = {title: group.title, group, depth};
  if (!group.isOpen) {
    const note = areUnused(group.rows) ? "idle throughout" : group.closedNote;
    return [{...heading, note, lanes: meanLanes(group)}];
  }
  if (group.parts.length === 0) return [{...heading, lanes: unitLanes(group)}];
  const parts = group.parts.flatMap((part) => blocksOfGroup(part, depth + 1));
  return [{...heading, lanes: []}, ...parts];
}

/** @return {Block[]} */
function unitBlocks() {
  const shared = rowsWhere((unit) => unit.tile < 0 && !isGroupProcessor(unit)).map((row) => {
    const {name, explanation} = BUSY_LOOKS[run.units[row].kind];
    return {title: name, explanation, lanes: [new BarLane("", [row], UNIT_LANE_PIXELS)]};
  });
  return [...unitGroups.flatMap((group) => blocksOfGroup(group, 0)), ...shared];
}

/** @return {Block[]} */
function pathBlocks() {
  return [
    {
      title: "layer",
      explanation: "The layer that the critical path is in. Others may be at work beside it. " +
          "The row is blank while the path waits for commands to arrive.",
      lanes: [new LayerLane()],
    },
    {
      title: "critical path",
      explanation: CRITICAL_PATH_EXPLANATION,
      lanes: [new BarLane("", [CHAIN_ROW], CHAIN_LANE_PIXELS)],
    },
  ];
}

/**
 * @param {string} title
 * @param {string} level Its key in the statistics and among RESOURCES.
 * @param {string} explanation
 * @return {Block[]} None if the NPU lacks that level.
 */
function bandwidthBlocks(title, level, explanation) {
  const {color} = RESOURCES[level];
  const series = level === "dram" ?
      [
        {name: "Reads", color, rates: data.traffic["dram.read"]},
        {name: "Writes", color: DRAM_WRITE_COLOR, rates: data.traffic["dram.write"]},
      ] :
      [{name: title, color, rates: data.traffic[level]}];
  if (!series[0].rates) return [];
  const peak = run[level].peak_bytes_per_cycle;
  // All links are never full at once, so against their peak a run would be a flat line.
  const lane = new BandwidthLane(series, level === "interconnect" ? 1 : peak);
  return [{
    title,
    explanation: `${explanation} The peak is ${figure(peak)} bytes a cycle. ` +
        `Each step is the mean over ${cyclesText(data.sample_cycles)}.`,
    note: `0 to ${figure(lane.top)} bytes a cycle`,
    lanes: [lane],
  }];
}

/** @return {Block[]} */
function levelBlocks() {
  return [
    ...bandwidthBlocks("DRAM traffic", "dram", "Reads, and darker above them writes."),
    ...bandwidthBlocks("L2 traffic", "l2", "Reads and writes of the shared L2."),
    ...bandwidthBlocks("Flash traffic", "flash", "Reads of the flash."),
    ...bandwidthBlocks("Link traffic", "interconnect", "Into and out of all tiles."),
    {
      title: "SRAM in use",
      explanation: "The SRAM that holds live buffers, in whichever tile has the most.",
      note: `0 to ${byteSize(run.config.sram.size)}`,
      lanes: [new SramLane("", [...sramUses.keys()], LEVEL_LANE_PIXELS)],
    },
  ];
}
