#pragma once

#include <string>

#include "compiler/map/mapping.h"
#include "compiler/map/pinned.h"

namespace tosim {

/// Chooses where activations live, and then each layer's mapping in turn. A layer that does not fit
/// the SRAM at all is Failure::bad_input.
Plan make_plan(const Network& network, const Config& config, const PinnedMappings& pinned);

std::string to_text(const Network& network, const Plan& plan);

}  // namespace tosim
