#pragma once

#include <cstdint>
#include <vector>

#include "compiler/map/mapping.h"

namespace tosim {

/// How constants stay on chip from one inference to the next.
struct Residents {
  int64_t bytes = 0;  ///< At the top of each SRAM.
  /// Whether a block that several tiles need stays on each. If not, it stays on one, which sends it
  /// to the others in every inference.
  bool replicates = true;
  /// Whose constants may stay: when not all fit, those that would otherwise ask most of the DRAM's
  /// bandwidth.
  std::vector<bool> layers;
};

Residents plan_residents(const Network& network, const Plan& plan, const Config& config);

/// How many tiles need each block of an input.
int64_t sharers_of(const Layer& layer, const Mapping& mapping, const Operand& input);

}  // namespace tosim
