// Pareto fronts. One design beats another if it is as good in every objective and better in one;
// the front is those that nothing beats, so equal designs are on it together.
#pragma once

#include <span>
#include <vector>

#include "tools/explore/designs.h"

namespace tosim {

/// A value for each objective, of which less is better.
using Costs = std::vector<double>;

Costs costs_of(const Sweep& sweep, const Figures& figures);
bool beats(const Costs& winner, const Costs& loser);

/// Marks the front among the designs that meet the constraints, and each model's own front.
void mark_fronts(const Sweep& sweep, std::span<Design> designs);

/// The first objective that takes a simulation to know, or else the area. "The best design" is the
/// best in this.
const Metric& leading_objective(const Sweep& sweep);

}  // namespace tosim
