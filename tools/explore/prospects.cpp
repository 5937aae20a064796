#include "tools/explore/prospects.h"

#include <algorithm>
#include <cmath>

namespace tosim {

bool Prospect::breaks_area() const {
  return std::ranges::any_of(
      breaches, [](const Breach& breach) { return breach.constraint->metric->is_area(); });
}

std::optional<Prospect> prospect_at(const Sweep& sweep, std::span<const ModelDemand> demands,
                                    const Point& point) {
  const std::optional<double> area_mm2 = area_at(sweep, point);
  if (!area_mm2) return std::nullopt;
  const Config config = config_at(sweep, point);
  std::vector<Figures> bounds;
  double log_guess = 0;
  double total_weight = 0;
  for (size_t model = 0; model < demands.size(); ++model) {
    bounds.push_back(best_possible_figures(demands[model], config));
    bounds.back().area_mm2 = *area_mm2;
    log_guess += sweep.models[model].weight * std::log(guess_cycles(demands[model], config));
    total_weight += sweep.models[model].weight;
  }
  Prospect prospect{.point = point,
                    .best_possible = mean_figures(sweep, bounds),
                    .guessed_cycles = std::exp(log_guess / total_weight),
                    .breaches = find_breaches(sweep, bounds)};
  // A bound says nothing of a limit that forbids being too good.
  std::erase_if(prospect.breaches, [](const Breach& breach) {
    const Metric& metric = *breach.constraint->metric;
    return !metric.is_area() && breach.is_below() != metric.more_is_better;
  });
  return prospect;
}

Design ruled_out_design(const Sweep& sweep, const Prospect& prospect) {
  return {.point = prospect.point,
          .standing = Standing::ruled_out,
          .status = describe_breaches(sweep, prospect.breaches),
          .area_mm2 = prospect.best_possible.area_mm2};
}

}  // namespace tosim
