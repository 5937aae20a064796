// What a search believes of the designs that it has not simulated. A Gaussian process learns the
// logarithm of each objective, the margin of the worst model in each constraint, and whether a
// design is refused. The area needs none, since it is exact.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "tools/explore/pareto.h"
#include "tools/explore/search/features.h"

namespace tosim {

/// A design that was tried.
struct Trial {
  Point point;
  Features features;
  Standing standing = Standing::ok;
  std::vector<Figures> by_model;  ///< Empty if it was refused, as are the next two.
  Costs costs;
  Costs log_costs;
};

/// The logarithm of each objective, with the sign that makes less better.
Costs log_costs_of(const Sweep& sweep, const Figures& figures);

class Surrogate {
 public:
  explicit Surrogate(const Sweep& sweep) : sweep_(sweep), features_(sweep) {}

  Trial trial_of(const Prospect& prospect, const Design& design) const;

  /// Forgets the candidates. Some trial must have been made.
  void fit(std::span<const Trial* const> trials);
  void add_candidates(std::vector<Prospect> prospects);
  void expect_measurement(size_t candidate);

  std::span<const Prospect> candidates() const { return candidates_; }
  /// Of its log cost. It is never expected to be better than its bound.
  Belief belief(size_t candidate, size_t objective) const;
  /// The logarithm of the chance that it runs and meets every constraint.
  double log_chance(size_t candidate) const;

 private:
  /// A process, and what it says of this round's candidates if it had anything to learn from.
  struct Learner {
    GaussianProcess process;
    std::optional<Forecast> forecast;
  };

  void fit_margins(std::span<const Trial* const> measured, std::span<const Features> examples);

  const Sweep& sweep_;
  FeatureMap features_;
  std::map<size_t, Learner> objectives_;
  /// Each learns a figure that is above 0 where a design fails.
  std::map<size_t, Learner> minima_;  // By constraint.
  std::map<size_t, Learner> maxima_;
  Learner refusals_;
  std::vector<Forecast*> failures_;
  std::vector<Forecast*> forecasts_;
  std::vector<Prospect> candidates_;
  std::vector<Costs> least_log_costs_;  // For each candidate.
};

}  // namespace tosim
