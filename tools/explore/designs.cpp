#include "tools/explore/designs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "model/base/error.h"

namespace tosim {
namespace {

void add_breach(const Constraint& constraint, size_t model, const Figures& figures,
                std::vector<Breach>& breaches) {
  const double value = constraint.metric->of(figures);
  if (constraint.applies_to(model) && (value < constraint.minimum || value > constraint.maximum))
    breaches.push_back({.constraint = &constraint, .model = model, .value = value});
}

std::string limit_text(const Breach& breach) {
  return fmt::format("{} is {} {}", breach.constraint->metric->name,
                     breach.is_below() ? "below" : "above", breach.limit());
}

ModelResult judge_outcome(const Sweep& sweep, size_t model,
                          const std::shared_ptr<const Outcome>& outcome) {
  if (!outcome->figures)
    return {.outcome = outcome, .standing = Standing::refused, .status = outcome->status};
  std::vector<Breach> breaches;
  for (const Constraint& constraint : sweep.constraints)
    add_breach(constraint, model, *outcome->figures, breaches);
  if (breaches.empty()) return {.outcome = outcome, .standing = Standing::ok, .status = "ok"};
  std::vector<std::string> limits(breaches.size());
  std::ranges::transform(breaches, limits.begin(), limit_text);
  return {.outcome = outcome,
          .standing = Standing::constraint,
          .status = fmt::format("{}", fmt::join(limits, "; "))};
}

/// Each model's reason, or the one reason of them all.
std::string describe_refusals(const Sweep& sweep, std::span<const ModelResult> results) {
  const auto is_like_first = [&](const ModelResult& each) {
    return each.status == results[0].status;
  };
  if (std::ranges::all_of(results, is_like_first)) return results[0].status;
  std::vector<std::string> reasons;
  for (size_t model = 0; model < results.size(); ++model) {
    if (results[model].standing == Standing::refused)
      reasons.push_back(sweep.models[model].name + ": " + results[model].status);
  }
  return fmt::format("{}", fmt::join(reasons, "; "));
}

/// Equal values give that value, without the rounding of a logarithm.
double geometric_mean(const Sweep& sweep, std::span<const Figures> figures, const Metric& metric) {
  const double first = metric.of(figures[0]);
  if (std::ranges::all_of(figures, [&](const Figures& each) { return metric.of(each) == first; }))
    return first;
  double total_weight = 0;
  for (const SweepModel& model : sweep.models) total_weight += model.weight;
  double mean = 1;
  for (size_t model = 0; model < figures.size(); ++model)
    mean *= std::pow(metric.of(figures[model]), sweep.models[model].weight / total_weight);
  return mean;
}

}  // namespace

std::vector<Breach> find_breaches(const Sweep& sweep, std::span<const Figures> figures) {
  std::vector<Breach> breaches;
  for (const Constraint& constraint : sweep.constraints) {
    for (size_t model = 0; model < figures.size(); ++model)
      add_breach(constraint, model, figures[model], breaches);
  }
  return breaches;
}

std::string describe_breaches(const Sweep& sweep, std::span<const Breach> breaches) {
  std::vector<std::string> limits;
  std::map<std::string, std::vector<std::string_view>> models_by_limit;
  for (const Breach& breach : breaches) {
    const std::string limit = limit_text(breach);
    if (!models_by_limit.contains(limit)) limits.push_back(limit);
    models_by_limit[limit].push_back(sweep.models[breach.model].name);
  }
  for (std::string& limit : limits) {
    const std::vector<std::string_view>& models = models_by_limit[limit];
    if (models.size() < sweep.models.size())
      limit += fmt::format(" for {}", fmt::join(models, " and "));
  }
  return fmt::format("{}", fmt::join(limits, "; "));
}

double shortfall_of(std::span<const Breach> breaches) {
  constexpr double kTiny = 1e-30;  // Keeps a limit of 0 a finite distance away.
  double total = 0;
  double worst = 0;
  const Constraint* current = nullptr;
  for (const Breach& breach : breaches) {
    if (breach.constraint != current) {
      total += worst;
      worst = 0;
      current = breach.constraint;
    }
    worst = std::max(worst, std::abs(std::log((breach.value + kTiny) / (breach.limit() + kTiny))));
  }
  return total + worst;
}

std::optional<double> area_at(const Sweep& sweep, const Point& point) {
  const Config config = config_at(sweep, point);
  try {
    check_config(config);
  } catch (const Error&) {
    return std::nullopt;
  }
  return estimate_area(config).total_mm2();
}

Design judge_design(const Sweep& sweep, Point point,
                    std::span<const std::shared_ptr<const Outcome>> outcomes) {
  Design design{.point = std::move(point), .status = "ok"};
  for (size_t model = 0; model < outcomes.size(); ++model) {
    design.results.push_back(judge_outcome(sweep, model, outcomes[model]));
    design.standing = std::max(design.standing, design.results.back().standing);
  }
  if (design.standing == Standing::refused) {
    design.status = describe_refusals(sweep, design.results);
    design.area_mm2 = area_at(sweep, design.point);
    return design;
  }
  const std::vector<Figures> figures = figures_by_model(design);
  design.area_mm2 = figures[0].area_mm2;
  if (design.standing == Standing::constraint)
    design.status = describe_breaches(sweep, find_breaches(sweep, figures));
  return design;
}

std::vector<Figures> figures_by_model(const Design& design) {
  std::vector<Figures> figures;
  figures.reserve(design.results.size());
  for (const ModelResult& result : design.results)
    figures.push_back(result.outcome->figures.value());
  return figures;
}

Figures mean_figures(const Sweep& sweep, std::span<const Figures> figures) {
  Figures mean;
  for (const Metric& metric : metrics())
    mean.*metric.member = geometric_mean(sweep, figures, metric);
  return mean;
}

Figures mean_figures(const Sweep& sweep, const Design& design) {
  return mean_figures(sweep, figures_by_model(design));
}

std::optional<double> known_figure(const Sweep& sweep, const Design& design, const Metric& metric) {
  if (metric.is_area()) return design.area_mm2;
  if (!design.has_figures()) return std::nullopt;
  const double mean = geometric_mean(sweep, figures_by_model(design), metric);
  if (metric.is_of_tokens && mean == 0) return std::nullopt;
  return mean;
}

}  // namespace tosim
