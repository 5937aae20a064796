// What is known of a design before it is simulated: its exact area, and the roofline's bound on
// each other figure. A constraint that even those break rules the design out.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tools/explore/designs.h"
#include "tools/explore/roofline.h"

namespace tosim {

struct Prospect {
  Point point;
  Figures best_possible;  ///< The mean over the models.
  double guessed_cycles = 0;
  std::vector<Breach> breaches;  ///< Those that are certain. Their values are the bounds.

  bool breaks_area() const;
};

/// `demands` has an entry for each model. Gives nothing if the config's keys contradict each other.
std::optional<Prospect> prospect_at(const Sweep& sweep, std::span<const ModelDemand> demands,
                                    const Point& point);

Design ruled_out_design(const Sweep& sweep, const Prospect& prospect);

/// Designs that were looked at and not simulated.
struct RuledOutCounts {
  int64_t by_area = 0;
  int64_t by_bound = 0;
};

}  // namespace tosim
