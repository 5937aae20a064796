// The cycles that a network, or one plan of it, cannot do without. They spare the compiler the
// placing and timing of alternatives that cannot win.
#pragma once

#include <cstdint>

#include "compiler/map/mapping.h"
#include "compiler/repeats.h"

namespace tosim {

/// For any plan: the longer of all the MACs at the peak, and of the constants, inputs and outputs
/// passing their memories once.
double least_network_cycles(const Network& network, const Config& config, int64_t inferences);

/// For this plan: the longer of what the first tile's array and its vector unit have to do.
double least_plan_cycles(const Network& network, const Plan& plan, int64_t inferences,
                         const BlockRepeats& repeats = {});

/// Of a layer's MACs, if every cell of every array did one. 0 unless it is a dot product.
double peak_cycles(const Layer& layer, const Config& config);

}  // namespace tosim
