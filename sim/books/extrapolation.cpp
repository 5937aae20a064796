#include "sim/books/extrapolation.h"

#include <algorithm>
#include <cmath>

namespace tosim {
namespace {

/// From some figure of the simulated run to that of the whole.
struct Growth {
  int64_t before = 0;
  int64_t after = 0;

  int64_t of(int64_t value) const {
    if (before == 0) return value;
    return std::llround(static_cast<long double>(value) * after / before);
  }
};

void multiply(LayerStatistics& layer) {
  UnusedMacSlots& unused = layer.unused_mac_slots;
  for (int64_t* figure : {&layer.cycles, &layer.predicted_cycles, &layer.macs, &unused.shape,
                          &unused.data_type, &unused.fill, &unused.waiting})
    *figure *= layer.repeats;
  for (const EventCountField& field : event_count_fields())
    layer.counts.*field.member *= layer.repeats;
}

/// Rounds the running sum, so that the parts add up to the whole.
void grow_parts(const std::vector<int64_t*>& parts, int64_t whole) {
  Growth growth{.after = whole};
  for (const int64_t* part : parts) growth.before += *part;
  int64_t sum = 0;
  for (int64_t* part : parts) {
    const int64_t start = growth.of(sum);
    sum += *part;
    *part = growth.of(sum) - start;
  }
}

/// The count with which a unit's busy cycles grow.
int64_t work_of(UnitKind kind, const EventCounts& counts) {
  switch (kind) {
    case UnitKind::mac:
      return counts.array_cycles;
    case UnitKind::vector:
      return counts.vector_cycles;
    case UnitKind::dma:
      return counts.bursts;
    case UnitKind::command_processor:
      return counts.command_bytes;
    case UnitKind::dram:
      return counts.dram_bytes();
    case UnitKind::l2:
      return counts.l2_read_bytes + counts.l2_write_bytes;
    case UnitKind::flash:
      break;
  }
  return counts.flash_read_bytes;
}

void grow_unit(UnitStatistics& unit, const Growth& work, int64_t cycles) {
  unit.commands = work.of(unit.commands);
  unit.busy_cycles = work.of(unit.busy_cycles);
  std::vector<int64_t*> others = {&unit.idle_cycles};
  for (int64_t& stalled : unit.stall_cycles) others.push_back(&stalled);
  const bool was_always_busy =
      std::ranges::all_of(others, [](const int64_t* part) { return *part == 0; });
  if (was_always_busy) unit.busy_cycles = cycles;
  grow_parts(others, cycles - unit.busy_cycles);
}

/// A block whose data came early looks shorter than it is in the long run, since no unit can be
/// busy for longer than the run. The layers that repeat share what is missing.
void lengthen_repeats(Statistics& run, int64_t missing_cycles) {
  Growth growth;
  for (const LayerStatistics& layer : run.layers)
    growth.before += layer.repeats > 1 ? layer.cycles : 0;
  growth.after = missing_cycles;
  int64_t sum = 0;
  for (LayerStatistics& layer : run.layers) {
    if (layer.repeats == 1) continue;
    const int64_t start = growth.of(sum);
    sum += layer.cycles;
    const int64_t more_cycles = growth.of(sum) - start;
    layer.cycles += more_cycles;
    layer.unused_mac_slots.waiting += more_cycles * run.peak_macs_per_cycle;
    if (layer.cycles > 0)
      layer.mac_utilization *=
          1 - static_cast<double>(more_cycles) / static_cast<double>(layer.cycles);
  }
}

}  // namespace

bool extrapolate(Statistics& run) {
  if (std::ranges::all_of(run.layers,
                          [](const LayerStatistics& layer) { return layer.repeats == 1; }))
    return false;
  const EventCounts before = run.counts;
  EventCounts after;
  Growth cycles{.before = run.cycles};
  for (LayerStatistics& layer : run.layers) {
    multiply(layer);
    after += layer.counts;
    cycles.after += layer.cycles;
  }
  const auto growth_for = [&](UnitKind kind) {
    return Growth{.before = work_of(kind, before), .after = work_of(kind, after)};
  };
  for (const UnitStatistics& unit : run.units) {
    const int64_t missing_cycles = growth_for(unit.kind).of(unit.busy_cycles) - cycles.after;
    if (missing_cycles <= 0) continue;
    lengthen_repeats(run, missing_cycles);
    cycles.after += missing_cycles;
  }
  for (UnitStatistics& unit : run.units) grow_unit(unit, growth_for(unit.kind), cycles.after);
  for (const EventCountField& field : event_count_fields()) {
    std::vector<int64_t*> parts;
    for (UnitStatistics& unit : run.units) parts.push_back(&(unit.counts.*field.member));
    grow_parts(parts, after.*field.member);
  }

  for (int64_t* figure : {&run.commands, &run.fetch_bytes})
    *figure = growth_for(UnitKind::command_processor).of(*figure);
  DramBankStatistics& banks = run.dram_banks;
  for (int64_t* figure : {&banks.row_hits, &banks.row_misses, &banks.row_miss_cycles,
                          &banks.turnaround_cycles, &banks.refresh_cycles})
    *figure = growth_for(UnitKind::dram).of(*figure);
  const Growth links{.before = before.link_bytes, .after = after.link_bytes};
  for (int64_t* figure : {&run.interconnect.read_bytes, &run.interconnect.write_bytes})
    *figure = links.of(*figure);
  const Growth sums{.before = before.accumulator_bytes, .after = after.accumulator_bytes};
  for (int64_t* figure : {&run.accumulator.read_bytes, &run.accumulator.write_bytes})
    *figure = sums.of(*figure);
  run.first_inference_cycles = cycles.of(run.first_inference_cycles);
  run.extrapolated_cycles = cycles.after - cycles.before;
  run.cycles = cycles.after;
  return true;
}

}  // namespace tosim
