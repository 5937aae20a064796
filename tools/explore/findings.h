// All that a sweep has found, as its files and its summary are made from it.
#pragma once

#include <optional>
#include <vector>

#include "tools/explore/designs.h"
#include "tools/explore/prospects.h"

namespace tosim {

struct Findings {
  std::vector<Design> designs;  ///< In the order of the grid, with the fronts marked.
  RuledOutCounts ruled_out;     ///< A search does not list these.
  /// Of those that were ruled out, the one that comes nearest to meeting the constraints.
  std::optional<Prospect> nearest_ruled_out;

  void offer_as_nearest(const Prospect& prospect) {
    if (!nearest_ruled_out ||
        shortfall_of(prospect.breaches) < shortfall_of(nearest_ruled_out->breaches))
      nearest_ruled_out = prospect;
  }
};

}  // namespace tosim
