#include "tools/explore/describe_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "model/base/text_table.h"
#include "tools/explore/pareto.h"

namespace tosim {
namespace {

/// Of reasons, and of the designs on a front. The files have them all.
constexpr size_t kListed = 10;

std::string commonest_reasons(std::span<const Design> designs) {
  std::map<std::string_view, int64_t> counts;
  for (const Design& design : designs) {
    if (design.standing != Standing::ok) ++counts[design.status];
  }
  std::vector<std::pair<std::string_view, int64_t>> reasons(counts.begin(), counts.end());
  std::ranges::stable_sort(reasons, std::greater(), [](const auto& each) { return each.second; });
  reasons.resize(std::min(kListed, reasons.size()));
  std::string text;
  for (const auto& [reason, count] : reasons) text += fmt::format("{:6} x {}\n", count, reason);
  return text;
}

/// The best first.
std::vector<const Design*> sorted_front(const Sweep& sweep, std::span<const Design> designs) {
  std::vector<const Design*> front;
  for (const Design& design : designs) {
    if (design.is_pareto) front.push_back(&design);
  }
  std::ranges::stable_sort(front, {}, [&](const Design* design) {
    const Figures figures = mean_figures(sweep, *design);
    return std::pair(leading_objective(sweep).cost_of(figures), costs_of(sweep, figures));
  });
  return front;
}

std::string front_table(const Sweep& sweep, std::span<const Design* const> front) {
  std::vector<TextRow> table = {varied_keys(sweep)};
  for (const Metric* metric : sweep.objectives) table[0].emplace_back(metric->name);
  for (const Design* design : front.first(std::min(kListed, front.size()))) {
    TextRow& line = table.emplace_back(values_at(sweep, design->point));
    const Figures figures = mean_figures(sweep, *design);
    for (const Metric* metric : sweep.objectives) line.push_back(rounded_text(metric->of(figures)));
  }
  const std::string subject = sweep.models.size() == 1
                                  ? sweep.models[0].name
                                  : "all models, by their weighted geometric means";
  return fmt::format("\nPareto front of {}: {} of {} designs\n{}", subject, table.size() - 1,
                     front.size(), text_table(table, ">"));
}

std::string best_design(const Sweep& sweep, const Design& design) {
  std::vector<TextRow> table = {{"model", "cycles", "latency_ms", "power_mw", "bottleneck"}};
  for (size_t model = 0; model < sweep.models.size(); ++model) {
    const Outcome& outcome = *design.results[model].outcome;
    const Figures& figures = outcome.figures.value();
    table.push_back({sweep.models[model].name, rounded_text(figures.cycles),
                     rounded_text(figures.latency_ms), rounded_text(figures.power_mw),
                     std::string(name_of(outcome.critical_path.bottleneck()))});
  }
  return fmt::format("\nBest in {}, at {} mm2: {}\n{}", leading_objective(sweep).name,
                     rounded_text(design.area_mm2.value()), describe_point(sweep, design.point),
                     text_table(table, "<>>><"));
}

std::string breach_line(const Sweep& sweep, const Breach& breach, bool is_bound) {
  const Metric& metric = *breach.constraint->metric;
  const bool names_model = !metric.is_area() && sweep.models.size() > 1;
  const std::string subject = names_model ? " of " + sweep.models[breach.model].name : "";
  const bool is_exact = !is_bound || metric.is_area();
  // One digit more than elsewhere, since it may miss narrowly.
  const std::string value =
      breach.value < 1000 ? fmt::format("{:.4g}", breach.value) : rounded_text(breach.value);
  return fmt::format("  {}{} is {}{}, and must be at {} {}\n", metric.name, subject, value,
                     is_exact ? "" : " at the very best", breach.is_below() ? "least" : "most",
                     breach.limit());
}

/// The cause of too large an area may be a part that the sweep does not vary.
std::string largest_parts_line(const Config& config) {
  constexpr size_t kNamedParts = 3;
  auto parts = estimate_area(config).shares();
  std::ranges::stable_sort(parts, std::greater(), &Share::amount);
  std::vector<std::string> texts;
  for (const Share& part : std::span(parts).first(kNamedParts))
    texts.push_back(fmt::format("{} {}", part.name, rounded_text(part.amount)));
  return fmt::format("  Its largest parts, in mm2: {}\n", fmt::join(texts, ", "));
}

std::string nearest_design(const Sweep& sweep, const Findings& findings) {
  const Point* nearest = nullptr;
  std::vector<Breach> breaches;
  for (const Design& design : findings.designs) {
    if (!design.has_figures()) continue;
    std::vector<Breach> own = find_breaches(sweep, figures_by_model(design));
    if (nearest != nullptr && shortfall_of(own) >= shortfall_of(breaches)) continue;
    nearest = &design.point;
    breaches = std::move(own);
  }
  // Bounds flatter a design, so one that was simulated comes first.
  const bool is_bound = nearest == nullptr;
  if (is_bound) {
    if (!findings.nearest_ruled_out) return "\nNo design could be run; the reasons are above.\n";
    nearest = &findings.nearest_ruled_out->point;
    breaches = findings.nearest_ruled_out->breaches;
  }
  const bool has_seen_all = !sweep.search && !sweep.is_sampled();
  std::string text =
      fmt::format("\nNo design {}meets the constraints. The nearest is {}:\n",
                  has_seen_all ? "" : "that was found ", describe_point(sweep, *nearest));
  for (const Breach& breach : breaches) {
    const bool is_area = breach.constraint->metric->is_area();
    if (is_area && breach.model > 0) continue;  // It is the same for all.
    text += breach_line(sweep, breach, is_bound);
    if (is_area && !breach.is_below()) text += largest_parts_line(config_at(sweep, *nearest));
  }
  return text;
}

}  // namespace

std::string describe_findings(const Sweep& sweep, const Findings& findings) {
  std::string text;
  const auto [by_area, by_bound] = findings.ruled_out;
  if (by_area + by_bound > 0) {
    text += fmt::format("Ruled out without simulating: {} designs by area, {} by the roofline\n",
                        with_commas(by_area), with_commas(by_bound));
  }
  text += commonest_reasons(findings.designs);
  const std::vector<const Design*> front = sorted_front(sweep, findings.designs);
  if (front.empty()) return text + nearest_design(sweep, findings);
  return text + front_table(sweep, front) + best_design(sweep, *front[0]);
}

std::string describe_design(const Sweep& sweep, const Design& design) {
  std::vector<std::string> parts;
  if (design.has_figures()) {
    const Figures figures = mean_figures(sweep, design);
    for (const Metric* metric : sweep.objectives)
      parts.push_back(fmt::format("{} {}", metric->name, rounded_text(metric->of(figures))));
  }
  if (design.standing != Standing::ok) parts.push_back(design.status);
  return fmt::format("{}: {}", describe_point(sweep, design.point), fmt::join(parts, "; "));
}

}  // namespace tosim
