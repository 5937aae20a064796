// How a design's cycles, energy and area are shared among their parts. Over several models, a
// part's share is the weighted mean of its shares in each. That is how much the weighted geometric
// mean gains from a small gain in that part, so the largest is still the bottleneck.

/**
 * The parts of a figure in its own unit, which add up to it; null if a model has none.
 * @param {Design} design
 * @param {Scope} scope
 * @param {(run: Run) => number[] | null} partsOf
 * @return {number[] | null}
 */
function partsOverModels(design, scope, partsOf) {
  const runParts = design.runs.map((run) => run && partsOf(run));
  if (scope !== null) return runParts[scope];
  const totalWeight = sum(sweep.models.map(({weight}) => weight));
  /** @type {number[]} */
  const shares = [];
  let mean = 1;
  for (const [model, parts] of runParts.entries()) {
    if (!parts) return null;
    const weight = sweep.models[model].weight / totalWeight;
    const total = sum(parts);
    if (total === 0) return null;
    mean *= total ** weight;
    for (const [index, part] of parts.entries()) {
      shares[index] = (shares[index] ?? 0) + weight * part / total;
    }
  }
  return shares.map((share) => share * mean);
}

/**
 * Cycles for each of Sweep.resources.
 * @param {Design} design
 * @param {Scope} scope
 */
function criticalPathOf(design, scope) {
  return partsOverModels(design, scope, (run) => run.critical_path);
}

/**
 * Picojoules for each of Sweep.energy_parts.
 * @param {Design} design
 * @param {Scope} scope
 */
function energyPartsOf(design, scope) {
  return partsOverModels(design, scope, (run) => run.energy);
}

/**
 * The name of a resource, if the design was simulated.
 * @param {Design} design
 * @param {Scope} scope
 */
function bottleneckOf(design, scope) {
  if (scope !== null) return design.runs[scope]?.bottleneck ?? undefined;
  const path = criticalPathOf(design, scope);
  return path ? sweep.resources[path.indexOf(Math.max(...path))] : undefined;
}

/**
 * "the MAC arrays".
 * @param {string} name
 */
function resourcePhrase(name) {
  return RESOURCES[name]?.phrase ?? name;
}

/**
 * "MAC arrays".
 * @param {string} name
 */
function resourceLabel(name) {
  return capitalized(resourcePhrase(name).replace(/^the /, ""));
}
