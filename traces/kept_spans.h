// Chooses the spans that a page of limited size shows one by one.
//
// The run is cut into short slots, and a slot is kept with all that every unit did in it, so that a
// command is seen beside those that it waited for. The costliest layer's slots come first. So that
// it leaves room for others, each of the next layers gets one slot before any layer gets a second.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/stats/events.h"
#include "model/stats/statistics.h"

namespace tosim {

/// Whether each span is kept. `spans` are as spans_by_unit() gives. A command's busy span and its
/// stalls are kept together, and the first slot is kept even if it has more than `most_spans`.
std::vector<bool> choose_spans(const Statistics& statistics, std::span<const Span> spans,
                               int64_t most_spans);

}  // namespace tosim
