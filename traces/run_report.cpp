#include "traces/run_report.h"

#include <nlohmann/json.hpp>

#include <vector>

#include "model/stats/layer_groups.h"
#include "model/stats/statistics_json.h"
#include "traces/coarse_events.h"
#include "traces/html_page.h"

namespace tosim {
namespace {

using Json = nlohmann::json;

constexpr const char* kBody =
#include "run_report_html.inc"
    ;
constexpr const char* kScript =
#include "timeline_js.inc"

// That defines what this uses.
#include "run_report_js.inc"
    ;

/// Past these, a page gets slow.
constexpr int64_t kMostSpans = 30'000;
constexpr int64_t kMostSramChanges = 2'000;

Json timeline(const Statistics& statistics, const Events& events) {
  std::vector<Span> spans = spans_by_unit(events);
  if (std::ssize(spans) > kMostSpans)
    spans = coarse_spans(spans, even_cuts(statistics, kMostSpans));
  Json list = Json::array();
  for (const Span& span : spans)
    list.push_back({span.unit, span.start_cycle, span.end_cycle,
                    span.stall ? name_of(*span.stall) : "busy", span.layer});
  return list;
}

}  // namespace

std::string run_report(std::string_view model, const Statistics& statistics, const Events& events) {
  Json data = {{"model", model},
               {"statistics", Json::parse(statistics_to_json(statistics))},
               {"spans", timeline(statistics, events)},
               {"sample_cycles", events.sample_cycles},
               {"traffic", Json::array()},
               {"sram_use", Json::array()}};
  for (const LayerGroup& group : group_layers(statistics))
    data["groups"].push_back({{"name", group.name}, {"layers", group.layers}});
  for (const TrafficSample& sample : events.traffic)
    data["traffic"].push_back({sample.dram_read_bytes, sample.dram_write_bytes, sample.link_bytes,
                               sample.l2_bytes, sample.flash_bytes});
  for (const SramUse& use : peak_sram_use(statistics, events, kMostSramChanges))
    data["sram_use"].push_back({use.tile, use.cycle, use.bytes});
  return html_page(kBody, data.dump(-1, ' ', false, Json::error_handler_t::replace), kScript);
}

}  // namespace tosim
