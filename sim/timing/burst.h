#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "model/isa/command.h"
#include "model/stats/statistics.h"
#include "sim/timing/agenda.h"
#include "sim/timing/recorder.h"

namespace tosim {

struct Burst;

/// Whoever issues bursts: a DMA channel or the command processor.
class Requester {
 public:
  virtual ~Requester() = default;
  /// All the burst's targets have it.
  virtual void land(Burst& burst) = 0;
};

/// Some bytes on their way: a burst, or a few equal ones that travel as one. Only the addresses
/// travel; a command's effect moves the values.
struct Burst {
  int32_t id = 0;
  int32_t unit = 0;  ///< Of the requester, as an index into Statistics::units.
  int32_t layer = 0;
  int32_t pending_targets = 0;
  Requester* requester = nullptr;
  EventCounts* counts = nullptr;  ///< Those of its command.
  int64_t ticket = 0;             ///< For the requester's own use.
  int64_t bytes = 0;
  Location source;
  std::span<const Location> targets;  ///< Empty for a fetch.
  int64_t target_offset = 0;          ///< From each of those.
  int64_t count = 1;
  int64_t source_stride = 0;  ///< From one of the bursts to the next.
  int64_t target_stride = 0;
};

/// What one part asks of another.
struct Hop {
  Burst* burst = nullptr;
  /// Towards the interconnect: the bytes have been read. From it: they are to be written.
  bool has_data = false;
  int32_t target = 0;  ///< From the interconnect: an index into Burst::targets.

  /// From the interconnect: where one of the bursts is read or written.
  int64_t address(int64_t number) const {
    if (!has_data) return burst->source.address + number * burst->source_stride;
    return burst->targets[target].address + burst->target_offset + number * burst->target_stride;
  }
};

class Receiver {
 public:
  virtual ~Receiver() = default;
  virtual void receive(Hop hop) = 0;
};

/// What all the parts of a running NPU share.
struct Context {
  const Config& config;
  Recorder& recorder;
  Agenda agenda;
  std::vector<std::unique_ptr<Burst>> bursts;  ///< By id.
  std::vector<Burst*> spare_bursts;

  Burst& new_burst() {
    if (spare_bursts.empty()) {
      return *bursts.emplace_back(
          std::make_unique<Burst>(Burst{static_cast<int32_t>(bursts.size())}));
    }
    Burst* const burst = spare_bursts.back();
    spare_bursts.pop_back();
    return *burst;
  }

  /// One more target has the burst.
  void deliver(Burst& burst) {
    if (--burst.pending_targets > 0) return;
    burst.requester->land(burst);
    spare_bursts.push_back(&burst);
  }
};

}  // namespace tosim
