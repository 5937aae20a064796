#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/stats/statistics.h"

/// What happened when, for traces and reports. A `unit` is an index into Statistics::units, and a
/// `layer` one into Statistics::layers. Intervals are in cycles and leave out their end.
namespace tosim {

/// A unit is busy, or stalled for one cause. A unit's spans are disjoint, not empty, and in time
/// order; they add up to its busy and stall cycles, and it is idle between them. Within one
/// command, the stall cycles are gathered after the busy ones.
struct Span {
  int32_t unit = 0;
  int32_t layer = -1;    ///< Negative where the span belongs to no one command, as the DRAM's.
  int64_t command = -1;  ///< An index into the stream, or negative likewise.
  std::string_view operation;  ///< "load", "store", "copy", "mac", "chain", ...; static text.
  std::optional<Stall> stall;  ///< Empty while busy.
  int64_t start_cycle = 0;
  int64_t end_cycle = 0;
};

/// A signal that ended a stall at a wait.
struct Wakeup {
  int32_t producer_unit = 0;
  int32_t consumer_unit = 0;
  int64_t producer_command = -1;  ///< The last work before the signal; negative if there was none.
  int64_t producer_cycle = 0;     ///< When that work started: the start of its busy span.
  int64_t signal_cycle = 0;       ///< When it had retired.
  int64_t wake_cycle = 0;         ///< When the wait passed: the end of the consumer's stall span.
};

/// Bytes moved during one interval, over all tiles.
struct TrafficSample {
  int64_t dram_read_bytes = 0;
  int64_t dram_write_bytes = 0;
  int64_t link_bytes = 0;
  int64_t sram_bytes = 0;
  int64_t l2_bytes = 0;
  int64_t flash_bytes = 0;
  int64_t hop_bytes = 0;
  int64_t decoded_bytes = 0;
};

/// From `cycle` on, this much of a tile's SRAM holds live buffers.
struct SramUse {
  int32_t tile = 0;
  int64_t cycle = 0;
  int64_t bytes = 0;
};

/// From `cycle` on, a unit's queue holds so many commands, or its semaphore has this count.
struct LevelChange {
  int32_t unit = 0;
  int64_t cycle = 0;
  int64_t level = 0;
};

struct Events {
  std::vector<Span> spans;
  std::vector<Wakeup> wakeups;
  /// The critical path, in time order. Its links are not empty, and cover the run without a gap.
  std::vector<ChainLink> chain;
  /// Sample `i` starts at cycle `i * sample_cycles`. There are at most 2,048, and they cover the
  /// run.
  int64_t sample_cycles = 1;
  std::vector<TrafficSample> traffic;
  std::vector<SramUse> sram_use;  ///< In time order.
  /// Both are in time order, and are recorded only for waveforms.
  std::vector<LevelChange> queue_depths;
  std::vector<LevelChange> semaphore_counts;
};

}  // namespace tosim
