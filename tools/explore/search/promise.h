// How much a candidate promises, for one of a search's aims: the gain that is expected of it, times
// its chance of meeting the constraints. An aim is the best value of one objective, or the widest
// gap in the front. A candidate's gain on the front is the least, over the front's designs, of its
// lead over that design in its best objective.
#pragma once

#include <optional>
#include <vector>

#include "tools/explore/search/surrogate.h"

namespace tosim {

/// An index of an objective, or nothing for the front.
using Aim = std::optional<size_t>;

class Promises {
 public:
  /// `front` has log costs. While it is empty, the only aim is to meet the constraints.
  Promises(const Surrogate& surrogate, std::vector<Costs> front);

  /// The candidates that promise most, the best first, without those that were chosen.
  std::vector<size_t> most_promising(Aim aim, size_t count);
  /// Takes it that the candidate will turn out as expected, so that the next choice differs.
  void choose(size_t candidate);

 private:
  struct Lead {
    double amount = 0;
    size_t objective = 0;
  };

  double log_promise(size_t candidate, Aim aim) const;
  Costs expected_costs(size_t candidate) const;
  void narrow_lead(size_t candidate, const Costs& rival);
  void take_new_candidates();

  const Surrogate& surrogate_;
  std::vector<Costs> front_;
  Costs best_;                   // In each objective.
  std::vector<Costs> expected_;  // For each candidate, as are the next two.
  std::vector<Lead> leads_;
  std::vector<bool> is_chosen_;
};

}  // namespace tosim
