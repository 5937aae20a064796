// Keeps the books of a run: its statistics and, if asked, its events. They never affect the timing.
//
// Every cycle of every unit is booked exactly once, by that unit, as busy, as idle, or as stalled
// for one cause. None is worked out as what the others leave over: a gap or an overlap is a bug,
// and ends the run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/isa/program.h"
#include "model/stats/layer_shares.h"
#include "sim/books/account.h"
#include "sim/books/chain_log.h"
#include "sim/books/event_log.h"
#include "sim/books/live_buffers.h"
#include "sim/books/totals.h"

namespace tosim {

/// How much is kept beside the statistics. Each includes those before it.
enum class Recording : uint8_t { nothing, events, waveforms };

class Recorder {
 public:
  /// The program must outlive it.
  Recorder(const Program& program, const Config& config, Recording recording);
  Recorder(Recorder&&) = delete;

  Statistics& statistics() { return statistics_; }
  LayerStatistics& layer(int32_t number) { return statistics_.layers[number]; }
  LayerLoad& load(int32_t layer) { return loads_[layer]; }
  bool records_events() const { return log_.has_value(); }

  /// Each starts where the unit's last one has ended. Either may be empty.
  void add_span(const Span& span);
  void add_idle(int32_t unit, int64_t start_cycle, int64_t end_cycle);

  void start_command(int64_t index, const Account& account, int64_t cycle);
  void retire_command(int64_t index, const Account& account, const Activity& activity,
                      int64_t cycle);
  /// Adds a finished account's events to its unit and its layer.
  void add_counts(const Account& account);
  /// No command is at work in this cycle.
  void pass_barrier(int64_t cycle);

  ChainLog& chain() { return chain_; }
  /// A shared memory serves from `start_cycle`, which is not before its last `end_cycle`.
  void add_service(Space memory, int64_t start_cycle, int64_t end_cycle) {
    services_[memory].cycles += end_cycle - start_cycle;
    services_[memory].end_cycle = end_cycle;
  }
  /// For how many of the cycles before `now` it has served.
  int64_t served_cycles(Space memory, int64_t now) const {
    return services_[memory].cycles - std::max<int64_t>(0, services_[memory].end_cycle - now);
  }

  /// These matter only to the events; see EventLog.
  void add_traffic(int64_t cycle, int64_t TrafficSample::*level, int64_t bytes) {
    if (log_) log_->traffic_at(cycle).*level += bytes;
  }
  void send_signal(int32_t unit, int64_t cycle) {
    if (log_) log_->send_signal(unit, cycle);
  }
  void receive_signal(int32_t unit) {
    if (log_) log_->receive_signal(unit);
  }
  void add_wakeup(int32_t producer_unit, int32_t consumer_unit, int64_t cycle) {
    if (log_) log_->add_wakeup(producer_unit, consumer_unit, cycle);
  }

  void note_queue_depth(const LevelChange& change) {
    if (records_levels_) log_->add_queue_depth(change);
  }
  void note_semaphore_count(const LevelChange& change) {
    if (records_levels_) log_->add_semaphore_count(change);
  }

  /// Works out the totals of a run that has ended, once every unit has booked its cycles.
  void finish(int64_t cycles);
  Events take_events() { return log_ ? log_->take(statistics_.cycles) : Events(); }

 private:
  struct Service {
    int64_t cycles = 0;
    int64_t end_cycle = 0;
  };

  /// How often a layer runs in the first inference, by the starts of its first command.
  struct LayerPasses {
    int64_t first_command = 0;
    int64_t count = 0;
  };

  void list_units();
  void list_layers(const Program& program);
  /// Returns how many cycles that is.
  int64_t book(int32_t unit, int64_t start_cycle, int64_t end_cycle);
  void note_live_bytes(int32_t tile, int64_t bytes);

  Statistics statistics_;
  std::optional<EventLog> log_;
  bool records_levels_;
  std::vector<int64_t> booked_cycles_;  // For each unit.
  std::vector<LayerLoad> loads_;
  std::vector<LayerPasses> passes_;
  LayerShares shares_;
  ChainLog chain_{0};
  ByMemory<Service> services_;
  LiveBuffers buffers_;
  int64_t command_cycle_ = 0;  // In which a command last started or retired.
};

}  // namespace tosim
