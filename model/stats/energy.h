#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/config/config.h"
#include "model/stats/statistics.h"

/// Estimates of energy, power and area from the config's technology table; see docs/energy.md.
namespace tosim {

/// The share of one component in an energy or an area.
struct Share {
  std::string_view name;
  double amount = 0;
};

/// In picojoules.
struct Energy {
  double mac_array = 0;
  double accumulator = 0;
  double vector = 0;
  double sram = 0;
  double interconnect = 0;
  double dram = 0;
  double leakage = 0;

  std::array<Share, 7> shares() const;
  double total_pj() const;
};

/// In square millimetres, over all tiles. The DRAM and its physical interface are left out.
struct Area {
  double mac_array = 0;
  double accumulator = 0;
  double vector = 0;
  double sram = 0;
  double interconnect = 0;  ///< Links, DMA channels and the DRAM's port.
  double control = 0;

  std::array<Share, 6> shares() const;
  double total_mm2() const;
};

Area estimate_area(const Config& config);

/// The energy of the events, and of the whole NPU's leakage during `cycles`. The layers' energies,
/// each with its own cycles, add up to the run's.
Energy estimate_energy(const Config& config, const EventCounts& counts, int64_t cycles);
Energy estimate_energy(const Statistics& statistics);

/// The average over the run, DRAM accesses included.
double estimate_watts(const Statistics& statistics);

/// A MAC counts as two operations.
double estimate_tops_per_watt(const Statistics& statistics);

}  // namespace tosim
