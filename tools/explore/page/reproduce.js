// The config of a design and the command that runs it. Both give what differs from the default
// config in the order in which the sweep set it: the base first, and then the varied keys.

/** Setting either key of a pair displaces the other; see "Figures in time" in docs/config.md. */
const PAIRED_KEYS = [
  ["dram.bytes_per_cycle", "dram.gb_per_s"],
  ["dram.latency_cycles", "dram.latency_ns"],
];

/**
 * Largest first.
 * @type {[string, number][]}
 */
const SIZE_UNITS = [["GiB", 2 ** 30], ["MiB", 2 ** 20], ["KiB", 2 ** 10]];

/**
 * A value as a config file has it.
 * @param {string} key
 * @param {unknown} value
 */
function settingText(key, value) {
  if (Array.isArray(value)) return `[${value.join(", ")}]`;
  if (key.endsWith(".size") && typeof value === "number" && value > 0) {
    const unit = SIZE_UNITS.find(([, bytes]) => value % bytes === 0);
    if (unit) return `${value / unit[1]} ${unit[0]}`;
  }
  return String(value);
}

/**
 * The text of each value of a nested config, by its dotted key.
 * @param {object} config
 * @param {string} prefix
 * @return {[string, string][]}
 */
function dottedSettings(config, prefix = "") {
  return Object.entries(config).flatMap(([name, value]) => {
    const key = prefix + name;
    const isSection = typeof value === "object" && !Array.isArray(value);
    return isSection ? dottedSettings(value, `${key}.`) : [[key, settingText(key, value)]];
  });
}

/** @param {Design} design */
function settingsOf(design) {
  const defaults = new Map(dottedSettings(sweep.defaults));
  const base = dottedSettings(sweep.base);
  const settings = new Map(base.filter(([key, text]) => text !== defaults.get(key)));
  for (const [index, key] of sweep.keys.entries()) {
    const displaced = PAIRED_KEYS.find((pair) => pair.includes(key)) ?? [key];
    for (const each of displaced) settings.delete(each);
    settings.set(key, valueOfKey(design, index));
  }
  return [...settings];
}

/** @param {Design} design */
function configText(design) {
  const lines = settingsOf(design).map(([key, text]) => `${key}: ${text}`);
  return [`format_version: ${sweep.base.format_version}`, ...lines].join("\n");
}

/**
 * One word for a POSIX shell, whatever the text.
 * @param {string} text
 */
function shellWord(text) {
  if (/^[\w./][\w./:,=+-]*$/.test(text)) return text;
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * The command, in pieces that spaces join.
 * @param {Design} design
 * @param {Model} model
 */
function commandPieces(design, model) {
  // A path that starts with a dash would be taken for an option.
  const source = model.source.startsWith("-") ? `./${model.source}` : model.source;
  const settings = settingsOf(design).map(([key, text]) => shellWord(`${key}=${text}`));
  return [
    "tosim run",
    shellWord(source),
    "--timing-only",
    "-c default",  // Otherwise a compiled program starts from the config that it was compiled for.
    ...settings.map((setting) => `--set ${setting}`),
  ];
}
