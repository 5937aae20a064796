#pragma once

#include "compiler/map/mapping.h"

namespace tosim {

/// Decides which activations stay on chip. Where those that are live at once would crowd the SRAM,
/// neighbouring layers run in stripes if their weights fit; otherwise the activations that wait
/// longest for their size go to DRAM.
Residency plan_residency(const Network& network, const Config& config);

}  // namespace tosim
