#include "traces/run_report.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/stats/layer_groups.h"
#include "model/stats/statistics_json.h"
#include "traces/coarse_events.h"
#include "traces/html_page.h"
#include "traces/packed_numbers.h"
#include "traces/timeline_bars.h"
#include "traces/traffic_rates.h"

namespace tosim {
namespace {

using Json = nlohmann::json;

constexpr const char* kStyle =
#include "run_report_css.inc"
    ;
constexpr const char* kBody =
#include "run_report_html.inc"
    ;
constexpr const char* kScript =
#include "run_report_js.inc"
    ;

/// A span takes about 10 bytes, so the largest page opens quickly and can be sent by mail.
constexpr int64_t kMostSpans = 500'000;
/// Each of 256 tiles still gets a change for every few pixels.
constexpr int64_t kMostSramChanges = 60'000;
/// The page shows three digits of a rate.
constexpr double kRateStepsInByte = 1000;

/// The place in `states` of what a bar shows. A new state is appended.
int64_t state_number(const Span& span, std::vector<Span>& states) {
  auto state = std::ranges::find_if(states, [&](const Span& known) {
    return known.stall == span.stall && known.operation == span.operation;
  });
  if (state == states.end()) state = states.insert(state, span);
  return state - states.begin();
}

/// page/run/bars.js reads these columns.
Json encode_bars(const Statistics& statistics, const Events& events) {
  std::vector<int64_t> row_sizes(statistics.units.size() + 1);
  std::vector<Span> states;
  PackedNumbers gaps;
  PackedNumbers lengths;
  PackedNumbers summed_cycles;
  PackedNumbers state_numbers;
  PackedNumbers layers;
  PackedNumbers commands;
  PackedNumbers cause_units;
  PackedNumbers cause_commands;
  int64_t cycle = 0;
  for (const TimelineBar& bar : timeline_bars(statistics, events, kMostSpans)) {
    const Span& span = bar.span;
    ++row_sizes[span.unit];
    gaps.add(span.start_cycle - cycle);
    lengths.add(span.end_cycle - span.start_cycle);
    cycle = span.end_cycle;
    summed_cycles.add(bar.summed_cycles);
    state_numbers.add(state_number(span, states));
    layers.add_difference(span.layer);
    commands.add_difference(span.command);
    cause_units.add(bar.cause_unit);
    if (bar.cause_unit >= 0) cause_commands.add(bar.cause_command - span.command);
  }
  Json state_names = Json::array();
  for (const Span& state : states) {
    state_names.push_back(
        {{"operation", state.operation}, {"stall", state.stall ? name_of(*state.stall) : ""}});
  }
  return {{"row_sizes", row_sizes},
          {"states", state_names},
          {"gaps", gaps.text()},
          {"lengths", lengths.text()},
          {"summed_cycles", summed_cycles.text()},
          {"state_numbers", state_numbers.text()},
          {"layers", layers.text()},
          {"commands", commands.text()},
          {"cause_units", cause_units.text()},
          {"cause_commands", cause_commands.text()}};
}

Json encode_traffic(const Statistics& statistics, const Events& events) {
  Json levels = Json::object();
  for (TrafficRates& rates : traffic_rates(statistics, events)) {
    for (double& rate : rates.bytes_per_cycle)
      rate = std::floor(rate * kRateStepsInByte) / kRateStepsInByte;
    levels[std::string(rates.name)] = rates.bytes_per_cycle;
  }
  return levels;
}

Json encode_sram_use(const Statistics& statistics, const Events& events) {
  PackedNumbers tiles;
  PackedNumbers cycles;
  PackedNumbers bytes;
  for (const SramUse& use : peak_sram_use(statistics, events, kMostSramChanges)) {
    tiles.add_difference(use.tile);
    cycles.add_difference(use.cycle);
    bytes.add_difference(use.bytes);
  }
  return {{"tiles", tiles.text()},
          {"cycles", cycles.text()},
          {"bytes", bytes.text()},
          {"is_summarised", std::ssize(events.sram_use) > kMostSramChanges}};
}

/// How many commands each layer ran, whether the page has them or not. Waits do not count.
std::vector<int64_t> count_commands(const Statistics& statistics, const Events& events) {
  std::vector<int64_t> counts(statistics.layers.size());
  for (const Span& span : events.spans) {
    if (!span.stall && span.command >= 0) ++counts[span.layer];
  }
  return counts;
}

/// A unit's event counts are most of the statistics of many tiles, and the page has no use for
/// them.
Json encode_statistics(const Statistics& statistics) {
  Json run = Json::parse(statistics_to_json(statistics));
  for (Json& unit : run["units"]) {
    for (const EventCountField& field : event_count_fields()) unit.erase(field.name);
  }
  return run;
}

Json encode_groups(const Statistics& statistics) {
  Json groups = Json::array();
  for (const LayerGroup& group : group_layers(statistics))
    groups.push_back({{"name", group.name}, {"layers", group.layers}});
  return groups;
}

}  // namespace

std::string run_report(std::string_view model, const Statistics& statistics, const Events& events) {
  const Json data = {{"model", model},
                     {"statistics", encode_statistics(statistics)},
                     {"groups", encode_groups(statistics)},
                     {"layer_commands", count_commands(statistics, events)},
                     {"bars", encode_bars(statistics, events)},
                     {"sample_cycles", events.sample_cycles},
                     {"traffic", encode_traffic(statistics, events)},
                     {"sram_use", encode_sram_use(statistics, events)}};
  const std::string body = std::string("<style>") + kStyle + "</style>" + kBody;
  return html_page(body, data.dump(-1, ' ', false, Json::error_handler_t::replace), kScript);
}

}  // namespace tosim
