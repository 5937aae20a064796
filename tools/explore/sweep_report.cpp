#include "tools/explore/sweep_report.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "model/config/config_file.h"
#include "model/config/value_text.h"
#include "tools/explore/results.h"
#include "traces/html_page.h"

namespace tosim {
namespace {

constexpr const char* kBody =
    "<style>"
#include "sweep_report_css.inc"
    "</style>"
#include "sweep_report_html.inc"
    ;
constexpr const char* kScript =
#include "sweep_report_js.inc"
    ;

using Json = nlohmann::json;

/// A grid may rule out nearly a million designs, of which the page could show only the area. It
/// lists this many, evenly spread, and counts them all.
constexpr int64_t kMostListedRuledOut = 2000;

/// One varied key, with the values that the listed designs have for it in ascending order.
struct KeyLevels {
  const ConfigKey* key = nullptr;
  size_t axis = 0;
  size_t position = 0;  ///< Among the keys of its axis.
  std::vector<double> values;

  double value_at(const Sweep& sweep, const Point& point) const {
    return sweep.axes[axis].steps[point[axis]][position];
  }
};

std::vector<const Design*> listed_designs(const Findings& findings) {
  const int64_t ruled_out =
      std::ranges::count(findings.designs, Standing::ruled_out, &Design::standing);
  const int64_t stride = 1 + std::max<int64_t>(0, ruled_out - 1) / kMostListedRuledOut;
  std::vector<const Design*> listed;
  int64_t seen = 0;
  for (const Design& design : findings.designs) {
    if (design.standing != Standing::ruled_out || seen++ % stride == 0) listed.push_back(&design);
  }
  return listed;
}

std::vector<KeyLevels> levels_of(const Sweep& sweep, std::span<const Design* const> designs) {
  std::vector<KeyLevels> all;
  for (size_t axis = 0; axis < sweep.axes.size(); ++axis) {
    for (size_t position = 0; position < sweep.axes[axis].keys.size(); ++position) {
      KeyLevels levels{.key = sweep.axes[axis].keys[position], .axis = axis, .position = position};
      std::set<double> values;
      for (const Design* design : designs) values.insert(levels.value_at(sweep, design->point));
      levels.values.assign(values.begin(), values.end());
      all.push_back(std::move(levels));
    }
  }
  return all;
}

std::string_view kind_of(Standing standing) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"ok", "constraint", "refused", "ruled_out"});
  return kNames[static_cast<size_t>(standing)];
}

Json names_of(std::span<const Share> shares) {
  Json names = Json::array();
  for (const Share& share : shares) names.push_back(share.name);
  return names;
}

Json run_json(const ModelResult& result) {
  const Outcome& outcome = *result.outcome;
  Json run = {{"kind", kind_of(result.standing)},
              {"status", result.status},
              {"pareto", result.is_pareto},
              {"figures", Json::object()},
              {"bottleneck", nullptr},
              {"critical_path", nullptr},
              {"energy", nullptr}};
  if (!outcome.figures) return run;
  for (const Metric& metric : metrics()) {
    if (metric.is_in(*outcome.figures))
      run["figures"][std::string(metric.name)] = metric.of(*outcome.figures);
  }
  run["energy"] = outcome.energy_parts_pj;
  if (outcome.critical_path.total_cycles() == 0) return run;
  run["bottleneck"] = name_of(outcome.critical_path.bottleneck());
  run["critical_path"] = outcome.critical_path.cycles;
  return run;
}

Json design_json(const Sweep& sweep, std::span<const KeyLevels> keys, const Design& design) {
  Json entry = {{"levels", Json::array()},   {"kind", kind_of(design.standing)},
                {"status", design.status},   {"pareto", design.is_pareto},
                {"figures", Json::object()}, {"area", nullptr}};
  for (const KeyLevels& levels : keys) {
    const auto level =
        std::ranges::lower_bound(levels.values, levels.value_at(sweep, design.point));
    entry["levels"].push_back(level - levels.values.begin());
  }
  for (const Metric& metric : metrics()) {
    if (const std::optional<double> figure = known_figure(sweep, design, metric))
      entry["figures"][std::string(metric.name)] = *figure;
  }
  if (design.area_mm2) {
    for (const Share& part : estimate_area(config_at(sweep, design.point)).shares())
      entry["area"].push_back(part.amount);
  }
  for (size_t model = 0; model < sweep.models.size(); ++model)
    entry["runs"].push_back(design.results.empty() ? Json() : run_json(design.results[model]));
  return entry;
}

Json constraint_json(const Constraint& constraint) {
  const auto limit = [](double value) { return std::isfinite(value) ? Json(value) : Json(); };
  return {{"metric", constraint.metric->name},
          {"min", limit(constraint.minimum)},
          {"max", limit(constraint.maximum)},
          {"model", constraint.model ? Json(*constraint.model) : Json()}};
}

/// What the sweep file asked.
Json question_json(const Sweep& sweep) {
  Json data = {{"keys", varied_keys(sweep)},
               {"base", Json::parse(config_to_json(sweep.base))},
               {"defaults", Json::parse(config_to_json({}))},
               {"constraints", Json::array()},
               {"method", sweep.is_sampled() ? "sample" : "grid"},
               {"space_points", sweep.space_points()}};
  if (sweep.search) data["method"] = "search";
  for (const auto& [name, source, weight] : sweep.models)
    data["models"].push_back({{"name", name}, {"source", source}, {"weight", weight}});
  for (const Metric* metric : sweep.objectives) data["objectives"].push_back(metric->name);
  for (const Constraint& constraint : sweep.constraints)
    data["constraints"].push_back(constraint_json(constraint));
  return data;
}

void add_levels(std::span<const KeyLevels> keys, Json& data) {
  using Kind = ConfigKey::Kind;
  data["levels"] = Json::array();
  data["numeric"] = Json::array();
  for (const KeyLevels& levels : keys) {
    Json texts = Json::array();
    for (const double value : levels.values) texts.push_back(value_text(*levels.key, value));
    data["levels"].push_back(std::move(texts));
    const Kind kind = levels.key->kind;
    data["numeric"].push_back(kind == Kind::count || kind == Kind::size || kind == Kind::real);
  }
}

}  // namespace

std::string sweep_report(const Sweep& sweep, const Findings& findings) {
  const std::vector<const Design*> designs = listed_designs(findings);
  const std::vector<KeyLevels> keys = levels_of(sweep, designs);
  Json data = question_json(sweep);
  add_levels(keys, data);
  for (const Metric& metric : shown_metrics(sweep, findings.designs)) {
    data["metrics"].push_back({{"name", metric.name},
                               {"title", metric.title},
                               {"more_is_better", metric.more_is_better}});
  }
  data["ruled_out"] = {{"area", findings.ruled_out.by_area},
                       {"bound", findings.ruled_out.by_bound}};
  for (int resource = 0; resource < kResourceCount; ++resource)
    data["resources"].push_back(name_of(static_cast<Resource>(resource)));
  data["energy_parts"] = names_of(Energy().shares());
  data["area_parts"] = names_of(Area().shares());
  data["designs"] = Json::array();
  for (const Design* design : designs) data["designs"].push_back(design_json(sweep, keys, *design));
  return html_page(kBody, data.dump(-1, ' ', false, Json::error_handler_t::replace), kScript);
}

}  // namespace tosim
