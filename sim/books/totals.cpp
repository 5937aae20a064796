#include "sim/books/totals.h"

#include <algorithm>
#include <array>

#include "model/base/rounding.h"
#include "model/isa/compute_commands.h"
#include "sim/books/extrapolation.h"

namespace tosim {
namespace {

double ratio(int64_t part, int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

void add_run_totals(Statistics& run) {
  if (run.inferences == 1) {
    run.first_inference_cycles = run.cycles;
    run.sustained_cycles = static_cast<double>(run.cycles);
  } else {
    run.sustained_cycles = ratio(run.cycles - run.first_inference_cycles, run.inferences - 1);
  }
  run.counts = {};
  for (const UnitStatistics& unit : run.units) run.counts += unit.counts;
  run.macs = run.counts.macs();
  run.peak_macs_per_cycle =
      run.config.tiles * run.config.mac_array.rows * run.config.mac_array.cols;
  const double least_cycles = ratio(run.counts.mac_slots, run.peak_macs_per_cycle);
  run.mac_utilization = least_cycles / static_cast<double>(std::max<int64_t>(1, run.cycles));
}

void add_level_totals(Statistics& run) {
  const Config& config = run.config;
  run.dram.read_bytes = run.counts.dram_read_bytes;
  run.dram.write_bytes = run.counts.dram_write_bytes;
  run.sram.read_bytes = run.counts.sram_read_bytes;
  run.sram.write_bytes = run.counts.sram_write_bytes;
  run.l2.read_bytes = run.counts.l2_read_bytes;
  run.l2.write_bytes = run.counts.l2_write_bytes;
  run.flash.read_bytes = run.counts.flash_read_bytes;
  for (LevelStatistics* level :
       {&run.dram, &run.l2, &run.flash, &run.sram, &run.interconnect, &run.accumulator})
    level->bytes_per_cycle = ratio(level->read_bytes + level->write_bytes, run.cycles);

  constexpr int64_t kDirections = 2;  // Links and accumulators read and write at once.
  const auto over_all_tiles = [&](int64_t bytes) {
    return static_cast<double>(config.tiles * bytes);
  };
  const int64_t widest_row_bytes = accumulator_bytes(Type::int48) * config.mac_array.cols;
  const int64_t port_bytes =
      config.accumulator.port_bytes > 0 ? config.accumulator.port_bytes : widest_row_bytes;
  run.dram.peak_bytes_per_cycle = config.dram.bytes_per_cycle;
  run.l2.peak_bytes_per_cycle = has_l2(config) ? config.l2.bytes_per_cycle : 0;
  run.flash.peak_bytes_per_cycle = config.flash.bytes_per_cycle;
  run.sram.peak_bytes_per_cycle =
      over_all_tiles(config.sram.banks * config.sram.ports * config.sram.bank_width_bytes);
  run.interconnect.peak_bytes_per_cycle =
      over_all_tiles(kDirections * config.interconnect.link_bytes_per_cycle);
  run.accumulator.peak_bytes_per_cycle = over_all_tiles(kDirections * port_bytes);
}

/// A layer that ran has at least a cycle, and enough for its MACs. What rounding, or hiding behind
/// another layer, took from it comes back from the first layers that have more than that.
void give_each_layer_its_least(const Statistics& run, std::vector<int64_t>& cycles) {
  std::vector<int64_t> least;
  for (const LayerStatistics& layer : run.layers) {
    const bool has_run = layer.end_cycle > 0;
    const int64_t for_macs = ceil_div(layer.counts.mac_slots, run.peak_macs_per_cycle);
    least.push_back(std::max<int64_t>(has_run ? 1 : 0, for_macs));
  }
  size_t giver = 0;
  for (size_t taker = 0; taker < cycles.size(); ++taker) {
    while (cycles[taker] < least[taker] && giver < cycles.size()) {
      const int64_t spare = std::max<int64_t>(0, cycles[giver] - least[giver]);
      const int64_t moved = std::min(spare, least[taker] - cycles[taker]);
      cycles[giver] -= moved;
      cycles[taker] += moved;
      if (moved == spare) ++giver;
    }
  }
}

Bound bound_of(const LayerLoad& load, int64_t layer_cycles, int64_t all_tiles) {
  const int64_t tiles = load.tiles.empty() ? all_tiles : std::ssize(load.tiles);
  struct Resource {
    Bound bound;
    double busy_cycles;
  };
  const auto resources =
      std::to_array<Resource>({{Bound::mac, ratio(load.mac_cycles, tiles)},
                               {Bound::vector, ratio(load.vector_cycles, tiles)},
                               {Bound::dram, load.memory_cycles[kDram]},
                               {Bound::interconnect, ratio(load.link_cycles, tiles)},
                               {Bound::sram, ratio(load.conflict_cycles, tiles)},
                               {Bound::l2, load.memory_cycles[kL2]},
                               {Bound::flash, load.memory_cycles[kFlash]}});
  const Resource busiest = std::ranges::max(resources, {}, &Resource::busy_cycles);
  return 2 * busiest.busy_cycles < static_cast<double>(layer_cycles) ? Bound::latency
                                                                     : busiest.bound;
}

void add_layer_totals(LayerStatistics& layer, const LayerLoad& load, const Statistics& run) {
  const int64_t slots = layer.cycles * run.peak_macs_per_cycle;
  layer.macs = layer.counts.macs();
  layer.mac_utilization = std::min(1.0, ratio(layer.counts.mac_slots, slots));
  layer.arithmetic_intensity = ratio(layer.macs, layer.counts.dram_bytes());
  UnusedMacSlots& unused = layer.unused_mac_slots;
  const int64_t done_macs = layer.macs - layer.counts.skipped_macs;
  const int64_t explained_slots = done_macs + unused.shape + unused.data_type + unused.fill;
  unused.waiting = std::max<int64_t>(0, slots - explained_slots);
  layer.bound = bound_of(load, layer.cycles, run.config.tiles);
}

/// A layer that hid wholly behind others has only the cycles that it was given as its least.
void add_critical_paths(Statistics& run, const LayerShares& shares) {
  for (size_t number = 0; number < run.layers.size(); ++number) {
    LayerStatistics& layer = run.layers[number];
    CriticalPath& path = layer.critical_path;
    path = shares.waits(static_cast<int64_t>(number)).scaled_to(layer.cycles);
    path[layer.macs > 0 ? Resource::mac_array : Resource::latency] +=
        layer.cycles - path.total_cycles();
    for (const Resource resource : kResources) run.critical_path[resource] += path[resource];
  }
}

}  // namespace

void add_totals(Statistics& statistics, const LayerShares& shares,
                std::span<const LayerLoad> loads) {
  add_run_totals(statistics);
  add_level_totals(statistics);
  std::vector<int64_t> layer_cycles = shares.cycles();
  give_each_layer_its_least(statistics, layer_cycles);
  for (size_t number = 0; number < statistics.layers.size(); ++number) {
    LayerStatistics& layer = statistics.layers[number];
    layer.cycles = layer_cycles[number];
    add_layer_totals(layer, loads[number], statistics);
  }
  if (extrapolate(statistics)) {
    add_run_totals(statistics);
    add_level_totals(statistics);
  }
  add_critical_paths(statistics, shares);
}

}  // namespace tosim
