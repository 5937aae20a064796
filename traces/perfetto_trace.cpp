#include "traces/perfetto_trace.h"

#include <algorithm>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "traces/coarse_events.h"
#include "traces/track_writer.h"
#include "traces/traffic_rates.h"

namespace tosim {
namespace {

using Track = TrackWriter::Track;
using Argument = TrackWriter::Argument;

/// About 15 MB of trace, which Perfetto opens in a few seconds.
constexpr int64_t kMostAutomaticSlices = 150'000;
constexpr int64_t kPhaseSlices = 50'000;
/// The chain is one track, and this gives it an interval for each pixel of a wide screen.
constexpr int64_t kChainPhaseSlices = 6'000;

/// Layers overlap, and slices on one track must not, so each takes the first lane that is free.
void write_layers(TrackWriter& writer, Track parent, const Statistics& statistics) {
  std::vector<const LayerStatistics*> layers;
  for (const LayerStatistics& layer : statistics.layers) {
    if (layer.end_cycle > layer.start_cycle) layers.push_back(&layer);
  }
  std::stable_sort(layers.begin(), layers.end(),
                   [](const auto* a, const auto* b) { return a->start_cycle < b->start_cycle; });
  struct Lane {
    Track track;
    int64_t free_from = 0;
  };
  std::vector<Lane> lanes;
  for (const LayerStatistics* layer : layers) {
    auto lane = std::find_if(lanes.begin(), lanes.end(),
                             [&](const Lane& it) { return it.free_from <= layer->start_cycle; });
    if (lane == lanes.end()) lane = lanes.insert(lane, {writer.add_track("layers", parent)});
    lane->free_from = layer->end_cycle;
    const Argument arguments[] = {{"cycles", layer->cycles},
                                  {"bound", name_of(layer->bound)},
                                  {"macs", layer->macs},
                                  {"mac_utilization", layer->mac_utilization},
                                  {"dram_bytes", layer->counts.dram_bytes()},
                                  {"tiling", layer->tiling}};
    writer.slice(lane->track, "layer", layer->name, layer->start_cycle, layer->end_cycle,
                 arguments);
  }
}

void write_traffic(TrackWriter& writer, Track parent, const Events& events,
                   const Statistics& statistics) {
  for (const TrafficRates& rates : traffic_rates(statistics, events)) {
    const std::string name = fmt::format("{} bandwidth", rates.name);
    const Track counter = writer.add_counter(name, "B/cycle", parent);
    int64_t start_cycle = 0;
    for (const double rate : rates.bytes_per_cycle) {
      writer.count(counter, start_cycle, rate);
      start_cycle += events.sample_cycles;
    }
    writer.count(counter, statistics.simulated_cycles(), 0);
  }
}

/// The tracks of the units, and of the tiles that hold them.
struct UnitTracks {
  std::vector<Track> units;
  std::vector<Track> tiles;
};

UnitTracks add_unit_tracks(TrackWriter& writer, Track parent, const Statistics& statistics) {
  UnitTracks tracks{std::vector<Track>(statistics.units.size())};
  for (const bool in_tile : {false, true}) {
    for (size_t index = 0; index < statistics.units.size(); ++index) {
      const UnitStatistics& unit = statistics.units[index];
      if (in_tile != (unit.tile >= 0)) continue;
      if (unit.tile == std::ssize(tracks.tiles)) {
        tracks.tiles.push_back(writer.add_track(fmt::format("tile{}", unit.tile), parent));
      }
      tracks.units[index] = writer.add_track(unit.name, in_tile ? tracks.tiles[unit.tile] : parent);
    }
  }
  return tracks;
}

void write_sram_use(TrackWriter& writer, const UnitTracks& tracks, const Statistics& statistics,
                    const Events& events, TraceDetail detail) {
  std::vector<Track> counters;
  for (size_t tile = 0; tile < tracks.tiles.size(); ++tile) {
    counters.push_back(
        writer.add_counter(fmt::format("tile{}.sram use", tile), "B", tracks.tiles[tile]));
  }
  const std::vector<SramUse> changes = detail == TraceDetail::commands
                                           ? events.sram_use
                                           : peak_sram_use(statistics, events, kPhaseSlices / 5);
  for (const SramUse& use : changes) {
    writer.count(counters[use.tile], use.cycle, static_cast<double>(use.bytes));
  }
}

/// `spans` are those of so many `units`, as spans_by_unit() gives them.
std::vector<Span> at_detail(TraceDetail detail, const Statistics& statistics,
                            std::vector<Span> spans, int64_t units, int64_t phase_slices) {
  if (detail == TraceDetail::commands) return spans;
  std::vector<int64_t> cuts;
  if (detail == TraceDetail::phases) {
    cuts = even_cuts(statistics.simulated_cycles(), units, phase_slices);
  } else {
    for (const LayerStatistics& layer : statistics.layers) cuts.push_back(layer.end_cycle);
    std::ranges::sort(cuts);
  }
  return side_by_side(sum_spans(spans, cuts, kMostAutomaticSlices));
}

std::vector<Argument> arguments_of(const Span& span, const Statistics& statistics) {
  std::vector<Argument> arguments;
  if (span.layer >= 0) arguments.push_back({"layer", statistics.layers[span.layer].name});
  if (span.command >= 0) arguments.push_back({"command", span.command});
  return arguments;
}

void write_chain(TrackWriter& writer, Track parent, const Statistics& statistics,
                 const Events& events, TraceDetail detail) {
  const Track track = writer.add_track("critical path", parent);
  const std::vector<Span> links =
      at_detail(detail, statistics, chain_as_spans(events, 0), 1, kChainPhaseSlices);
  for (size_t index = 0; index < links.size(); ++index) {
    const Span& link = links[index];
    std::vector<Argument> arguments = arguments_of(link, statistics);
    if (detail == TraceDetail::commands)
      arguments.push_back({"unit", statistics.units[events.chain[index].unit].name});
    writer.slice(track, "critical_path", link.operation, link.start_cycle, link.end_cycle,
                 arguments);
  }
}

void write_spans(TrackWriter& writer, const UnitTracks& tracks, const Statistics& statistics,
                 const Events& events, TraceDetail detail) {
  const int64_t units = std::ssize(statistics.units);
  for (const Span& span :
       at_detail(detail, statistics, spans_by_unit(events), units, kPhaseSlices)) {
    writer.slice(tracks.units[span.unit], span.stall ? "stall" : "busy",
                 span.stall ? name_of(*span.stall) : span.operation, span.start_cycle,
                 span.end_cycle, arguments_of(span, statistics));
  }
}

void write_arrows(TrackWriter& writer, const UnitTracks& tracks, const Events& events) {
  uint64_t flow = 0;
  for (const Wakeup& wakeup : events.wakeups) {
    writer.mark(tracks.units[wakeup.producer_unit], "sync", "signal", wakeup.signal_cycle, ++flow,
                TrackWriter::FlowEnd::start);
    writer.mark(tracks.units[wakeup.consumer_unit], "sync", "wait", wakeup.wake_cycle, flow,
                TrackWriter::FlowEnd::finish);
  }
}

}  // namespace

std::vector<std::string> trace_detail_names() { return {"auto", "commands", "phases", "layers"}; }

TraceDetail trace_detail_named(std::string_view name) {
  const std::vector<std::string> names = trace_detail_names();
  const auto found = std::find(names.begin(), names.end(), fold_name(name));
  if (found == names.end()) {
    fail(Failure::bad_input, "the trace detail is {}, but must be auto, commands, phases or layers",
         quote(name));
  }
  return static_cast<TraceDetail>(found - names.begin());
}

std::string perfetto_trace(const Statistics& statistics, const Events& events, TraceDetail detail) {
  if (detail == TraceDetail::automatic) {
    const int64_t slices =
        std::ssize(events.spans) + std::ssize(events.wakeups) + std::ssize(events.chain);
    detail = slices <= kMostAutomaticSlices ? TraceDetail::commands : TraceDetail::phases;
  }
  TrackWriter writer;
  const Track npu = writer.add_track("NPU (1 ns = 1 cycle)", TrackWriter::kRoot);
  write_chain(writer, npu, statistics, events, detail);
  write_layers(writer, npu, statistics);
  write_traffic(writer, npu, events, statistics);
  const UnitTracks tracks = add_unit_tracks(writer, npu, statistics);
  write_sram_use(writer, tracks, statistics, events, detail);
  write_spans(writer, tracks, statistics, events, detail);
  if (detail == TraceDetail::commands) write_arrows(writer, tracks, events);
  return writer.take();
}

}  // namespace tosim
