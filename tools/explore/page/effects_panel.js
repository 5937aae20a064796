// The table of effects: a line for each step, with its change, its spread and its evidence. The
// keys that matter most come first. Bars are on a logarithmic scale, so that a halving is as long
// as a doubling.

/** The bars span at least this ratio, so that a slight effect does not look large. */
const LEAST_BAR_SPAN = 1.25;
/** The share of a track that stays free at each end, for its cell's padding. */
const TRACK_MARGIN = 0.04;

/**
 * Whether the step helps in some pairs and hurts in others.
 * @param {Change} change
 */
function isMixed({low, high}) {
  return directionOf(low) * directionOf(high) < 0;
}

/**
 * A label for the evidence, and its explanation.
 * @param {Effect} effect
 */
function evidenceTerm({evidence, count, change}) {
  if (!change) {
    const lack = sweep.method === "sample" ?
        "and there are too few designs to tell this key from the others by a fit." :
        "so any difference could be that of another key.";
    return ["no pair", `No two designs differ in this step alone, ${lack}`];
  }
  const range = `${changeText(change.low)} to ${changeText(change.high)}`;
  if (evidence === "pairs") {
    const spread = count > 1 ? ` The change is their geometric mean; they span ${range}.` : "";
    const meaning = "A pair is two designs that differ in this step alone.";
    return [counted(count, "pair"), meaning + spread];
  }
  const confidence = figure(100 * (1 - CHANCE_OF_A_MISS));
  return [
    "fit",
    `Few pairs of designs differ in this step alone, so all keys were fitted at once to ` +
        `${counted(count, "design")}. With ${confidence}% confidence for all such lines ` +
        `together, the mean change is from ${range}.`,
  ];
}

/** @param {Effect} effect */
function verdictOn(effect) {
  const {change} = effect;
  if (!change || !isKnown(effect)) return "cannot tell";
  if (directionOf(change.low) === 0 && directionOf(change.high) === 0) return "none";
  return isMixed(change) ? `${changeText(change.ratio)}, mixed` : changeText(change.ratio);
}

/**
 * @param {Effect[]} effects
 * @return {(ratio: number) => number} The percentage of a track's width at which a ratio lies.
 */
function trackScale(effects) {
  const changes = effects.filter(isKnown).flatMap(({change}) => change ?? []);
  const ends = changes.flatMap(({low, high}) => [low, high]);
  const least = Math.log(Math.min(1 / LEAST_BAR_SPAN, ...ends));
  const most = Math.log(Math.max(LEAST_BAR_SPAN, ...ends));
  return (ratio) => {
    const share = clamp((Math.log(ratio) - least) / (most - least), 0, 1);
    return 100 * (TRACK_MARGIN + (1 - 2 * TRACK_MARGIN) * share);
  };
}

/**
 * @param {Element} line
 * @param {Effect} effect
 * @param {Metric} metric
 * @param {(ratio: number) => number} scale
 */
function addEffectCells(line, effect, metric, scale) {
  const {change} = effect;
  const hasBar = change !== null && isKnown(effect);
  const color = hasBar ? changeClass(change.ratio, metric.more_is_better) : "unclear";
  const track = add(line, "td", "", `track ${color}`);
  /** @type {(className: string, a: number, b: number) => void} */
  const addSpan = (className, a, b) => {
    const {style} = add(track, "div", "", className);
    style.left = `${Math.min(scale(a), scale(b))}%`;
    style.width = `${Math.abs(scale(a) - scale(b))}%`;
  };
  add(track, "div", "", "zero").style.left = `${scale(1)}%`;
  if (hasBar) addSpan("bar", 1, change.ratio);
  if (change) addSpan("whisker", change.low, change.high);
  add(line, "td", verdictOn(effect), `number ${color}`);
  const [label, explanation] = evidenceTerm(effect);
  addTerm(add(line, "td", "", "number unclear"), label, explanation);
}

/**
 * "16 → 32", or for keys that change together "16, 16 → 32, 64".
 * @param {Step} step
 */
function stepText({factor: {keys}, from, to, isWholeRange}) {
  const ends = [from, to].map((level) => {
    const design = sweep.designs.find(({levels}) => levels[keys[0]] === level);
    return keys.map((key) => design && valueOfKey(design, key)).join(", ");
  });
  return ends.join(" → ") + (isWholeRange ? " in all" : "");
}

/**
 * The size of one factor's known effect over its whole range, or the sum of those of its steps.
 * @param {Effect[]} effects
 */
function importanceOf(effects) {
  const whole = effects.filter(({step}) => step.isWholeRange);
  const telling = whole.length > 0 ? whole : effects.filter(isKnown);
  return sum(telling.map(({change}) => Math.abs(Math.log(change?.ratio ?? 1))));
}

/**
 * How to read the table, and which keys it has to leave out.
 * @param {Effect[]} effects
 */
function effectsNote(effects) {
  const sentences = [];
  if (effects.length > 0) {
    sentences.push(
        "A bar is the mean change from that step alone, with the other keys held equal, and its " +
        "line is the spread. A mixed step helps some designs and hurts others.");
    if (sweep.method === "search") sentences.push("The pairs lie where the search looked.");
  }
  const stepped = new Set(effects.flatMap(({step}) => step.factor.keys));
  const steady = sweep.keys.filter((_, key) => !stepped.has(key));
  if (steady.length > 0) {
    const keys = LIST_FORMAT.format(steady);
    sentences.push(
        `The designs that pass the filters and have this figure do not differ in ${keys}.`);
  }
  return sentences.join(" ");
}

/** @param {Scene} scene */
function showEffects({points, up}) {
  const effects = effectsOn(points, up);
  byId("effects-section").hidden = sweep.keys.length === 0;
  byId("effects-title").textContent = `What each key does to ${nounOf(up)}`;
  byId("effects-note").textContent = effectsNote(effects);
  const table = byId("effects");
  table.replaceChildren();
  const scale = trackScale(effects);
  const factors = new Set(effects.map(({step}) => step.factor));
  const groups = [...factors].map((factor) => {
    return {factor, effects: effects.filter(({step}) => step.factor === factor)};
  });
  groups.sort((a, b) => importanceOf(b.effects) - importanceOf(a.effects));
  for (const group of groups) {
    const body = add(table, "tbody");
    const names = group.factor.keys.map((key) => sweep.keys[key]);
    add(add(body, "tr"), "th", names.join(" with ")).colSpan = 4;
    for (const effect of group.effects) {
      const line = add(body, "tr");
      add(line, "td", stepText(effect.step), "step");
      addEffectCells(line, effect, up, scale);
    }
  }
}
