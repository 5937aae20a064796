// Works out the figures that exist only once a run has ended: sums over the units, rates, each
// layer's share of the cycles, and what bound it.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "model/config/memories.h"
#include "model/stats/layer_shares.h"
#include "model/stats/statistics.h"

namespace tosim {

/// For how long a layer's commands kept each kind of resource busy, over all tiles.
struct LayerLoad {
  int64_t mac_cycles = 0;
  int64_t vector_cycles = 0;
  int64_t link_cycles = 0;
  int64_t conflict_cycles = 0;
  ByMemory<double> memory_cycles;
  std::set<int32_t> tiles;  ///< Those that computed.
};

/// `statistics` has its cycles and what the units counted. `shares` has settled them all.
void add_totals(Statistics& statistics, const LayerShares& shares,
                std::span<const LayerLoad> loads);

}  // namespace tosim
