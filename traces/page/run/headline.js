// The top of the page: the bottleneck in one sentence, the run's figures and its costliest layers.

const COSTLIEST_LAYERS_SHOWN = 5;

function showNpu() {
  const {tiles, mac_array: array, sram, dram, clock_mhz: clock} = run.config;
  const parts = [
    `${counted(tiles, "tile")} of ${array.rows}×${array.cols} MACs and ${byteSize(sram.size)} SRAM`,
    run.l2.peak_bytes_per_cycle > 0 ? `${byteSize(run.config.l2.size)} L2` : "",
    `DRAM of ${figure(dram.bytes_per_cycle)} bytes a cycle`,
    `${figure(clock)} MHz`,
  ];
  document.title = `${data.model} - tosim`;
  byId("model").textContent = data.model;
  byId("npu").textContent = parts.filter(Boolean).join(", ");
}

function showBottleneck() {
  const [first, second] = sharesOf(run.critical_path);
  const lead = byId("bottleneck");
  if (!first) {
    lead.textContent = "The run waited for nothing, so it has no bottleneck.";
    return;
  }
  lead.append("The bottleneck is ");
  add(lead, "b", first.phrase);
  lead.append(`, with ${percent(first.share)} of the `);
  addTerm(lead, "critical path", CRITICAL_PATH_EXPLANATION);
  lead.append(second ? `, ahead of ${second.phrase} with ${percent(second.share)}.` : ".");
  showCriticalPath(byId("critical-path"), run.critical_path);
}

function showNotes() {
  const working = run.units.filter((unit) => unit.tile >= 0 && unit.busy_cycles > 0);
  const idleTiles = run.config.tiles - new Set(working.map((unit) => unit.tile)).size;
  byId("idle-tiles").hidden = idleTiles === 0;
  byId("idle-tiles").textContent =
      `${idleTiles} of the ${counted(run.config.tiles, "tile")} got no work.`;
  byId("inferences").hidden = run.inferences === 1;
  byId("inferences").textContent =
      `The run has ${run.inferences} inferences back to back (--inferences ${run.inferences}), ` +
      `and its totals, layers and timeline cover them all. The first took ` +
      `${cyclesText(run.first_inference_cycles)}, and each further one ` +
      `${figure(run.sustained_cycles)} on average.`;
  byId("host").hidden = run.left_to_host.length === 0;
  byId("host").textContent =
      `Left to the host, and not in these figures: ${run.left_to_host.join(", ")}.`;
  byId("extrapolated").hidden = !run.extrapolated;
}

/**
 * @param {string} value
 * @param {string} label
 * @param {string} explanation
 */
function addCard(value, label, explanation) {
  const card = add(byId("cards"), "div");
  add(card, "b", value);
  addTerm(card, label, explanation);
}

function showRunCards() {
  const scope = run.inferences > 1 ? ` for ${run.inferences} inferences` : "";
  addCard(
      figure(run.cycles), `cycles${scope}`,
      "Of the NPU's clock, from the launch until the last command has retired.");
  addCard(
      `${figure(run.milliseconds)} ms`, `${figure(run.inferences_per_second)} inferences/s`,
      "The time of the whole run, and the rate of the inferences after the first. With only one, " +
          "it is that one's rate; --inferences N runs more.");
  addCard(percent(run.mac_utilization), "MAC utilisation", TERMS.macUse);
  addCard(byteSize(dramBytes(run.counts)), "DRAM traffic", "Read and written, commands included.");
  addCard(
      energyText(run.energy_pj), "energy, estimated",
      "The counted events, the clock and the leakage, priced by the config's technology.");
  addCard(
      `${figure(run.area_mm2)} mm²`, "area, estimated",
      "The config's hardware, priced by its technology.");
}

function showTokenCards() {
  addCard(
      figure(run.tokens_per_second), "tokens a second",
      "All the tokens that the step takes, of all sequences, over its time.");
  addCard(
      `${figure(run.time_to_first_token_ms)} ms`, "to the first token",
      "The time of the step. For a prefill, that is how long a user waits.");
  addCard(
      energyText(run.joules_per_token * 1e12), "a token, estimated",
      "The run's energy, shared among its tokens.");
  addCard(
      byteSize(run.kv_cache_bytes), "of cached keys and values",
      "What attention keeps of the tokens so far, over all layers and sequences.");
}

function showCostliestLayers() {
  const table = byId("costliest");
  const head = add(add(table, "thead"), "tr");
  add(head, "th", "Layer");
  addTerm(add(head, "th", "", "number"), "Cycles", TERMS.layerCycles);
  add(head, "th", "Of the run", "number");
  addTerm(add(head, "th"), "Bottleneck", TERMS.layerBottleneck);
  addTerm(add(head, "th"), "Critical path", TERMS.layerPath);
  const body = add(table, "tbody");
  const layers = (isMostlyRepeats ? groupedLayers : singleLayers).filter(({cycles}) => cycles > 0);
  layers.sort((a, b) => b.cycles - a.cycles);
  for (const layer of layers.slice(0, COSTLIEST_LAYERS_SHOWN)) {
    const line = add(body, "tr");
    const name = add(line, "td");
    name.title = layer.name;
    addButton(name, layer.name, () => goToLayers(layer), "link");
    if (layer.repeats > 1) name.append(` ×${layer.repeats}`);
    add(line, "td", figure(layer.cycles), "number");
    add(line, "td", percent(shareOfRun(layer.cycles)), "number");
    add(line, "td", bottleneckOf(layer)?.phrase);
    const bar = addShareBar(add(line, "td"), layer.critical_path);
    bar.style.width = percent(layer.cycles / layers[0].cycles);
  }
}

function showHeadline() {
  showNpu();
  showBottleneck();
  showNotes();
  showRunCards();
  if (run.language_model) showTokenCards();
  showCostliestLayers();
}
