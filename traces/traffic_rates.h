// The bandwidth of each level of the memory system over time.
//
// The simulator books a burst's bytes in the cycle in which it starts, so a sample can hold more
// than the level could pass in that time. The excess moves on to the next samples, where it really
// passed. No rate then exceeds the peak, and the bytes still add up to the run's.
#pragma once

#include <string_view>
#include <vector>

#include "model/stats/events.h"
#include "model/stats/statistics.h"

namespace tosim {

struct TrafficRates {
  /// "dram.read", "dram.write", "interconnect", "sram", "l2", "flash", "hops" or "decoders".
  std::string_view name;
  std::vector<double> bytes_per_cycle;  ///< For each of Events::traffic that starts in the run.
};

/// Of the levels that the NPU has.
std::vector<TrafficRates> traffic_rates(const Statistics& statistics, const Events& events);

}  // namespace tosim
