// Makes fewer events out of many, for a viewer that cannot hold them all.
//
// What is merged keeps its totals for each unit and state. It names a layer only if all of it
// belongs to that layer.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/stats/events.h"

namespace tosim {

/// The spans of each unit in turn, in time order.
std::vector<Span> spans_by_unit(const Events& events);

/// The links of the critical path as busy spans of one unit, whose operation names their resource.
std::vector<Span> chain_as_spans(const Events& events, int32_t unit);

/// The cycles that a unit spent in one state between two cuts.
struct SpanSum {
  Span state;  ///< Has no command. It lasts from the unit's first span there to its last.
  int64_t cycles = 0;
};

/// Between two `cuts`, which rise, a unit gets one sum for each operation and each stall cause.
/// Layers get sums of their own, unless that makes more than `most_sums`. `spans` are as
/// spans_by_unit() gives.
std::vector<SpanSum> sum_spans(std::span<const Span> spans, std::span<const int64_t> cuts,
                               int64_t most_sums);

/// Each sum as a span of its length. Those of one interval lie side by side from its start.
std::vector<Span> side_by_side(std::span<const SpanSum> sums);

/// Evenly spaced cuts for which sum_spans() gives about `count` sums over so many `units`.
std::vector<int64_t> even_cuts(int64_t cycles, int64_t units, int64_t count);

/// About `count` changes at most, in time order: each tile's highest use in each of some intervals.
std::vector<SramUse> peak_sram_use(const Statistics& statistics, const Events& events,
                                   int64_t count);

}  // namespace tosim
