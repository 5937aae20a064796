#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "model/stats/critical_path.h"

namespace tosim {

/// A command at work, simulated or predicted.
struct Activity {
  int32_t layer = 0;
  int32_t unit = 0;  ///< As Queue::unit.
  int64_t start_cycle = 0;
  int64_t end_cycle = 0;
};

/// Fractions of cycles, indexed by Resource.
struct ResourceCycles {
  std::array<double, kResourceCount> cycles{};

  /// Whole numbers in the same proportions that add up to `total`.
  CriticalPath scaled_to(int64_t total) const;
};

/// Shares the cycles of a run out among its layers. In each cycle, every working array takes its
/// tile's part. The rest goes to the working vector units, or else to those arrays, or else to the
/// transfers, or else to whatever starts next. With each cycle goes what the critical path waited
/// for in it.
class LayerShares {
 public:
  LayerShares(int64_t layer_count, int64_t tiles) : shares_(layer_count), tiles_(tiles) {}

  void add(const Activity& activity) { activities_.push_back(activity); }
  /// Shares out the cycles up to `cycle`, by which every activity so far has ended. A `chain`
  /// covers those cycles.
  void settle(int64_t cycle, std::span<const ChainLink> chain = {});
  /// Whole numbers that add up to the settled cycles.
  std::vector<int64_t> cycles() const;
  /// What the chains waited for in a layer's cycles.
  ResourceCycles waits(int64_t layer) const {
    return waits_.empty() ? ResourceCycles() : waits_[layer];
  }

 private:
  std::vector<Activity> activities_;
  std::vector<double> shares_;
  std::vector<ResourceCycles> waits_;  // Empty until there is a chain.
  int64_t tiles_;
  int64_t settled_cycle_ = 0;
  int32_t last_layer_ = 0;
};

}  // namespace tosim
