// Shares the cycles of one command on the critical path among the resources that it waited for.
//
// A computation waits for its unit, but for the SRAM while the banks hold it up.
//
// A transfer waits for latency while it is set up, and while its last burst makes the trip that it
// would make through an empty machine. In between, a memory that never rests sets the pace, and
// takes all the cycles. Otherwise the links take those in which the channel issued. In the others
// it waited for bursts to land, so they are shared as the time of its bursts' trips was.
#pragma once

#include <cstdint>

#include "model/stats/critical_path.h"

namespace tosim {

/// Where the chunks of a transfer spent their trips, in cycles summed over them all.
struct TripCycles {
  float latency = 0;  ///< That they would take in an empty machine of unlimited bandwidth.
  float memory = 0;   ///< In the queue of a shared memory, and being served.
  float sram = 0;     ///< Likewise, at their own tile's SRAM.
  float links = 0;    ///< The rest.
};

/// What a unit did from a command's start. The figures that only give proportions are floats, since
/// a run keeps millions of these.
struct ChainWork {
  int64_t command = -1;
  int64_t start_cycle = 0;
  int64_t release_cycle = 0;
  int64_t retire_cycle = 0;
  int32_t layer = -1;
  /// The unit of a computation; the shared memory of a transfer, or else the interconnect.
  Resource resource = Resource::latency;
  bool is_transfer = false;
  float conflict_cycles = 0;

  // Of a transfer.
  float setup_cycles = 0;
  float issuing_cycles = 0;
  float empty_trip_cycles = 0;
  /// For how long the memory served anyone, from the start until the release and the retiring.
  float served_until_release = 0;
  float served_until_retiring = 0;
  TripCycles trips;
};

/// Each adds up to the cycles since the work's start.
CriticalPath shares_until_release(const ChainWork& work);
CriticalPath shares_until_retiring(const ChainWork& work);

}  // namespace tosim
