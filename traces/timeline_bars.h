// What the run report's timeline draws.
//
// Each unit is a row of bars, and the critical path is one more. A bar is a span, or else a sum of
// spans that did not fit the page. Sums fill only the time between the spans that were kept, so a
// row still adds up to its unit's statistics.
#pragma once

#include <cstdint>
#include <vector>

#include "model/stats/events.h"
#include "model/stats/statistics.h"

namespace tosim {

struct TimelineBar {
  Span span;                  ///< Its `unit` is the row. The critical path's follows the units'.
  int64_t summed_cycles = 0;  ///< Of a sum: how many of the span's cycles were in its state.
  /// For a wait, the unit whose signal ended it. For a link of the chain, the unit that it is of.
  int32_t cause_unit = -1;
  int64_t cause_command = -1;  ///< Likewise.
};

/// Row by row, in time order, with about `most_spans` spans at most and a third as many sums.
std::vector<TimelineBar> timeline_bars(const Statistics& statistics, const Events& events,
                                       int64_t most_spans);

}  // namespace tosim
