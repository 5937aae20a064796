#include "tools/explore/pareto.h"

#include <algorithm>
#include <functional>

namespace tosim {
namespace {

struct Contender {
  Costs costs;
  bool* is_pareto = nullptr;
};

void mark_front(std::vector<Contender> contenders) {
  // In this order, whatever beats a contender comes before it.
  std::ranges::sort(contenders, {}, &Contender::costs);
  std::vector<const Costs*> front;
  for (const auto& [costs, is_pareto] : contenders) {
    const Costs& own = costs;
    *is_pareto = std::ranges::none_of(front, [&](const Costs* each) { return beats(*each, own); });
    if (*is_pareto && (front.empty() || *front.back() != costs)) front.push_back(&costs);
  }
}

}  // namespace

Costs costs_of(const Sweep& sweep, const Figures& figures) {
  Costs costs;
  costs.reserve(sweep.objectives.size());
  for (const Metric* metric : sweep.objectives) costs.push_back(metric->cost_of(figures));
  return costs;
}

bool beats(const Costs& winner, const Costs& loser) {
  return std::ranges::equal(winner, loser, std::less_equal()) && winner != loser;
}

void mark_fronts(const Sweep& sweep, std::span<Design> designs) {
  std::vector<Contender> overall;
  for (Design& design : designs) {
    if (design.standing == Standing::ok)
      overall.push_back({costs_of(sweep, mean_figures(sweep, design)), &design.is_pareto});
  }
  mark_front(std::move(overall));
  for (size_t model = 0; model < sweep.models.size(); ++model) {
    std::vector<Contender> own;
    for (Design& design : designs) {
      if (design.results.empty()) continue;
      ModelResult& result = design.results[model];
      if (result.standing == Standing::ok)
        own.push_back({costs_of(sweep, result.outcome->figures.value()), &result.is_pareto});
    }
    mark_front(std::move(own));
  }
}

const Metric& leading_objective(const Sweep& sweep) {
  const auto found = std::ranges::find_if_not(sweep.objectives, &Metric::is_area);
  return found != sweep.objectives.end() ? **found : *sweep.objectives[0];
}

}  // namespace tosim
