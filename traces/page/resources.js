// What a critical path can wait for, in the words of model/stats/critical_path.h, and the bar that
// shows how its cycles are shared.

/** @typedef {{phrase: string, color: string, explanation: string}} Resource */

/**
 * By the keys of the statistics' `critical_path`. A phrase fits "The bottleneck is ...".
 * @type {Record<string, Resource>}
 */
const RESOURCES = {
  mac_array: {
    phrase: "the MAC arrays",
    color: "#3b7dd0",
    explanation: "The arrays were multiplying, filling or draining. More cells, or cells that " +
        "fit the layers' shapes better, would shorten this.",
  },
  vector: {
    phrase: "the vector units",
    color: "#2e9e6b",
    explanation: "The vector units were at elementwise work, pooling or reductions. More lanes " +
        "would shorten this.",
  },
  dram: {
    phrase: "DRAM bandwidth",
    color: "#e08a1e",
    explanation: "Data was passing the DRAM's port, or queued for it. A faster DRAM, or more " +
        "SRAM to save traffic, would shorten this.",
  },
  interconnect: {
    phrase: "the interconnect",
    color: "#916dc2",
    explanation: "Data was passing the links, or the DMA channels that feed them. Wider links " +
        "would shorten this.",
  },
  sram: {
    phrase: "the SRAM banks",
    color: "#d1544a",
    explanation: "Accesses to a tile's SRAM met in the same bank. More banks would shorten this.",
  },
  command_processor: {
    phrase: "the command processor",
    color: "#3aa5b8",
    explanation: "The units waited for their commands to be launched, fetched and issued.",
  },
  latency: {
    phrase: "memory latency",
    color: "#98a2ad",
    explanation: "Delays that no bandwidth shortens, chiefly the way to a memory and back.",
  },
  l2: {
    phrase: "L2 bandwidth",
    color: "#d6609a",
    explanation: "Data was passing the port of the L2 that all tiles share, or queued for it.",
  },
  flash: {
    phrase: "flash bandwidth",
    color: "#b5a11f",
    explanation: "Constants or commands were being read from the flash, or queued for it.",
  },
};

const CRITICAL_PATH_EXPLANATION = "The longest chain of dependencies through the run: no link " +
    "of it could start before the one before had ended. Its cycles are shared among what it " +
    "waited for, and the largest share is the bottleneck.";

/**
 * The resources that have a share of a critical path, the largest first.
 * @param {Record<string, number>} path Cycles, or shares, by resource.
 */
function sharesOf(path) {
  const total = sum(Object.values(path));
  return Object.keys(RESOURCES)
      .filter((name) => path[name] > 0)
      .map((name) => ({name, ...RESOURCES[name], cycles: path[name], share: path[name] / total}))
      .sort((a, b) => b.cycles - a.cycles);
}

/**
 * @param {Element} parent
 * @param {Record<string, number>} path
 */
function addShareBar(parent, path) {
  const shares = sharesOf(path);
  const bar = add(parent, "div", "", "shares");
  bar.title = shares.map(({phrase, share}) => `${phrase} ${percent(share)}`).join(", ");
  bar.setAttribute("role", "img");
  for (const {color, share} of shares) {
    const part = add(bar, "span");
    part.style.background = color;
    part.style.width = `${100 * share}%`;
  }
  return bar;
}

/**
 * Adds an entry to a list of the class "legend".
 * @param {Element} legend
 * @param {string} color
 * @param {string} text
 * @param {string} explanation
 */
function addLegendEntry(legend, color, text, explanation) {
  const entry = add(legend, "li");
  add(entry, "span", "", "swatch").style.background = color;
  addTerm(entry, text, explanation);
  return entry;
}

/**
 * Replaces an element's content with a critical path's bar, and a legend that explains each share.
 * @param {Element} parent
 * @param {Record<string, number>} path
 */
function showCriticalPath(parent, path) {
  parent.replaceChildren();
  addShareBar(parent, path);
  const legend = add(parent, "ul", "", "legend");
  for (const {phrase, color, explanation, share} of sharesOf(path)) {
    if (percent(share) === percent(0)) continue;
    addLegendEntry(legend, color, phrase, explanation).append(` ${percent(share)}`);
  }
}
