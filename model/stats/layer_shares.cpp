#include "model/stats/layer_shares.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tosim {

void LayerShares::settle(int64_t cycle) {
  enum Kind { array, vector, transfer };
  std::vector<std::pair<int64_t, size_t>> edges;  // A cycle, and twice the activity plus "ends".
  edges.reserve(2 * activities_.size());
  for (size_t index = 0; index < activities_.size(); ++index) {
    edges.emplace_back(activities_[index].start_cycle, 2 * index);
    edges.emplace_back(activities_[index].end_cycle, 2 * index + 1);
  }
  std::sort(edges.begin(), edges.end());
  std::array<double, 3> working{};
  std::array<double, 3> earned{};  // By one activity of each kind that had worked all along.
  for (const auto& [now, edge] : edges) {
    const Activity& activity = activities_[edge / 2];
    auto rest = static_cast<double>(now - std::exchange(settled_cycle_, now));
    if (working[array] > 0) {
      const double each =
          rest / (working[vector] > 0 ? std::max(static_cast<double>(tiles_), working[array])
                                      : working[array]);
      earned[array] += each;
      rest -= each * working[array];
    }
    if (const Kind heir = working[vector] > 0 ? vector : transfer; working[heir] > 0) {
      earned[heir] += rest / working[heir];
    } else {
      shares_[activity.layer] += rest;
    }
    const int kind = std::min<int>(activity.unit, transfer);
    const double sign = edge % 2 == 0 ? -1 : 1;
    shares_[activity.layer] += sign * earned[kind];
    working[kind] -= sign;
    last_layer_ = activity.layer;
  }
  shares_[last_layer_] += static_cast<double>(cycle - std::exchange(settled_cycle_, cycle));
  activities_.clear();
}

std::vector<int64_t> LayerShares::cycles() const {
  std::vector<int64_t> whole;
  double total = 0;
  int64_t given = 0;
  for (const double share : shares_) {
    total += share;
    given +=
        whole.emplace_back(std::clamp<int64_t>(std::llround(total), given, settled_cycle_) - given);
  }
  whole.back() += settled_cycle_ - given;
  return whole;
}

}  // namespace tosim
