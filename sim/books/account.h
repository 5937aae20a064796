// Whom the books charge for what the hardware does. Every event is charged once, to one unit and to
// one layer, so that the units add up to the run, and so do the layers.
#pragma once

#include <cstdint>

#include "model/config/memories.h"
#include "model/config/processor_groups.h"
#include "model/isa/command.h"
#include "model/stats/statistics.h"

namespace tosim {

/// The events of one command, or of one fetch, until it is finished.
struct Account {
  int32_t unit = 0;  ///< An index into Statistics::units.
  int32_t layer = 0;
  EventCounts counts;
  int64_t memory_cycles = 0;  ///< That its chunks spent at a shared memory, latency included.
};

inline int32_t units_per_tile(const Config& config) {
  return kFirstDmaUnit + static_cast<int32_t>(config.dma.channels);
}

/// The shared memory that stands behind a space, which is the DRAM for a flash that is not timed.
inline Space timed_memory(const Config& config, Space space) {
  return space == kFlash && !times_flash(config) ? kDram : space;
}
inline Resource resource_of(Space memory) {
  if (memory == kL2) return Resource::l2;
  return memory == kFlash ? Resource::flash : Resource::dram;
}

/// These give indices into Statistics::units.
inline int32_t unit_number(const Config& config, Queue queue) {
  return queue.tile * units_per_tile(config) + queue.unit;
}
inline int32_t command_processor_number(const Config& config) {
  return static_cast<int32_t>(config.tiles) * units_per_tile(config);
}
/// Of a shared memory that the NPU has.
inline int32_t memory_number(const Config& config, Space space) {
  const int32_t dram_number = command_processor_number(config) + 1;
  if (space == kDram) return dram_number;
  return dram_number + (space == kFlash && has_l2(config) ? 2 : 1);
}
inline int32_t group_processor_number(const Config& config, int32_t group) {
  const int32_t further_memories = (has_l2(config) ? 1 : 0) + (times_flash(config) ? 1 : 0);
  return memory_number(config, kDram) + further_memories + 1 + group;
}
/// Of the processor that issues to a tile.
inline int32_t issuer_number(const Config& config, int32_t tile) {
  if (group_processor_count(config) == 0) return command_processor_number(config);
  return group_processor_number(config, processor_of(config, tile));
}

}  // namespace tosim
