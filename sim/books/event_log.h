// Collects what happened when, for traces and reports. Traffic is summed over intervals, which
// double in length whenever the run outgrows them, so that a long run keeps a bounded number.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "model/stats/events.h"

namespace tosim {

class EventLog {
 public:
  explicit EventLog(int32_t tile_units) : signals_(tile_units) {}

  void add_span(const Span& span) { events_.spans.push_back(span); }
  void add_chain(const std::vector<ChainLink>& links) {
    events_.chain.insert(events_.chain.end(), links.begin(), links.end());
  }
  void add_sram_use(const SramUse& use) { events_.sram_use.push_back(use); }
  void add_queue_depth(const LevelChange& change) { events_.queue_depths.push_back(change); }
  void add_semaphore_count(const LevelChange& change) {
    events_.semaphore_counts.push_back(change);
  }
  TrafficSample& traffic_at(int64_t cycle);

  /// These follow a signal from the work before it to the wait that it ends.
  void retire_command(int32_t unit, int64_t index, int64_t start_cycle);
  void send_signal(int32_t unit, int64_t cycle);
  void receive_signal(int32_t unit);
  void add_wakeup(int32_t producer_unit, int32_t consumer_unit, int64_t cycle);

  /// The events of a run of so many cycles.
  Events take(int64_t cycles);

 private:
  struct UnitSignals {
    Wakeup last_work;
    std::deque<Wakeup> on_their_way;
    Wakeup last_received;
  };

  void double_the_intervals();

  Events events_;
  std::vector<UnitSignals> signals_;
};

}  // namespace tosim
