#include "traces/perfetto_trace.h"

#include <algorithm>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/config/memories.h"
#include "traces/coarse_events.h"
#include "traces/track_writer.h"

namespace tosim {
namespace {

using Track = TrackWriter::Track;
using Argument = TrackWriter::Argument;

/// About 15 MB of trace, which Perfetto opens in a few seconds.
constexpr int64_t kMostAutomaticSlices = 150'000;
constexpr int64_t kPhaseSlices = 50'000;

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

using Counter = std::pair<std::string_view, int64_t TrafficSample::*>;

std::vector<Counter> counters_of(const Config& config) {
  std::vector<Counter> counters = {{"dram.read", &TrafficSample::dram_read_bytes},
                                   {"dram.write", &TrafficSample::dram_write_bytes},
                                   {"interconnect", &TrafficSample::link_bytes},
                                   {"sram", &TrafficSample::sram_bytes}};
  if (has_l2(config)) counters.emplace_back("l2", &TrafficSample::l2_bytes);
  if (times_flash(config)) counters.emplace_back("flash", &TrafficSample::flash_bytes);
  if (config.interconnect.topology != Topology::crossbar)
    counters.emplace_back("hops", &TrafficSample::hop_bytes);
  if (config.dma.weight_compression)
    counters.emplace_back("decoders", &TrafficSample::decoded_bytes);
  return counters;
}

void write_traffic(TrackWriter& writer, Track parent, const Events& events,
                   const Statistics& statistics) {
  const int64_t cycles = statistics.simulated_cycles();
  for (const auto& [name, bytes] : counters_of(statistics.config)) {
    const Track counter = writer.add_counter(fmt::format("{} bandwidth", name), "B/cycle", parent);
    int64_t start = 0;
    for (const TrafficSample& sample : events.traffic) {
      const int64_t length = std::min(events.sample_cycles, cycles - start);
      if (length <= 0) break;
      writer.count(counter, start,
                   static_cast<double>(sample.*bytes) / static_cast<double>(length));
      start += length;
    }
    writer.count(counter, start, 0);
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

std::vector<Span> spans_at(TraceDetail detail, const Statistics& statistics, const Events& events) {
  std::vector<Span> spans = spans_by_unit(events);
  if (detail == TraceDetail::commands) return spans;
  if (detail == TraceDetail::phases)
    return coarse_spans(spans, even_cuts(statistics, kPhaseSlices));
  std::vector<int64_t> cuts;
  for (const LayerStatistics& layer : statistics.layers) cuts.push_back(layer.end_cycle);
  std::sort(cuts.begin(), cuts.end());
  return coarse_spans(spans, cuts);
}

void write_span(TrackWriter& writer, Track track, const Span& span, const Statistics& statistics) {
  Argument arguments[2];
  size_t count = 0;
  if (span.layer >= 0) arguments[count++] = {"layer", statistics.layers[span.layer].name};
  if (span.command >= 0) arguments[count++] = {"command", span.command};
  writer.slice(track, span.stall ? "stall" : "busy",
               span.stall ? name_of(*span.stall) : span.operation, span.start_cycle, span.end_cycle,
               {arguments, count});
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
    const int64_t slices = std::ssize(events.spans) + std::ssize(events.wakeups);
    detail = slices <= kMostAutomaticSlices ? TraceDetail::commands : TraceDetail::phases;
  }
  TrackWriter writer;
  const Track npu = writer.add_track("NPU (1 ns = 1 cycle)", TrackWriter::kRoot);
  write_layers(writer, npu, statistics);
  write_traffic(writer, npu, events, statistics);
  const UnitTracks tracks = add_unit_tracks(writer, npu, statistics);
  write_sram_use(writer, tracks, statistics, events, detail);
  for (const Span& span : spans_at(detail, statistics, events)) {
    write_span(writer, tracks.units[span.unit], span, statistics);
  }
  if (detail == TraceDetail::commands) write_arrows(writer, tracks, events);
  return writer.take();
}

}  // namespace tosim
