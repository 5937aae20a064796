#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/stats/events.h"
#include "model/stats/statistics.h"

namespace tosim {

/// How much a trace shows. At every level a unit's slices add up to its busy and stall cycles,
/// and those of the critical path to the simulated cycles.
enum class TraceDetail : uint8_t {
  automatic,  ///< The finest of the others that keeps the trace quick to open.
  commands,   ///< A slice for each command and stall, and an arrow for each wait that stalled.
  phases,     ///< The run in short intervals, with a slice for each unit's time in each state.
  layers,     ///< As phases, with one interval for each layer.
};

/// "auto", "commands", "phases", "layers"
std::vector<std::string> trace_detail_names();
/// An unknown name is Failure::bad_input.
TraceDetail trace_detail_named(std::string_view name);

/// The run in Perfetto's protobuf format. One nanosecond of the trace is one cycle.
std::string perfetto_trace(const Statistics& statistics, const Events& events,
                           TraceDetail detail = TraceDetail::automatic);

}  // namespace tosim
