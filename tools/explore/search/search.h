// Looks for the Pareto front with few simulations, by Bayesian optimisation in rounds. The first
// round has the design nearest the base config and scattered ones. Each later round fits the
// surrogate to the trials so far and takes the candidates that promise most: every second one for
// the leading objective, and the others for the gaps in the front and for the other objectives.
//
// A round depends only on the sweep, its seed and the results of the earlier rounds, and not on the
// budget. So a search that is run again, or with a larger budget, retraces its steps in the
// journal.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tools/explore/search/candidates.h"
#include "tools/explore/search/promise.h"

namespace tosim {

/// How many designs a round has, after so many trials.
int64_t round_points(const Sweep& sweep, int64_t trials);

class Search {
 public:
  /// What it rules out is counted in `findings`.
  Search(const Sweep& sweep, std::span<const ModelDemand> demands, Findings& findings);

  /// Empty if no candidate is left.
  std::vector<Point> next_round();
  /// Takes the designs of the last round, in any order.
  void learn(std::span<const Design> designs);

 private:
  std::vector<Prospect> first_round();
  std::vector<Prospect> promising_round();
  void gather_candidates(Promises& promises);
  Aim next_aim();
  std::vector<Costs> front_costs(Costs Trial::*member) const;
  /// Those that meet the constraints by the leading objective, and then the others by shortfall.
  std::vector<size_t> ranked_trials() const;
  std::vector<const Trial*> examples() const;

  const Sweep& sweep_;
  CandidateSource source_;
  Surrogate surrogate_;
  size_t leading_;                // Among the objectives,
  std::vector<size_t> trailing_;  // of which these are the others.
  std::vector<Prospect> round_;
  std::vector<Trial> trials_;
  std::vector<size_t> front_;  // Among the trials.
  size_t choices_ = 0;
};

}  // namespace tosim
