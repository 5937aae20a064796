// The books of a shared memory, whoever times it: when it is busy, and whom its bytes are charged
// to.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/books/recorder.h"
#include "sim/timing/transfer.h"

namespace tosim {

class MemoryBooks {
 public:
  MemoryBooks(const Config& config, Recorder& recorder, Space space)
      : recorder_(recorder),
        space_(space),
        busy_{.unit = memory_number(config, space), .operation = "transfer"} {}

  /// Intervals start in order, and may overlap.
  void add_busy(int64_t start_cycle, int64_t end_cycle) {
    if (start_cycle > busy_.end_cycle) book_until(start_cycle);
    if (end_cycle <= busy_.end_cycle) return;
    recorder_.add_service(space_, busy_.end_cycle, end_cycle);
    busy_.end_cycle = end_cycle;
  }

  /// One burst of a transfer, which moves in `cycle` and has the memory for so long.
  void add_burst(const Transfer& transfer, int64_t cycle, double busy_cycles) {
    const int64_t bytes = transfer.extent.burst_bytes;
    Account& account = *transfer.account;
    recorder_.load(account.layer).memory_cycles[space_] += busy_cycles;
    const Tally tally = tally_of(transfer.direction == Direction::write);
    account.counts.*tally.count += bytes;
    recorder_.add_traffic(cycle, tally.sample, bytes);
  }

  /// Books the latest stretch of work, and the idle cycles from its end until `cycle`.
  void book_until(int64_t cycle) {
    recorder_.add_span(busy_);
    recorder_.add_idle(busy_.unit, busy_.end_cycle, cycle);
    busy_.start_cycle = cycle;
    busy_.end_cycle = cycle;
  }

 private:
  struct Tally {
    int64_t EventCounts::*count;
    int64_t TrafficSample::*sample;
  };

  Tally tally_of(bool writes) const {
    if (space_ == kFlash) return {&EventCounts::flash_read_bytes, &TrafficSample::flash_bytes};
    if (space_ == kL2) {
      return {writes ? &EventCounts::l2_write_bytes : &EventCounts::l2_read_bytes,
              &TrafficSample::l2_bytes};
    }
    if (writes) return {&EventCounts::dram_write_bytes, &TrafficSample::dram_write_bytes};
    return {&EventCounts::dram_read_bytes, &TrafficSample::dram_read_bytes};
  }

  Recorder& recorder_;
  Space space_;
  Span busy_;
};

}  // namespace tosim
