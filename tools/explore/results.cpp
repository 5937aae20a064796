#include "tools/explore/results.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "model/base/text_table.h"

namespace tosim {
namespace {

/// A spreadsheet would take text that starts like a formula for one.
std::string csv_field(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text = fmt::format("'{}", text);
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), ' ');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

/// The columns that follow the varied keys: the status, the metrics, and `pareto` among them.
struct ResultColumns {
  std::vector<const Metric*> metrics;
  size_t metrics_before_pareto = 0;

  template <typename Cell>
  std::string line(TextRow fields, const std::string& status, std::string_view pareto,
                   const Cell& cell) const {
    fields.push_back(status);
    const auto pareto_column = static_cast<ptrdiff_t>(fields.size() + metrics_before_pareto);
    for (const Metric* metric : metrics) fields.push_back(cell(*metric));
    fields.emplace(fields.begin() + pareto_column, pareto);
    for (std::string& field : fields) field = csv_field(std::move(field));
    return fmt::format("{}\n", fmt::join(fields, ","));
  }

  std::string heading(TextRow fields) const {
    return line(std::move(fields), "status", "pareto",
                [](const Metric& metric) { return std::string(metric.name); });
  }
};

TextRow starting_with(const std::string& first, TextRow rest) {
  rest.insert(rest.begin(), first);
  return rest;
}

std::string_view flag_text(bool flag) { return flag ? "true" : "false"; }

std::string figure_text(std::optional<double> figure) { return figure ? exact_text(*figure) : ""; }

std::string result_line(const Sweep& sweep, const ResultColumns& columns, const Design& design,
                        size_t model) {
  const TextRow start = starting_with(sweep.models[model].name, values_at(sweep, design.point));
  if (design.results.empty()) {
    return columns.line(start, design.status, flag_text(false), [&](const Metric& metric) {
      return figure_text(known_figure(sweep, design, metric));
    });
  }
  const ModelResult& result = design.results[model];
  const std::optional<Figures>& figures = result.outcome->figures;
  return columns.line(start, result.status, flag_text(result.is_pareto), [&](const Metric& metric) {
    return figures && metric.is_in(*figures) ? exact_text(metric.of(*figures)) : "";
  });
}

}  // namespace

std::span<const Metric> shown_metrics(const Sweep& sweep, std::span<const Design> designs) {
  const auto has_tokens = [](const ModelResult& result) {
    return result.outcome->figures.value_or(Figures{}).tokens_per_second > 0;
  };
  const bool shows_tokens =
      std::ranges::any_of(sweep.objectives, &Metric::is_of_tokens) ||
      std::ranges::any_of(sweep.constraints, &Metric::is_of_tokens, &Constraint::metric) ||
      std::ranges::any_of(designs, [&](const Design& design) {
        return std::ranges::any_of(design.results, has_tokens);
      });
  if (shows_tokens) return metrics();
  return metrics().first(std::ranges::count(metrics(), false, &Metric::is_of_tokens));
}

std::string results_csv(const Sweep& sweep, std::span<const Design> designs) {
  // Every release has had cycles, energy and area before that column.
  ResultColumns columns{.metrics_before_pareto = 3};
  for (const Metric& metric : shown_metrics(sweep, designs)) columns.metrics.push_back(&metric);
  std::string text = columns.heading(starting_with("model", varied_keys(sweep)));
  for (size_t model = 0; model < sweep.models.size(); ++model) {
    for (const Design& design : designs) text += result_line(sweep, columns, design, model);
  }
  return text;
}

std::string designs_csv(const Sweep& sweep, std::span<const Design> designs) {
  ResultColumns columns;
  for (const char* name : {"cycles", "latency_ms", "energy_pj", "area_mm2"})
    columns.metrics.push_back(&metric_named(name));
  columns.metrics_before_pareto = columns.metrics.size();
  for (const Metric* objective : sweep.objectives) {
    if (std::ranges::count(columns.metrics, objective) == 0) columns.metrics.push_back(objective);
  }
  std::string text = columns.heading(varied_keys(sweep));
  for (const Design& design : designs) {
    text += columns.line(
        values_at(sweep, design.point), design.status, flag_text(design.is_pareto),
        [&](const Metric& metric) { return figure_text(known_figure(sweep, design, metric)); });
  }
  return text;
}

}  // namespace tosim
