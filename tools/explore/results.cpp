#include "tools/explore/results.h"

#include <csv.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "model/base/text_table.h"
#include "model/config/config_file.h"
#include "traces/html_page.h"

namespace tosim {
namespace {

constexpr const char* kBody =
#include "sweep_report_html.inc"
    ;
constexpr const char* kScript =
#include "sweep_report_js.inc"
    ;

/// A spreadsheet would take text that starts like a formula for one.
std::string csv_field(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text = fmt::format("'{}", text);
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), ' ');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

TextRow row_start(const std::string& first, std::vector<std::string> rest) {
  rest.insert(rest.begin(), first);
  return rest;
}

bool has_figure(const Row& row, const Metric& metric) {
  return row.outcome.figures && metric.is_in(*row.outcome.figures);
}

/// Those of tokens come last, and only if some row has them.
std::span<const Metric> metrics_of(std::span<const Row> rows) {
  const auto is_shown = [&](const Metric& metric) {
    return !metric.is_of_tokens ||
           std::ranges::any_of(rows, [&](const Row& row) { return has_figure(row, metric); });
  };
  return metrics().first(std::ranges::count_if(metrics(), is_shown));
}

}  // namespace

std::string results_csv(const Sweep& sweep, std::span<const Row> rows) {
  constexpr int kBeforePareto = 3;  // The metrics that every release has had before that column.
  const std::span<const Metric> columns = metrics_of(rows);
  std::string text;
  const auto add_line = [&](TextRow fields, const std::string& status, const std::string& pareto,
                            const auto& cell) {
    fields.push_back(status);
    for (const Metric& metric : columns) {
      if (&metric == &metrics()[kBeforePareto]) fields.push_back(pareto);
      fields.push_back(cell(metric));
    }
    for (std::string& field : fields) field = csv_field(field);
    text += fmt::format("{}\n", fmt::join(fields, ","));
  };
  add_line(row_start("model", varied_keys(sweep)), "status", "pareto",
           [](const Metric& metric) { return std::string(metric.name); });
  for (const Row& row : rows) {
    add_line(row_start(sweep.models[row.model].name, values_at(sweep, *row.point)),
             row.outcome.status, row.is_pareto ? "true" : "false", [&](const Metric& metric) {
               return has_figure(row, metric) ? exact_text(metric.of(*row.outcome.figures)) : "";
             });
  }
  return text;
}

std::string sweep_report(const Sweep& sweep, std::span<const Row> rows) {
  using Json = nlohmann::json;
  Json data = {{"keys", varied_keys(sweep)},
               {"base", Json::parse(config_to_json(sweep.base))},
               {"defaults", Json::parse(config_to_json({}))}};
  for (const SweepModel& model : sweep.models) data["models"].push_back(model.name);
  for (const Metric& metric : metrics_of(rows))
    data["metrics"].push_back({{"name", metric.name}, {"title", metric.title}});
  for (const Metric* metric : sweep.objectives) data["objectives"].push_back(metric->name);
  for (const Row& row : rows) {
    Json entry = {{"model", row.model},
                  {"values", values_at(sweep, *row.point)},
                  {"status", row.outcome.status},
                  {"pareto", row.is_pareto}};
    for (const Metric& metric : metrics()) {
      if (has_figure(row, metric))
        entry[std::string(metric.name)] = metric.of(*row.outcome.figures);
    }
    data["rows"].push_back(std::move(entry));
  }
  return html_page(kBody, data.dump(-1, ' ', false, Json::error_handler_t::replace), kScript);
}

std::string describe_results(const Sweep& sweep, std::span<const Row> rows) {
  constexpr size_t kListed = 10;
  std::string text;
  std::map<std::string, int64_t> reasons;
  std::vector<std::vector<const Row*>> fronts(sweep.models.size());
  for (const Row& row : rows) {
    if (row.outcome.status != "ok" &&
        (reasons.size() < kListed || reasons.contains(row.outcome.status)))
      ++reasons[row.outcome.status];
    if (row.is_pareto) fronts[row.model].push_back(&row);
  }
  for (const auto& [reason, count] : reasons) text += fmt::format("{:6} x {}\n", count, reason);
  for (size_t model = 0; model < fronts.size(); ++model) {
    std::vector<const Row*>& front = fronts[model];
    if (front.empty()) continue;
    const Metric& first = *sweep.objectives[0];
    std::stable_sort(front.begin(), front.end(), [&](const Row* a, const Row* b) {
      return (first.of(*a->outcome.figures) - first.of(*b->outcome.figures)) *
                 (first.more_is_better ? -1 : 1) <
             0;
    });
    std::vector<TextRow> table = {varied_keys(sweep)};
    for (const Metric* metric : sweep.objectives) table[0].emplace_back(metric->name);
    for (const Row* row : std::span(front).first(std::min(kListed, front.size()))) {
      TextRow& line = table.emplace_back(values_at(sweep, *row->point));
      for (const Metric* metric : sweep.objectives) {
        const double value = metric->of(*row->outcome.figures);
        line.push_back(value >= 1000 ? with_commas(std::llround(value))
                                     : fmt::format("{:.3g}", value));
      }
    }
    text += fmt::format("\nPareto front of {}: {} of {} points\n{}", sweep.models[model].name,
                        table.size() - 1, front.size(), text_table(table, ">"));
  }
  return text;
}

}  // namespace tosim
