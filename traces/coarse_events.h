#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/stats/events.h"

namespace tosim {

/// The spans of each unit in turn, in time order.
std::vector<Span> spans_by_unit(const Events& events);

/// Fewer spans with the same total for each unit and state. Between two `cuts`, which rise, a unit
/// gets one span for each operation and each stall cause, side by side from where its first began.
/// Such a span has no command, and the layer that gave it most. `spans` are as spans_by_unit()
/// gives.
std::vector<Span> coarse_spans(std::span<const Span> spans, std::span<const int64_t> cuts);

/// Evenly spaced cuts for which coarse_spans() gives about `count` spans.
std::vector<int64_t> even_cuts(const Statistics& statistics, int64_t count);

/// About `count` changes at most, in time order: each tile's highest use in each of some intervals.
std::vector<SramUse> peak_sram_use(const Statistics& statistics, const Events& events,
                                   int64_t count);

}  // namespace tosim
