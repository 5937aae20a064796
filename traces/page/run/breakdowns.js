// The tables that share a whole among its parts: the units' cycles, the energy and the area.

/**
 * By the keys of the statistics' breakdowns of energy and area.
 * @type {Record<string, string>}
 */
const PART_EXPLANATIONS = {
  mac_array: "The arrays' multipliers, adders and output stages.",
  operands: "The operand buffers, and the registers that inputs, weights and sums pass.",
  accumulator: "The memories that hold the arrays' sums.",
  vector: "The vector units and the pooling units.",
  sram: "The tiles' own memories.",
  l2: "The memory on the chip that all tiles share.",
  interconnect: "The DMA channels, the links, and any routers and decoders.",
  dram: "The bytes that the DRAM moves. This is spent off the chip.",
  flash: "The bytes that the flash gives. This is spent off the chip.",
  control: "The command processors, the queues and the semaphores.",
  clock: "All logic in each cycle, and the registers of busy units.",
  leakage: "What the chip's area loses for as long as the run lasts.",
  dram_interface: "The controllers and pins for the DRAM and any flash.",
};

/** A smaller share is thinner than a pixel. */
const LEAST_SHARE_SHOWN = 0.001;

/**
 * @param {HTMLElement} bar
 * @param {string} name
 * @param {string} color
 * @param {number} share
 */
function addBarPart(bar, name, color, share) {
  const part = add(bar, "span");
  part.style.background = color;
  part.style.width = percent(share);
  part.title = `${name} ${percent(share)}`;
}

/**
 * What the units of one kind did, as shares of their cycles.
 * @param {string} kind
 */
function statesOfKind(kind) {
  const units = run.units.filter((unit) => unit.kind === kind);
  /** @param {(unit: Unit) => number} cycles */
  const meanShare = (cycles) => shareOfRun(sum(units.map(cycles)) / units.length);
  const stalls = Object.values(STALL_LOOKS).map((look) => {
    return {look, share: meanShare((unit) => unit.stall_cycles[look.name])};
  });
  return {
    busyShare: meanShare((unit) => unit.busy_cycles),
    stalls: stalls.filter(({share}) => share >= LEAST_SHARE_SHOWN),
  };
}

function showStalls() {
  /** @type {Set<Look>} */
  const shownLooks = new Set();
  for (const kind of new Set(run.units.map((unit) => unit.kind))) {
    const {name, color, explanation} = BUSY_LOOKS[kind];
    const {busyShare, stalls} = statesOfKind(kind);
    const line = add(byId("stalls"), "tr");
    addTerm(add(line, "td"), name, explanation);
    const bar = add(add(line, "td"), "div", "", "shares");
    addBarPart(bar, "busy", color, busyShare);
    for (const {look, share} of stalls) {
      addBarPart(bar, look.name, look.color, share);
      shownLooks.add(look);
    }
    const causes = stalls.map(({look, share}) => `${look.name} ${percent(share)}`);
    const stalled = causes.length > 0 ? `Stalled: ${causes.join(", ")}` : "Hardly ever stalled";
    addTerm(add(line, "td", "", "number"), `${percent(busyShare)} busy`, stalled);
  }
  for (const {name, color, explanation} of shownLooks) {
    addLegendEntry(byId("stalls-legend"), color, name, explanation);
  }
}

/**
 * @param {string} id
 * @param {Record<string, number>} parts
 * @param {(value: number) => string} text
 */
function showBreakdown(id, parts, text) {
  const entries = Object.entries(parts).filter(([, value]) => value > 0);
  entries.sort((a, b) => b[1] - a[1]);
  const total = sum(Object.values(parts));
  for (const [name, value] of entries) {
    const line = add(byId(id), "tr");
    addTerm(add(line, "td"), name, PART_EXPLANATIONS[name]);
    addBarPart(add(add(line, "td"), "div", "", "shares"), name, PALETTE[0], value / total);
    add(line, "td", text(value), "number");
    add(line, "td", percent(value / total), "number");
  }
}

function showBreakdowns() {
  showStalls();
  showBreakdown("energy", run.energy_breakdown_pj, energyText);
  showBreakdown("area", run.area_breakdown_mm2, (area) => `${figure(area)} mm²`);
}
