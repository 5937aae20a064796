// The mapping pass. It chooses where activations live, and then each layer's mapping in turn. It is
// greedy: a layer knows the blocks that earlier layers have left on chip, but nothing of how later
// ones will read its own. Layers that look alike share one search.
#pragma once

#include <string>

#include "compiler/map/known_mappings.h"
#include "compiler/map/mapping.h"
#include "compiler/map/pinned.h"

namespace tosim {

/// Gives each layer a mapping of which one block fits the SRAM; a jump gets an empty one. A pin
/// holds for the first of the neighbouring layers that share its name. A layer that does not fit at
/// all, or a pin that cannot be kept, is Failure::bad_input.
Plan make_plan(const Network& network, const Config& config, const PinnedMappings& pinned,
               KnownMappings& known);

/// A line for each layer.
std::string to_text(const Network& network, const Plan& plan);

}  // namespace tosim
