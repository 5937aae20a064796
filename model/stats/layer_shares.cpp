#include "model/stats/layer_shares.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "model/isa/command.h"

namespace tosim {
namespace {

/// The start or the end of an activity. Edges sort by cycle, and then in the order of their
/// activities, so that an activity of no length still starts before it ends.
struct ActivityEdge {
  int64_t cycle = 0;
  uint32_t activity = 0;
  bool ends = false;

  auto operator<=>(const ActivityEdge&) const = default;
};

std::vector<ActivityEdge> sorted_edges(const std::vector<Activity>& activities) {
  std::vector<ActivityEdge> edges;
  edges.reserve(2 * activities.size());
  for (uint32_t index = 0; index < activities.size(); ++index) {
    edges.push_back({.cycle = activities[index].start_cycle, .activity = index, .ends = false});
    edges.push_back({.cycle = activities[index].end_cycle, .activity = index, .ends = true});
  }
  std::sort(edges.begin(), edges.end());
  return edges;
}

void add_to(double& sum, double amount, double factor) { sum += amount * factor; }

void add_to(ResourceCycles& sum, const ResourceCycles& amount, double factor) {
  for (int index = 0; index < kResourceCount; ++index)
    sum.cycles[index] += amount.cycles[index] * factor;
}

/// The units of one kind, over all tiles. An amount is of cycles, as one figure or by resource.
template <typename Amount>
struct UnitAccount {
  double working = 0;
  /// What a unit would have earned by working all along. An activity's share is this figure at its
  /// end less that at its start, so no step has to visit all the working units.
  Amount earned{};
};

template <typename Amount>
struct UnitAccounts {
  UnitAccount<Amount> arrays;
  UnitAccount<Amount> vector_units;
  UnitAccount<Amount> transfers;

  UnitAccount<Amount>& of(int32_t unit) {
    if (unit == kMacUnit) return arrays;
    return unit == kVectorUnit ? vector_units : transfers;
  }

  /// Credits cycles in which no activity starts or ends. Returns the part that nobody has earned.
  double credit(const Amount& cycles, int64_t tiles) {
    const bool vector_units_work = vector_units.working > 0;
    double rest = 1;
    if (arrays.working > 0) {
      const double parts =
          vector_units_work ? std::max(static_cast<double>(tiles), arrays.working) : arrays.working;
      add_to(arrays.earned, cycles, 1 / parts);
      rest -= arrays.working / parts;
    }
    UnitAccount<Amount>& next = vector_units_work ? vector_units : transfers;
    if (next.working <= 0) return rest;
    add_to(next.earned, cycles, rest / next.working);
    return 0;
  }
};

/// Counts the cycles up to each of some rising times.
struct CycleMeter {
  int64_t cycle = 0;

  double advance_to(int64_t end_cycle) {
    return static_cast<double>(end_cycle - std::exchange(cycle, end_cycle));
  }
};

/// Likewise, by what a chain waited for in them.
struct ChainMeter {
  std::span<const ChainLink> chain;  // Its links that have not ended.
  int64_t cycle = 0;

  ResourceCycles advance_to(int64_t end_cycle) {
    ResourceCycles passed;
    while (cycle < end_cycle) {
      const ChainLink& link = chain.front();
      const int64_t next_cycle = std::min(end_cycle, link.end_cycle);
      passed.cycles[static_cast<size_t>(link.resource)] += static_cast<double>(next_cycle - cycle);
      cycle = next_cycle;
      if (cycle == link.end_cycle) chain = chain.subspan(1);
    }
    return passed;
  }
};

}  // namespace

CriticalPath ResourceCycles::scaled_to(int64_t total) const {
  // The running total is rounded, so that the errors do not add up.
  CriticalPath path;
  const double whole = std::reduce(cycles.begin(), cycles.end());
  if (whole <= 0) return path;
  double sum = 0;
  int64_t given = 0;
  for (int index = 0; index < kResourceCount; ++index) {
    sum += cycles[index];
    const int64_t rounded_sum =
        std::clamp<int64_t>(std::llround(sum / whole * static_cast<double>(total)), given, total);
    path.cycles[index] = rounded_sum - given;
    given = rounded_sum;
  }
  return path;
}

void LayerShares::settle(int64_t cycle, std::span<const ChainLink> chain) {
  const std::vector<ActivityEdge> edges = sorted_edges(activities_);
  if (!edges.empty()) last_layer_ = activities_[edges.back().activity].layer;
  const auto share_out = [&]<typename Amount>(std::vector<Amount>& shares, auto meter) {
    UnitAccounts<Amount> accounts;
    for (const ActivityEdge& edge : edges) {
      const Activity& activity = activities_[edge.activity];
      Amount& share = shares[activity.layer];
      if (edge.cycle > meter.cycle) {
        const Amount cycles = meter.advance_to(edge.cycle);
        add_to(share, cycles, accounts.credit(cycles, tiles_));
      }
      UnitAccount<Amount>& account = accounts.of(activity.unit);
      add_to(share, account.earned, edge.ends ? 1 : -1);
      account.working += edge.ends ? -1 : 1;
    }
    add_to(shares[last_layer_], meter.advance_to(cycle), 1);
  };
  share_out(shares_, CycleMeter{.cycle = settled_cycle_});
  if (!chain.empty()) {
    waits_.resize(shares_.size());
    share_out(waits_, ChainMeter{.chain = chain, .cycle = settled_cycle_});
  }
  settled_cycle_ = cycle;
  activities_.clear();
}

std::vector<int64_t> LayerShares::cycles() const {
  // The running total is rounded, rather than each share, so that the errors do not add up.
  std::vector<int64_t> whole;
  double total = 0;
  int64_t given = 0;
  for (const double share : shares_) {
    total += share;
    const int64_t rounded_total = std::clamp<int64_t>(std::llround(total), given, settled_cycle_);
    whole.push_back(rounded_total - given);
    given = rounded_total;
  }
  whole.back() += settled_cycle_ - given;
  return whole;
}

}  // namespace tosim
