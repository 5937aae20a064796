#include "sim/timing/recorder.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "model/base/rounding.h"
#include "model/isa/disassembly.h"

namespace tosim {
namespace {

constexpr int64_t kMostSamples = 2048;

double ratio(int64_t part, int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

/// A layer that ran has at least a cycle, and enough for its MACs. What rounding or hiding behind
/// another layer took from it comes back from those that have more than that.
void even_out(const Statistics& statistics, std::vector<int64_t>& shares) {
  std::vector<int64_t> spare;
  for (const LayerStatistics& layer : statistics.layers) {
    const int64_t least = std::max<int64_t>(
        layer.end_cycle > 0 ? 1 : 0, ceil_div(layer.counts.macs(), statistics.peak_macs_per_cycle));
    spare.push_back(shares[spare.size()] - least);
  }
  for (size_t poor = 0, rich = 0; poor < spare.size(); ++poor) {
    while (spare[poor] < 0 && rich < spare.size()) {
      const int64_t moved = std::clamp<int64_t>(spare[rich], 0, -spare[poor]);
      for (std::vector<int64_t>* list : {&spare, &shares}) {
        (*list)[rich] -= moved;
        (*list)[poor] += moved;
      }
      if (spare[rich] <= 0) ++rich;
    }
  }
}

void finish_level(LevelStatistics& level, int64_t cycles, double peak) {
  level.bytes_per_cycle = ratio(level.read_bytes + level.write_bytes, cycles);
  level.peak_bytes_per_cycle = peak;
}

}  // namespace

Recorder::Recorder(const Program& program, const Config& config, bool records_events)
    : program_(program),
      records_events_(records_events),
      loads_(std::max<size_t>(1, program.layers.size())),
      shares_(std::ssize(loads_), config.tiles),
      is_live_(program.buffers.size()),
      live_bytes_(config.tiles) {
  statistics_.config = config;
  statistics_.sram_high_water_bytes.resize(config.tiles);
  for (int32_t tile = 0; tile < config.tiles; ++tile) {
    for (int32_t unit = 0; unit < kFirstDmaUnit + config.dma.channels; ++unit) {
      statistics_.units.push_back(
          {to_text(Queue{tile, unit}), static_cast<UnitKind>(std::min(unit, kFirstDmaUnit)), tile});
    }
  }
  statistics_.units.push_back({"command_processor", UnitKind::command_processor});
  statistics_.units.push_back({"dram", UnitKind::dram});
  for (const LayerRecord& layer : program.layers) {
    statistics_.layers.push_back(
        {layer.name, layer.operators, layer.tiling, layer.placement, layer.predicted_cycles});
  }
  if (program.layers.empty()) statistics_.layers.push_back({"program"});
  for (size_t buffer = 0; buffer < program.buffers.size(); ++buffer) {
    buffer_starts_.emplace_back(program.buffers[buffer].first_command, buffer);
    buffer_ends_.emplace_back(program.buffers[buffer].last_command, buffer);
  }
  std::sort(buffer_starts_.begin(), buffer_starts_.end());
  std::sort(buffer_ends_.begin(), buffer_ends_.end());
}

void Recorder::add_span(const Span& span) {
  const int64_t cycles = span.end_cycle - span.start_cycle;
  if (cycles <= 0) return;
  UnitStatistics& unit = statistics_.units[span.unit];
  (span.stall ? unit.stall_cycles[static_cast<size_t>(*span.stall)] : unit.busy_cycles) += cycles;
  if (records_events_) events_.spans.push_back(span);
}

void Recorder::add_wakeup(const Wakeup& wakeup) {
  if (records_events_) events_.wakeups.push_back(wakeup);
}

void Recorder::add_counts(int32_t unit, int32_t layer, const EventCounts& counts) {
  statistics_.units[unit].counts += counts;
  statistics_.layers[layer].counts += counts;
}

TrafficSample& Recorder::sample_at(int64_t cycle) {
  std::vector<TrafficSample>& samples = events_.traffic;
  for (; cycle >= kMostSamples * events_.sample_cycles; events_.sample_cycles *= 2) {
    samples.resize(kMostSamples);
    for (size_t index = 0; index < kMostSamples / 2; ++index) {
      const TrafficSample a = samples[2 * index];
      const TrafficSample b = samples[2 * index + 1];
      samples[index] = {a.dram_read_bytes + b.dram_read_bytes,
                        a.dram_write_bytes + b.dram_write_bytes, a.link_bytes + b.link_bytes,
                        a.sram_bytes + b.sram_bytes};
    }
    samples.resize(kMostSamples / 2);
  }
  const int64_t index = cycle / events_.sample_cycles;
  if (index >= std::ssize(samples)) samples.resize(index + 1);
  return samples[index];
}

void Recorder::mark_buffers(const Edges& edges, int64_t command, bool live, int64_t cycle) {
  for (auto edge = std::lower_bound(edges.begin(), edges.end(), std::pair(command, size_t{0}));
       edge != edges.end() && edge->first == command; ++edge) {
    if (is_live_[edge->second] == live) continue;
    is_live_[edge->second] = live;
    const BufferRecord& buffer = program_.buffers[edge->second];
    live_bytes_[buffer.tile] += live ? buffer.size_bytes : -buffer.size_bytes;
    // Buffers that share bytes in turn can seem to overlap, as each has one first and last command.
    const int64_t bytes = std::min(live_bytes_[buffer.tile], statistics_.config.sram.size_bytes);
    int64_t& highest = statistics_.sram_high_water_bytes[buffer.tile];
    highest = std::max(highest, bytes);
    if (records_events_) events_.sram_use.push_back({buffer.tile, cycle, bytes});
  }
}

void Recorder::start_command(int64_t index, int32_t layer, int64_t cycle) {
  LayerStatistics& entry = statistics_.layers[layer];
  if (entry.end_cycle == 0) {
    entry.start_cycle = cycle;
    entry.end_cycle = cycle + 1;
  }
  mark_buffers(buffer_starts_, index, true, cycle);
}

void Recorder::retire_command(int64_t index, const Activity& activity, int64_t cycle) {
  statistics_.layers[activity.layer].end_cycle = cycle;
  shares_.add(activity);
  mark_buffers(buffer_ends_, index, false, cycle);
}

void Recorder::finish_layer(LayerStatistics& layer, const LayerLoad& load) const {
  layer.macs = layer.counts.macs();
  const int64_t slots = layer.cycles * statistics_.peak_macs_per_cycle;
  layer.mac_utilization = std::min(1.0, ratio(layer.macs, slots));
  layer.arithmetic_intensity = ratio(layer.macs, layer.counts.dram_bytes());
  UnusedMacSlots& unused = layer.unused_mac_slots;
  unused.waiting =
      std::max<int64_t>(0, slots - layer.macs - unused.shape - unused.data_type - unused.fill);
  const int64_t tiles = load.tiles.empty() ? statistics_.config.tiles : std::ssize(load.tiles);
  const std::array busy = {ratio(load.mac_cycles, tiles), ratio(load.vector_cycles, tiles),
                           load.dram_cycles, ratio(load.link_cycles, tiles),
                           ratio(load.conflict_cycles, tiles)};
  const auto* const busiest = std::max_element(busy.begin(), busy.end());
  layer.bound = 2 * *busiest < static_cast<double>(layer.cycles)
                    ? Bound::latency
                    : static_cast<Bound>(busiest - busy.begin());
}

void Recorder::finish(int64_t cycles) {
  Statistics& totals = statistics_;
  const Config& config = totals.config;
  totals.cycles = cycles;
  if (totals.inferences == 1) totals.first_inference_cycles = cycles;
  totals.sustained_cycles =
      totals.inferences == 1 ? ratio(cycles, 1)
                             : ratio(cycles - totals.first_inference_cycles, totals.inferences - 1);
  for (UnitStatistics& unit : totals.units) {
    unit.idle_cycles = cycles - std::accumulate(unit.stall_cycles.begin(), unit.stall_cycles.end(),
                                                unit.busy_cycles);
    totals.counts += unit.counts;
  }
  totals.macs = totals.counts.macs();
  totals.peak_macs_per_cycle = config.tiles * config.mac_array.rows * config.mac_array.cols;
  totals.mac_utilization =
      ratio(totals.macs, totals.peak_macs_per_cycle) / std::max(1.0, ratio(cycles, 1));
  totals.dram = {totals.counts.dram_read_bytes, totals.counts.dram_write_bytes};
  totals.sram = {totals.counts.sram_read_bytes, totals.counts.sram_write_bytes};
  const int64_t port_bytes = config.accumulator.port_bytes > 0
                                 ? config.accumulator.port_bytes
                                 : accumulator_bytes(Type::int48) * config.mac_array.cols;
  finish_level(totals.dram, cycles, config.dram.bytes_per_cycle);
  finish_level(
      totals.sram, cycles,
      ratio(config.tiles * config.sram.banks * config.sram.ports * config.sram.bank_width_bytes,
            1));
  finish_level(totals.interconnect, cycles,
               ratio(2 * config.tiles * config.interconnect.link_bytes_per_cycle, 1));
  finish_level(totals.accumulator, cycles, ratio(2 * config.tiles * port_bytes, 1));
  shares_.settle(cycles);
  std::vector<int64_t> shares = shares_.cycles();
  even_out(totals, shares);
  for (size_t number = 0; number < shares.size(); ++number) {
    totals.layers[number].cycles = shares[number];
    finish_layer(totals.layers[number], loads_[number]);
  }
  if (records_events_) sample_at(std::max<int64_t>(0, cycles - 1));
}

}  // namespace tosim
