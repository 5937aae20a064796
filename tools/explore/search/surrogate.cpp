#include "tools/explore/search/surrogate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "tools/explore/search/normal_tails.h"

namespace tosim {
namespace {

/// How far, as a logarithm, the worst of the models that it applies to is past a limit.
double margin_of(const Constraint& constraint, const Trial& trial, bool is_minimum) {
  double worst = -std::numeric_limits<double>::infinity();
  for (size_t model = 0; model < trial.by_model.size(); ++model) {
    if (!constraint.applies_to(model)) continue;
    const double figure = log_figure(constraint.metric->of(trial.by_model[model]));
    worst = std::max(worst, is_minimum ? log_figure(constraint.minimum) - figure
                                       : figure - log_figure(constraint.maximum));
  }
  return worst;
}

template <typename Value>
auto each_of(std::span<const Trial* const> trials, const Value& value) {
  std::vector<decltype(value(*trials[0]))> values;
  values.reserve(trials.size());
  for (const Trial* trial : trials) values.push_back(value(*trial));
  return values;
}

Features features_in(const Trial& trial) { return trial.features; }

}  // namespace

Costs log_costs_of(const Sweep& sweep, const Figures& figures) {
  Costs costs;
  for (const Metric* metric : sweep.objectives)
    costs.push_back(log_figure(metric->of(figures)) * (metric->more_is_better ? -1 : 1));
  return costs;
}

Trial Surrogate::trial_of(const Prospect& prospect, const Design& design) const {
  Trial trial{.point = design.point,
              .features = features_.features_of(prospect),
              .standing = design.standing};
  if (!design.has_figures()) return trial;
  trial.by_model = figures_by_model(design);
  const Figures mean = mean_figures(sweep_, trial.by_model);
  trial.costs = costs_of(sweep_, mean);
  trial.log_costs = log_costs_of(sweep_, mean);
  return trial;
}

void Surrogate::fit(std::span<const Trial* const> trials) {
  candidates_.clear();
  least_log_costs_.clear();
  failures_.clear();
  std::vector<const Trial*> measured(trials.begin(), trials.end());
  std::erase_if(measured, [](const Trial* trial) { return trial->by_model.empty(); });
  if (measured.size() < trials.size()) {
    const auto label = [](const Trial& trial) { return trial.by_model.empty() ? 1.0 : -1.0; };
    std::vector<double> labels = each_of(trials, label);
    // With refusals alone, only what is unlike them has a chance.
    if (measured.empty()) std::ranges::fill(labels, 0.0);
    refusals_.forecast = refusals_.process.fit(each_of(trials, features_in), labels);
    failures_.push_back(&*refusals_.forecast);
  }
  const std::vector<Features> examples = each_of(measured, features_in);
  if (!measured.empty()) fit_margins(measured, examples);
  forecasts_ = failures_;
  for (size_t objective = 0; objective < sweep_.objectives.size(); ++objective) {
    Learner& learner = objectives_[objective];
    learner.forecast.reset();
    if (measured.empty() || sweep_.objectives[objective]->is_area()) continue;
    const auto cost = [&](const Trial& trial) { return trial.log_costs[objective]; };
    learner.forecast = learner.process.fit(examples, each_of(measured, cost));
    forecasts_.push_back(&*learner.forecast);
  }
}

void Surrogate::fit_margins(std::span<const Trial* const> measured,
                            std::span<const Features> examples) {
  for (size_t index = 0; index < sweep_.constraints.size(); ++index) {
    const Constraint& constraint = sweep_.constraints[index];
    if (constraint.metric->is_area()) continue;
    for (const bool is_minimum : {true, false}) {
      const bool is_set = is_minimum ? constraint.minimum > 0 : std::isfinite(constraint.maximum);
      if (!is_set) continue;
      const auto margin = [&](const Trial& each) {
        return margin_of(constraint, each, is_minimum);
      };
      Learner& learner = (is_minimum ? minima_ : maxima_)[index];
      learner.forecast = learner.process.fit(examples, each_of(measured, margin));
      failures_.push_back(&*learner.forecast);
    }
  }
}

void Surrogate::add_candidates(std::vector<Prospect> prospects) {
  std::vector<Features> queries;
  for (Prospect& prospect : prospects) {
    queries.push_back(features_.features_of(prospect));
    least_log_costs_.push_back(log_costs_of(sweep_, prospect.best_possible));
    candidates_.push_back(std::move(prospect));
  }
  for (Forecast* forecast : forecasts_) forecast->add_queries(queries);
}

void Surrogate::expect_measurement(size_t candidate) {
  for (Forecast* forecast : forecasts_) forecast->expect_measurement(candidate);
}

Belief Surrogate::belief(size_t candidate, size_t objective) const {
  const double least = least_log_costs_[candidate][objective];
  const std::optional<Forecast>& forecast = objectives_.at(objective).forecast;
  if (!forecast) return {.mean = least};
  Belief belief = forecast->at(candidate);
  belief.mean = std::max(belief.mean, least);
  return belief;
}

double Surrogate::log_chance(size_t candidate) const {
  double sum = 0;
  for (const Forecast* failure : failures_) {
    const auto [mean, deviation] = failure->at(candidate);
    sum += log_chance_below(-mean / deviation);
  }
  return sum;
}

}  // namespace tosim
