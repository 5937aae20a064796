#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tosim {

/// A command at work, simulated or predicted.
struct Activity {
  int32_t layer = 0;
  bool computes = false;  ///< On the MAC array or the vector unit, rather than a DMA channel.
  int64_t start_cycle = 0;
  int64_t end_cycle = 0;
};

/// Shares `total_cycles` out among the layers, so that the shares add up to it exactly.
std::vector<int64_t> share_cycles(std::span<const Activity> activities, int64_t layer_count,
                                  int64_t total_cycles);

}  // namespace tosim
