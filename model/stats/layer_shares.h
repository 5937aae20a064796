#pragma once

#include <cstdint>
#include <vector>

namespace tosim {

/// A command at work, simulated or predicted.
struct Activity {
  int32_t layer = 0;
  int32_t unit = 0;  ///< As Queue::unit.
  int64_t start_cycle = 0;
  int64_t end_cycle = 0;
};

/// Shares the cycles of a run out among its layers. In each cycle, every working array takes its
/// tile's part. The rest goes to the working vector units, or else to those arrays, or else to the
/// transfers, or else to whatever starts next.
class LayerShares {
 public:
  LayerShares(int64_t layer_count, int64_t tiles) : shares_(layer_count), tiles_(tiles) {}

  void add(const Activity& activity) { activities_.push_back(activity); }
  /// Shares out the cycles up to `cycle`, by which every activity so far has ended.
  void settle(int64_t cycle);
  /// Whole numbers that add up to the settled cycles.
  std::vector<int64_t> cycles() const;

 private:
  std::vector<Activity> activities_;
  std::vector<double> shares_;
  int64_t tiles_;
  int64_t settled_cycle_ = 0;
  int32_t last_layer_ = 0;
};

}  // namespace tosim
