#include "model/stats/statistics_json.h"

#include <nlohmann/json.hpp>

#include <array>
#include <span>

#include "model/base/error.h"
#include "model/base/files.h"
#include "model/config/config_file.h"
#include "model/config/config_keys.h"
#include "model/config/memories.h"
#include "model/stats/energy.h"
#include "model/stats/token_figures.h"

namespace tosim {
namespace {

using Json = nlohmann::ordered_json;

/// One list of each object's keys serves both directions.
template <typename Visit>
void visit_keys(Visit&& visit, EventCounts& counts) {
  for (const EventCountField& field : event_count_fields()) visit(field.name, counts.*field.member);
}

template <typename Visit>
void visit_keys(Visit&& visit, std::array<int64_t, kStallCount>& stalls) {
  for (int cause = 0; cause < kStallCount; ++cause)
    visit(name_of(static_cast<Stall>(cause)).data(), stalls[cause]);
}

template <typename Visit>
void visit_keys(Visit&& visit, UnitStatistics& unit) {
  visit("name", unit.name);
  visit("kind", unit.kind);
  visit("tile", unit.tile);
  visit("commands", unit.commands);
  visit("busy_cycles", unit.busy_cycles);
  visit("idle_cycles", unit.idle_cycles);
  visit("stall_cycles", unit.stall_cycles);
  visit_keys(visit, unit.counts);
}

template <typename Visit>
void visit_keys(Visit&& visit, UnusedMacSlots& slots) {
  visit("shape", slots.shape);
  visit("data_type", slots.data_type);
  visit("fill", slots.fill);
  visit("waiting", slots.waiting);
}

template <typename Visit>
void visit_keys(Visit&& visit, LayerStatistics& layer) {
  visit("name", layer.name);
  visit("operators", layer.operators);
  visit("repeats", layer.repeats);
  visit("cycles", layer.cycles);
  visit("predicted_cycles", layer.predicted_cycles);
  visit("start_cycle", layer.start_cycle);
  visit("end_cycle", layer.end_cycle);
  visit("macs", layer.macs);
  visit("mac_utilization", layer.mac_utilization);
  visit("arithmetic_intensity", layer.arithmetic_intensity);
  visit("bound", layer.bound);
  visit("tiling", layer.tiling);
  visit("placement", layer.placement);
  visit("unused_mac_slots", layer.unused_mac_slots);
  visit_keys(visit, layer.counts);
}

template <typename Visit>
void visit_keys(Visit&& visit, LevelStatistics& level) {
  visit("read_bytes", level.read_bytes);
  visit("write_bytes", level.write_bytes);
  visit("bytes_per_cycle", level.bytes_per_cycle);
  visit("peak_bytes_per_cycle", level.peak_bytes_per_cycle);
}

template <typename Visit>
void visit_keys(Visit&& visit, DramBankStatistics& banks) {
  visit("row_hits", banks.row_hits);
  visit("row_misses", banks.row_misses);
  visit("row_miss_cycles", banks.row_miss_cycles);
  visit("turnaround_cycles", banks.turnaround_cycles);
  visit("refresh_cycles", banks.refresh_cycles);
}

template <typename Visit>
void visit_keys(Visit&& visit, DecoderFacts& facts) {
  visit("batch", facts.batch);
  visit("tokens", facts.tokens);
  visit("context", facts.context);
  visit("layers", facts.layers);
  visit("parameters", facts.parameters);
  visit("kv_cache_bytes", facts.cache_bytes);
}

template <typename Visit>
void visit_keys(Visit&& visit, Statistics& run) {
  visit("cycles", run.cycles);
  visit("extrapolated_cycles", run.extrapolated_cycles);
  visit("inferences", run.inferences);
  visit("first_inference_cycles", run.first_inference_cycles);
  visit("sustained_cycles", run.sustained_cycles);
  visit("commands", run.commands);
  visit("macs", run.macs);
  visit("peak_macs_per_cycle", run.peak_macs_per_cycle);
  visit("mac_utilization", run.mac_utilization);
  visit("dram", run.dram);
  visit("l2", run.l2);
  visit("flash", run.flash);
  visit("interconnect", run.interconnect);
  visit("sram", run.sram);
  visit("accumulator", run.accumulator);
  visit("fetch_bytes", run.fetch_bytes);
  visit("peak_activation_bytes", run.peak_activation_bytes);
  visit("dram_banks", run.dram_banks);
  visit("sram_high_water_bytes", run.sram_high_water_bytes);
  visit("counts", run.counts);
  visit("units", run.units);
  visit("layers", run.layers);
}

template <typename Value>
constexpr bool kIsPlain = std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>;

template <typename Value>
Json encode(Value& value) {
  if constexpr (kIsPlain<Value>) {
    return value;
  } else if constexpr (std::is_enum_v<Value>) {
    return name_of(value);
  } else if constexpr (requires { value.emplace_back(); }) {
    Json list = Json::array();
    for (auto& element : value) list.push_back(encode(element));
    return list;
  } else {
    Json object = Json::object();
    visit_keys([&](const char* key, auto& member) { object[key] = encode(member); }, value);
    return object;
  }
}

template <typename Value>
void decode(const Json& json, Value& value) {
  if constexpr (kIsPlain<Value>) {
    json.get_to(value);
  } else if constexpr (std::is_enum_v<Value>) {
    constexpr int kLast = std::is_same_v<Value, Bound> ? static_cast<int>(Bound::flash)
                                                       : static_cast<int>(UnitKind::flash);
    for (int number = 0; number <= kLast; ++number) {
      if (name_of(static_cast<Value>(number)) == json.get<std::string>())
        value = static_cast<Value>(number);
    }
  } else if constexpr (requires { value.emplace_back(); }) {
    for (const Json& element : json) decode(element, value.emplace_back());
  } else {
    // An older file lacks the figures that came later, and they keep their defaults.
    const auto decode_member = [&](const char* key, auto& member) {
      const bool is_count =
          std::is_same_v<decltype(member), int64_t&> && !std::is_same_v<Value, Statistics>;
      const std::string_view name = key;
      const bool came_later = is_count || name == "l2" || name == "flash" ||
                              name == "peak_activation_bytes" || name == "extrapolated_cycles";
      if (!came_later || json.contains(key)) decode(json.at(key), member);
    };
    visit_keys(decode_member, value);
  }
}

/// A memory that the NPU lacks is left out.
void add_critical_path(Json& object, const CriticalPath& path, const Config& config) {
  Json& shares = object["critical_path"];
  for (const Resource resource : kResources) {
    if (resource == Resource::l2 && !has_l2(config)) continue;
    if (resource == Resource::flash && !times_flash(config)) continue;
    shares[std::string(name_of(resource))] = path[resource];
  }
  object["bottleneck"] = name_of(path.bottleneck());
}

CriticalPath critical_path_in(const Json& object) {
  const Json shares = object.value("critical_path", Json::object());
  CriticalPath path;
  for (const Resource resource : kResources)
    path[resource] = shares.value(name_of(resource), int64_t{0});
  return path;
}

Json breakdown(std::span<const Share> shares) {
  Json object = Json::object();
  for (const Share& share : shares) object[std::string(share.name)] = share.amount;
  return object;
}

}  // namespace

std::string statistics_to_json(const Statistics& statistics) {
  const Config& config = statistics.config;
  const Energy energy = estimate_energy(statistics);
  const Area area = estimate_area(config);
  Json json = {{"format_version", kStatisticsFormatVersion},
               {"config", Json::parse(config_to_json(in_cycles(config)))},
               {"milliseconds", statistics.milliseconds()},
               {"inferences_per_second", statistics.inferences_per_second()},
               {"energy_pj", energy.total_pj()},
               {"energy_breakdown_pj", breakdown(energy.shares())},
               {"power_watts", estimate_watts(statistics)},
               {"tops_per_watt", estimate_tops_per_watt(statistics)},
               {"area_mm2", area.total_mm2()},
               {"area_breakdown_mm2", breakdown(area.shares())}};
  Statistics copy =
      statistics;  // The lists of keys also serve decode(), so they take no constants.
  json["extrapolated"] = statistics.extrapolated_cycles > 0;
  json["left_to_host"] = statistics.left_to_host;
  if (copy.decoder) {
    const TokenFigures figures = token_figures(statistics);
    json["tokens_per_second"] = figures.tokens_per_second;
    json["time_to_first_token_ms"] = figures.time_to_first_token_ms;
    json["joules_per_token"] = figures.joules_per_token;
    json["kv_cache_bytes"] = copy.decoder->cache_bytes;
    json["language_model"] = encode(*copy.decoder);
  }
  add_critical_path(json, statistics.critical_path, config);
  json.update(encode(copy));
  for (size_t index = 0; index < copy.units.size(); ++index) {
    json["units"][index]["energy_pj"] =
        estimate_energy(config, copy.units[index].counts, /*cycles=*/0).total_pj();
  }
  for (size_t index = 0; index < copy.layers.size(); ++index) {
    add_critical_path(json["layers"][index], copy.layers[index].critical_path, config);
    json["layers"][index]["energy_pj"] =
        estimate_energy(config, copy.layers[index].counts, copy.layers[index].cycles).total_pj();
  }
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Statistics parse_statistics(std::string_view text, const std::string& origin) {
  try {
    const Json json = Json::parse(text);
    const int version = json.at("format_version");
    if (version > kStatisticsFormatVersion)
      fail(Failure::bad_input, "{} has format_version {}, and this tosim reads up to {}", origin,
           version, kStatisticsFormatVersion);
    Statistics statistics;
    decode(json, statistics);
    statistics.critical_path = critical_path_in(json);
    for (size_t index = 0; index < statistics.layers.size(); ++index)
      statistics.layers[index].critical_path = critical_path_in(json["layers"][index]);
    statistics.left_to_host = json.value("left_to_host", std::vector<std::string>());
    if (json.contains("language_model"))
      decode(json["language_model"], statistics.decoder.emplace());
    statistics.config = parse_config(json.at("config").dump(), origin);
    return statistics;
  } catch (const Json::exception& error) {
    // The library's message starts with a tag in brackets, which means nothing to a user.
    constexpr std::string_view kTagEnd = "] ";
    const std::string_view reason = error.what();
    fail(Failure::bad_input, "{} is not a statistics file, as `tosim run --stats` writes: {}",
         origin, reason.substr(reason.find(kTagEnd) + kTagEnd.size()));
  }
}

Statistics read_statistics(const std::string& path) {
  return parse_statistics(read_text_file(path), path);
}

}  // namespace tosim
