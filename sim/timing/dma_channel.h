#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "sim/timing/divisor.h"
#include "sim/timing/unit.h"

namespace tosim {

/// Cuts copies, fills and indexed copies into bursts, and issues those.
class DmaChannel final : public Unit, private Requester {
 public:
  DmaChannel(Context& context, UnitHost& host, Queue queue, Receiver& interconnect);

 private:
  enum : int32_t { channel_free = first_own_reason };

  void start(Job& job) override;
  void resume(int32_t reason, int32_t detail) override;
  void land(Burst& burst) override;
  void describe(Job& job);
  void locate_run();
  int64_t chunk_size(int64_t bytes, bool touches_dram) const;
  void issue_burst();

  Receiver& interconnect_;
  Divisor burst_bytes_;
  Divisor link_bytes_;
  /// Each job's targets, which its bursts point to.
  std::deque<std::vector<Location>> targets_;

  CopyCommand copy_;  // Any command, as a copy.
  bool is_fill_ = false;
  std::vector<int64_t> table_offsets_;  // Of an indexed copy's rows.
  Dims run_;
  int64_t source_address_ = 0;
  int64_t target_offset_ = 0;
  int64_t done_bytes_ = 0;  // Of the run.
  int64_t left_bytes_ = 0;  // Of the command.
  size_t next_target_ = 0;  // Without multicast, each has a pass of its own.
  int64_t busy_cycles_ = 0;
  int64_t in_flight_ = 0;
  bool is_held_ = false;  // By the limit on bursts in flight.
};

}  // namespace tosim
