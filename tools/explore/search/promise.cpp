#include "tools/explore/search/promise.h"

#include <algorithm>
#include <limits>
#include <numbers>
#include <utility>

#include "tools/explore/search/normal_tails.h"

namespace tosim {
namespace {

/// An exact figure is given this much doubt, so that one formula serves all.
constexpr double kLeastDeviation = 1e-4;

}  // namespace

Promises::Promises(const Surrogate& surrogate, std::vector<Costs> front)
    : surrogate_(surrogate), front_(std::move(front)) {
  if (front_.empty()) return;
  best_ = front_[0];
  for (const Costs& costs : front_)
    std::ranges::transform(best_, costs, best_.begin(), std::ranges::min);
}

std::vector<size_t> Promises::most_promising(Aim aim, size_t count) {
  take_new_candidates();
  std::vector<std::pair<double, size_t>> ranks;
  for (size_t candidate = 0; candidate < leads_.size(); ++candidate) {
    if (!is_chosen_[candidate]) ranks.emplace_back(-log_promise(candidate, aim), candidate);
  }
  const auto end = ranks.begin() + static_cast<ptrdiff_t>(std::min(count, ranks.size()));
  std::partial_sort(ranks.begin(), end, ranks.end());
  std::vector<size_t> candidates;
  for (auto rank = ranks.begin(); rank != end; ++rank) candidates.push_back(rank->second);
  return candidates;
}

void Promises::choose(size_t candidate) {
  is_chosen_[candidate] = true;
  const bool is_likely_to_count = surrogate_.log_chance(candidate) > -std::numbers::ln2;
  if (front_.empty() || !is_likely_to_count) return;
  const Costs& costs = expected_[candidate];
  std::ranges::transform(best_, costs, best_.begin(), std::ranges::min);
  for (size_t other = 0; other < leads_.size(); ++other) narrow_lead(other, costs);
}

double Promises::log_promise(size_t candidate, Aim aim) const {
  const double log_chance = surrogate_.log_chance(candidate);
  if (front_.empty()) return log_chance;
  const size_t objective = aim.value_or(leads_[candidate].objective);
  const Belief belief = surrogate_.belief(candidate, objective);
  const double gain = aim ? best_[objective] - belief.mean : leads_[candidate].amount;
  return log_chance + log_expected_gain(gain, std::max(belief.deviation, kLeastDeviation));
}

Costs Promises::expected_costs(size_t candidate) const {
  Costs costs;
  for (size_t objective = 0; objective < best_.size(); ++objective)
    costs.push_back(surrogate_.belief(candidate, objective).mean);
  return costs;
}

void Promises::narrow_lead(size_t candidate, const Costs& rival) {
  Lead lead{.amount = -std::numeric_limits<double>::infinity()};
  for (size_t objective = 0; objective < rival.size(); ++objective) {
    const double amount = rival[objective] - expected_[candidate][objective];
    if (amount > lead.amount) lead = {.amount = amount, .objective = objective};
  }
  if (lead.amount < leads_[candidate].amount) leads_[candidate] = lead;
}

void Promises::take_new_candidates() {
  for (size_t candidate = leads_.size(); candidate < surrogate_.candidates().size(); ++candidate) {
    expected_.push_back(expected_costs(candidate));
    leads_.push_back({.amount = std::numeric_limits<double>::infinity()});
    is_chosen_.push_back(false);
    for (const Costs& rival : front_) narrow_lead(candidate, rival);
  }
}

}  // namespace tosim
