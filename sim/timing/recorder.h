#pragma once

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "model/isa/program.h"
#include "model/stats/events.h"
#include "model/stats/layer_shares.h"
#include "model/stats/statistics.h"

namespace tosim {

/// For how long a layer's commands kept each kind of resource busy, over all tiles.
struct LayerLoad {
  int64_t mac_cycles = 0;
  int64_t vector_cycles = 0;
  int64_t link_cycles = 0;
  int64_t conflict_cycles = 0;
  double dram_cycles = 0;
  std::set<int32_t> tiles;  ///< Those that computed.
};

/// Keeps the books of a run: its statistics and, if asked, its events.
class Recorder {
 public:
  Recorder(const Program& program, const Config& config, bool records_events);

  Statistics& statistics() { return statistics_; }
  LayerStatistics& layer(int32_t number) { return statistics_.layers[number]; }
  LayerLoad& load(int32_t layer) { return loads_[layer]; }

  /// A unit's spans come in time order.
  void add_span(const Span& span);
  void add_wakeup(const Wakeup& wakeup);
  /// The events that a command caused, once it has retired.
  void add_counts(int32_t unit, int32_t layer, const EventCounts& counts);
  void add_traffic(int64_t cycle, int64_t TrafficSample::*level, int64_t bytes) {
    if (records_events_) sample_at(cycle).*level += bytes;
  }

  void start_command(int64_t index, int32_t layer, int64_t cycle);
  void retire_command(int64_t index, const Activity& activity, int64_t cycle);
  /// No command is at work in this cycle.
  void pass_barrier(int64_t cycle) { shares_.settle(cycle); }

  /// Works out the totals of a run that has ended.
  void finish(int64_t cycles);
  Events take_events() { return std::move(events_); }

 private:
  using Edges = std::vector<std::pair<int64_t, size_t>>;  // A command and a buffer, sorted.

  TrafficSample& sample_at(int64_t cycle);
  void mark_buffers(const Edges& edges, int64_t command, bool live, int64_t cycle);
  void finish_layer(LayerStatistics& layer, const LayerLoad& load) const;

  const Program& program_;
  bool records_events_;
  Statistics statistics_;
  Events events_;
  std::vector<LayerLoad> loads_;
  LayerShares shares_;
  Edges buffer_starts_;
  Edges buffer_ends_;
  std::vector<bool> is_live_;
  std::vector<int64_t> live_bytes_;  // For each tile.
};

}  // namespace tosim
