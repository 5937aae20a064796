#include "sim/books/recorder.h"

#include <algorithm>

#include "model/config/processor_groups.h"
#include "model/isa/disassembly.h"

namespace tosim {
namespace {

UnitKind kind_of(Queue queue) {
  if (queue.unit == kMacUnit) return UnitKind::mac;
  if (queue.unit == kVectorUnit) return UnitKind::vector;
  return UnitKind::dma;
}

}  // namespace

Recorder::Recorder(const Program& program, const Config& config, Recording recording)
    : statistics_{.config = config, .sram_high_water_bytes = std::vector<int64_t>(config.tiles)},
      records_levels_(recording == Recording::waveforms),
      loads_(std::max<size_t>(1, program.layers.size())),
      shares_(std::ssize(loads_), config.tiles),
      buffers_(program, config,
               [this](int32_t tile, int64_t bytes) { note_live_bytes(tile, bytes); }) {
  statistics_.peak_activation_bytes = program.peak_activation_bytes;
  statistics_.decoder = program.decoder;
  statistics_.left_to_host = program.left_to_host;
  list_units();
  list_layers(program);
  passes_.resize(statistics_.layers.size());
  booked_cycles_.resize(statistics_.units.size());
  chain_ = ChainLog(std::ssize(statistics_.units));
  if (recording != Recording::nothing) log_.emplace(command_processor_number(config));
}

void Recorder::list_units() {
  std::vector<UnitStatistics>& units = statistics_.units;
  for (int32_t tile = 0; tile < statistics_.config.tiles; ++tile) {
    for (int32_t unit = 0; unit < units_per_tile(statistics_.config); ++unit) {
      const Queue queue{.tile = tile, .unit = unit};
      units.push_back({.name = to_text(queue), .kind = kind_of(queue), .tile = tile});
    }
  }
  units.push_back({.name = "command_processor", .kind = UnitKind::command_processor});
  units.push_back({.name = "dram", .kind = UnitKind::dram});
  const Config& config = statistics_.config;
  if (has_l2(config)) units.push_back({.name = "l2", .kind = UnitKind::l2});
  if (times_flash(config)) units.push_back({.name = "flash", .kind = UnitKind::flash});
  for (int64_t group = 0; group < group_processor_count(config); ++group) {
    units.push_back(
        {.name = fmt::format("command_processor{}", group), .kind = UnitKind::command_processor});
  }
}

void Recorder::list_layers(const Program& program) {
  for (const LayerRecord& layer : program.layers) {
    statistics_.layers.push_back({.name = layer.name,
                                  .operators = layer.operators,
                                  .tiling = layer.tiling,
                                  .placement = layer.placement,
                                  .predicted_cycles = layer.predicted_cycles,
                                  .repeats = layer.repeats});
  }
  if (program.layers.empty()) statistics_.layers.push_back({.name = "program"});
}

int64_t Recorder::book(int32_t unit, int64_t start_cycle, int64_t end_cycle) {
  ensure(start_cycle == booked_cycles_[unit] && end_cycle >= start_cycle,
         "a unit books each of its cycles once");
  booked_cycles_[unit] = end_cycle;
  return end_cycle - start_cycle;
}

void Recorder::add_span(const Span& span) {
  if (span.end_cycle == span.start_cycle) return;
  const int64_t cycles = book(span.unit, span.start_cycle, span.end_cycle);
  UnitStatistics& unit = statistics_.units[span.unit];
  if (span.stall) {
    unit.stall_cycles[static_cast<size_t>(*span.stall)] += cycles;
  } else {
    unit.busy_cycles += cycles;
  }
  if (log_) log_->add_span(span);
}

void Recorder::add_idle(int32_t unit, int64_t start_cycle, int64_t end_cycle) {
  statistics_.units[unit].idle_cycles += book(unit, start_cycle, end_cycle);
}

void Recorder::add_counts(const Account& account) {
  statistics_.units[account.unit].counts += account.counts;
  statistics_.layers[account.layer].counts += account.counts;
}

void Recorder::start_command(int64_t index, const Account& account, int64_t cycle) {
  ++statistics_.units[account.unit].commands;
  LayerStatistics& layer = statistics_.layers[account.layer];
  const bool is_first_of_layer = layer.end_cycle == 0;
  if (is_first_of_layer) {
    layer.start_cycle = cycle;
    layer.end_cycle = cycle + 1;
    passes_[account.layer].first_command = index;
  }
  LayerPasses& passes = passes_[account.layer];
  if (index == passes.first_command && statistics_.first_inference_cycles == 0) ++passes.count;
  command_cycle_ = cycle;
  buffers_.start_command(index);
}

void Recorder::retire_command(int64_t index, const Account& account, const Activity& activity,
                              int64_t cycle) {
  add_counts(account);
  statistics_.layers[account.layer].end_cycle = cycle;
  shares_.add(activity);
  command_cycle_ = cycle;
  buffers_.retire_command(index);
  if (log_) log_->retire_command(account.unit, index, activity.start_cycle);
}

void Recorder::pass_barrier(int64_t cycle) {
  const std::vector<ChainLink> chain =
      chain_.walk_back(command_processor_number(statistics_.config), cycle);
  shares_.settle(cycle, chain);
  if (log_) log_->add_chain(chain);
}

void Recorder::note_live_bytes(int32_t tile, int64_t bytes) {
  int64_t& high_water = statistics_.sram_high_water_bytes[tile];
  high_water = std::max(high_water, bytes);
  if (log_) log_->add_sram_use({.tile = tile, .cycle = command_cycle_, .bytes = bytes});
}

void Recorder::finish(int64_t cycles) {
  for (const int64_t booked : booked_cycles_)
    ensure(booked == cycles, "every unit has booked all the cycles of the run");
  statistics_.cycles = cycles;
  pass_barrier(cycles);
  add_totals(statistics_, shares_, loads_);
  // The compiler cannot know how often a loop or a branch runs, and predicts one pass.
  for (size_t number = 0; number < passes_.size(); ++number) {
    LayerStatistics& layer = statistics_.layers[number];
    layer.predicted_cycles *= std::max<int64_t>(passes_[number].count, layer.cycles > 0 ? 1 : 0);
  }
}

}  // namespace tosim
