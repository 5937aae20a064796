// The headline, and the charts and the table of totals.
const BOUNDS = {
  mac: "the MAC arrays", dram: "DRAM bandwidth", vector: "the vector units", sram: "SRAM bank conflicts",
  interconnect: "DMA and the links", latency: "latency between dependent commands",
  l2: "the L2's bandwidth", flash: "the flash's bandwidth",
};
const dramBytes = (counts) => counts.dram_read_bytes + counts.dram_write_bytes;

function showHeadline() {
  const { tiles: count, mac_array: array, sram, dram, clock_mhz: clock } = run.config;
  document.title = `${data.model} - tosim`;
  byId("model").textContent = data.model;
  byId("npu").textContent = `${count} × (${array.rows}×${array.cols} MACs, ${figure(sram.size / 1024)} KiB SRAM), DRAM ${dram.bytes_per_cycle} bytes a cycle, ${clock} MHz`;
  const cards = [
    [figure(run.cycles), "cycles"], [`${figure(run.milliseconds)} ms`, `${figure(run.inferences_per_second)} inferences/s`],
    [percent(run.mac_utilization), "MAC utilisation"], [`${figure(dramBytes(run.counts) / 2 ** 20)} MiB`, "DRAM traffic"],
    [`${figure(run.energy_pj / 1e9)} mJ`, "energy, estimated"], [`${figure(run.area_mm2)} mm²`, "area, estimated"],
  ];
  if (run.language_model) {
    cards.push(
      [figure(run.tokens_per_second), "tokens a second"], [`${figure(run.time_to_first_token_ms)} ms`, "to the first token"],
      [`${figure(run.joules_per_token * 1e3)} mJ`, "a token, estimated"], [`${figure(run.kv_cache_bytes / 2 ** 20)} MiB`, "of cached keys and values"],
    );
  }
  byId("host").hidden = run.left_to_host.length === 0;
  byId("host").textContent = `Left to the host, and not in these figures: ${run.left_to_host.join(", ")}.`;
  byId("extrapolated").hidden = !run.extrapolated;
  for (const [value, label] of cards) {
    const card = add(byId("cards"), "div");
    add(card, "b", value);
    card.append(label);
  }
  const cyclesOf = (bound) => sum(run.layers.filter((layer) => layer.bound === bound).map((layer) => layer.cycles));
  const [first, second] = Object.keys(BOUNDS).sort((a, b) => cyclesOf(b) - cyclesOf(a));
  const share = (bound) => percent(cyclesOf(bound) / Math.max(1, run.cycles));
  const next = cyclesOf(second) > 0 ? `, and ${share(second)} in layers limited by ${BOUNDS[second]}` : "";
  byId("bottleneck").textContent = `The bottleneck is ${BOUNDS[first]}: ${share(first)} of the cycles are spent in layers limited by that${next}.`;
}

function showRoofline() {
  const layers = run.layers.filter((layer) => layer.arithmetic_intensity > 0 && layer.cycles > 0);
  const peak = run.peak_macs_per_cycle;
  const ridge = peak / run.dram.peak_bytes_per_cycle;
  const intensities = [ridge, ...layers.map((layer) => layer.arithmetic_intensity)];
  const [least, most] = [Math.min(...intensities) / 2, Math.max(...intensities) * 2];
  const roof = { type: "line", label: "roof", data: [{ x: least, y: (peak * least) / ridge }, { x: ridge, y: peak }, { x: most, y: peak }], borderColor: "#5b6773", borderWidth: 1.5, pointRadius: 0 };
  const groups = Object.keys(BOUNDS).map((bound, index) => ({
    label: `bound: ${bound}`,
    backgroundColor: `${PALETTE[index]}bb`,
    pointRadius: ({ raw }) => 3 + 20 * Math.sqrt((raw?.layer.cycles ?? 0) / run.cycles),
    data: layers.filter((layer) => layer.bound === bound).map((layer) => ({ x: layer.arithmetic_intensity, y: layer.macs / layer.cycles, layer })),
  }));
  new Chart(byId("roofline"), {
    type: "scatter",
    data: { datasets: [roof, ...groups.filter((group) => group.data.length > 0)] },
    options: {
      scales: { x: axis("MACs for each DRAM byte", { type: "logarithmic" }), y: axis("MACs a cycle", { type: "logarithmic", suggestedMax: 1.5 * peak }) },
      plugins: { tooltip: { callbacks: { label: ({ raw }) => `${raw.layer?.name ?? "roof"}: ${figure(raw.y)} MACs a cycle` } } },
    },
  });
}

function showStalls() {
  const kinds = [...new Set(run.units.map((unit) => unit.kind))];
  const share = (state, kind) => {
    const units = run.units.filter((unit) => unit.kind === kind);
    return (100 * sum(units.map((unit) => (state === "busy" ? unit.busy_cycles : unit.stall_cycles[state])))) / (units.length * run.cycles);
  };
  const datasets = Object.entries(STATES).map(([state, color]) => ({ label: state, backgroundColor: color, data: kinds.map((kind) => share(state, kind)) }));
  new Chart(byId("stalls"), {
    type: "bar",
    data: { labels: kinds, datasets: datasets.filter((set) => Math.max(...set.data) >= 0.05) },
    options: { indexAxis: "y", scales: { x: axis("Share of the cycles (%); the rest is idle", { stacked: true, max: 100 }), y: { stacked: true } } },
  });
}

function showBreakdown(id, title, parts, scale) {
  new Chart(byId(id), {
    type: "bar",
    data: { labels: Object.keys(parts), datasets: [{ label: title, data: Object.values(parts).map((part) => part * scale), backgroundColor: PALETTE[0] }] },
    options: { indexAxis: "y", scales: { x: axis(title) }, plugins: { legend: { display: false } } },
  });
}

// A row for layers that are alike, with their sums. It shows the time of the first.
function groupRow({ name, layers: places }) {
  const layers = places.map((place) => run.layers[place]);
  const total = (key) => sum(layers.map((layer) => layer[key]));
  const summed = ["repeats", "cycles", "energy_pj", "dram_read_bytes", "dram_write_bytes"];
  const usedCycles = sum(layers.map((layer) => layer.mac_utilization * layer.cycles));
  return { ...layers[0], name, ...Object.fromEntries(summed.map((key) => [key, total(key)])), mac_utilization: usedCycles / Math.max(1, total("cycles")) };
}

function showLayers() {
  const columns = [
    { title: "Layer", value: (layer) => layer.name },
    { title: "Operators", value: (layer) => layer.operators.join(" ") },
    { title: "Start", value: (layer) => layer.start_cycle, text: figure },
    { title: "Cycles", value: (layer) => layer.cycles, text: figure },
    { title: "MAC use", value: (layer) => layer.mac_utilization, text: percent },
    { title: "DRAM bytes", value: dramBytes, text: figure },
    { title: "Energy (µJ)", value: (layer) => layer.energy_pj / 1e6, text: figure },
    { title: "Bound", value: (layer) => layer.bound },
    { title: "Placement", value: (layer) => layer.placement },
    { title: "Times", value: (layer) => layer.repeats, text: figure },
  ];
  const table = new SortableTable(byId("layers"), columns, (layer) => {
    showTime(layer.start_cycle, layer.end_cycle);
    byId("timeline").scrollIntoView({ block: "center" });
  });
  const update = () => {
    const wanted = byId("filter").value.toLowerCase();
    const rows = byId("grouped").checked ? data.groups.map(groupRow) : run.layers;
    table.show(rows.filter((layer) => [layer.name, layer.bound, ...layer.operators].join(" ").toLowerCase().includes(wanted)));
  };
  byId("filter").oninput = update;
  byId("grouped").onchange = update;
  byId("grouped").checked = Boolean(run.language_model) || data.groups.length * 3 <= run.layers.length;
  update();
}

showHeadline();
showRoofline();
showStalls();
showLayers();
showBreakdown("energy", "Energy (µJ)", run.energy_breakdown_pj, 1e-6);
showBreakdown("area", "Area (mm²)", run.area_breakdown_mm2, 1);
