// Puts the timeline's blocks on the page, and draws them anew when the view, the choice, the theme
// or the window's width changes. Its lanes are one stop for the Tab key.

const GROUP_INDENT_PIXELS = 8;
const MEAN_EXPLANATION = "A summary of several units: the height of a colour is the share of " +
    "them that were in that state. Open the group to see each.";

/** @typedef {{lane: Lane, canvas: HTMLCanvasElement}} ShownLane */
/**
 * @typedef {{block: Block, lanes: ShownLane[], title: HTMLElement, tag: HTMLElement}} ShownBlock
 */

/**
 * By the id of the element that holds them, from the top down.
 * @type {Record<string, ShownBlock[]>}
 */
const shownBlocks = {};

let isDrawingAskedFor = false;

function shownLanes() {
  return Object.values(shownBlocks).flat().flatMap(({lanes}) => lanes);
}

/**
 * @param {HTMLElement} heading
 * @param {Block} block
 */
function addBlockTitle(heading, {title, group, explanation}) {
  if (!group) return addTerm(heading, title, explanation ?? "");
  const text = `${group.isOpen ? "▾" : "▸"} ${title}`;
  const button = addButton(heading, text, () => toggleGroup(group), "plain");
  button.setAttribute("aria-expanded", String(group.isOpen));
  return button;
}

/**
 * @param {HTMLElement} parent
 * @param {Block} block
 * @param {Lane} lane
 * @return {ShownLane}
 */
function addLane(parent, block, lane) {
  const line = add(parent, "div", "", "lane");
  add(line, "span", lane.label);
  const canvas = add(line, "canvas");
  canvas.style.height = `${lane.height}px`;
  canvas.tabIndex = -1;
  canvas.setAttribute("role", "application");
  canvas.setAttribute("aria-label", `${block.title} ${lane.label}`.trim());
  listenToLane({lane, canvas});
  return {lane, canvas};
}

/**
 * @param {HTMLElement} parent
 * @param {Block} block
 * @return {ShownBlock}
 */
function addBlock(parent, block) {
  const element = add(parent, "div", "", "block");
  const heading = add(element, "div", "", "heading");
  heading.style.marginLeft = `${GROUP_INDENT_PIXELS * (block.depth ?? 0)}px`;
  const title = addBlockTitle(heading, block);
  // Beside a group's title stand the labels of its lanes.
  const tag = add(heading, "span", "summarised", block.group ? "tag below" : "tag");
  tag.hidden = true;
  if (block.note) {
    const note = add(heading, "span", block.note, "tag below");
    if (block.group) explain(note, MEAN_EXPLANATION);
  }
  return {block, title, tag, lanes: block.lanes.map((lane) => addLane(element, block, lane))};
}

/**
 * @param {string} id
 * @param {Block[]} blocks
 */
function showBlocks(id, blocks) {
  const parent = byId(id);
  const {scrollTop} = parent;
  parent.replaceChildren();
  shownBlocks[id] = blocks.map((block) => addBlock(parent, block));
  parent.scrollTop = scrollTop;
  const lanes = shownLanes();
  if (lanes.every(({canvas}) => canvas.tabIndex < 0)) lanes[0].canvas.tabIndex = 0;
}

/** @param {UnitGroup} group */
function toggleGroup(group) {
  group.isOpen = !group.isOpen;
  showBlocks("unit-lanes", unitBlocks());
  shownBlocks["unit-lanes"].find(({block}) => block.group === group)?.title.focus();
  drawTimeline();
}

/**
 * @param {ShownLane} shown
 * @param {number} width
 */
function drawLane({lane, canvas}, width) {
  // Many small canvases are drawn faster without the graphics card, and this hint avoids it.
  const pen = canvas.getContext("2d", {willReadFrequently: true});
  if (!pen || width === 0) return;
  // Lanes draw whole pixels, which would leave seams at a fractional scale.
  const scale = Math.ceil(devicePixelRatio);
  canvas.width = width * scale;
  canvas.height = lane.height * scale;
  pen.scale(scale, scale);
  lane.draw(pen, width);
}

function drawTimeline() {
  isDrawingAskedFor = false;
  const width = byId("time-axis").clientWidth;
  drawTimeAxis(width);
  for (const {block, lanes, tag} of Object.values(shownBlocks).flat()) {
    for (const shown of lanes) drawLane(shown, width);
    // A group's tag speaks of its commands, and not of its SRAM.
    tag.hidden = !lanes.some(({lane}) => lane.showsSums && (lane.rows || !block.group));
  }
}

/** However many events a drag sends, the timeline is drawn once a frame. */
function drawTimelineSoon() {
  if (!isDrawingAskedFor) requestAnimationFrame(drawTimeline);
  isDrawingAskedFor = true;
}

function showRange() {
  byId("range").textContent = stretchText(view.start, view.end);
  byId("timeline").classList.toggle("zoomed", !view.isWholeRun);
}

function chosenLane() {
  const row = choice.bar === undefined ? CHAIN_ROW : bars.row[choice.bar];
  return shownLanes().find(({lane}) => lane.rows?.includes(row));
}

function focusChosenLane() {
  chosenLane()?.canvas.focus({preventScroll: true});
}

/** Opens the groups around the chosen bar, and scrolls the units, but not the page, to its lane. */
function revealChoice() {
  if (choice.bar === undefined) return;
  const units = byId("unit-lanes");
  const hadFocus = units.contains(document.activeElement);
  if (openGroupsOf(bars.row[choice.bar])) {
    showBlocks("unit-lanes", unitBlocks());
    if (hadFocus) focusChosenLane();
  }
  const canvas = chosenLane()?.canvas;
  if (!canvas || !units.contains(canvas)) return;
  const top = canvas.getBoundingClientRect().top - units.getBoundingClientRect().top;
  const isInSight = top >= 0 && top + canvas.clientHeight <= units.clientHeight;
  if (!isInSight) units.scrollTop += top - units.clientHeight / 2;
}

function showTimelineLegend() {
  const legend = byId("timeline-legend");
  const kinds = new Set(run.units.filter((unit) => unit.busy_cycles > 0).map((unit) => unit.kind));
  add(legend, "li", "Busy:");
  for (const [kind, {name, color, explanation}] of Object.entries(BUSY_LOOKS)) {
    if (kinds.has(kind)) addLegendEntry(legend, color, name, explanation);
  }
  add(legend, "li", "Stalled:");
  for (const {name, color, explanation} of Object.values(STALL_LOOKS)) {
    const occurs = run.units.some((unit) => unit.stall_cycles[name] > 0);
    if (occurs) addLegendEntry(legend, color, name, explanation);
  }
  addLegendEntry(
      legend, "var(--mark)", "on the critical path",
      "A line under a unit shows when the critical path runs through it.");
}

function showTimeline() {
  byId("summarised").hidden = !bars.summedCycles.some((cycles) => cycles > 0);
  showBlocks("path-lanes", pathBlocks());
  showBlocks("unit-lanes", unitBlocks());
  showBlocks("level-lanes", levelBlocks());
  showTimelineLegend();
  showRange();
  listenToTimeline();
  view.onChange(showRange);
  view.onChange(drawTimelineSoon);
  onChoice(() => {
    revealChoice();
    drawTimelineSoon();
  });
  onThemeChange(drawTimelineSoon);
  // It also reports the first size, before the page is first painted.
  new ResizeObserver(drawTimeline).observe(byId("time-axis"));
}
