// Where a search gets the designs that it chooses among, without simulating any. A candidate has
// not been tried, is not sure to break a constraint, and even at its bounds is not beaten by a
// design on the front. A small space is screened whole. In a large one candidates are drawn at
// random or near good designs, and one that breaks a limit is walked back until it does not.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <unordered_set>
#include <vector>

#include "tools/explore/findings.h"
#include "tools/explore/pareto.h"

namespace tosim {

class CandidateSource {
 public:
  /// What it rules out is counted in `findings`.
  CandidateSource(const Sweep& sweep, std::span<const ModelDemand> demands, Findings& findings);

  /// Within a round no candidate is given twice.
  void begin_round(std::vector<Costs> front);
  void mark_tried(const Point& point) { tried_.insert(point); }

  /// Up to `count`, from all over the space.
  std::vector<Prospect> scattered(size_t count);
  /// Up to `count`, each of which differs from one of the parents in a few keys.
  std::vector<Prospect> near(std::span<const Point> parents, size_t count);
  /// The point that is most like the base config, walked within the limits.
  std::optional<Prospect> near_base();
  /// The last resort under very tight limits: a long walk from the design that has come nearest.
  std::optional<Prospect> near_nearest();
  bool is_listed() const { return listed_.has_value(); }

 private:
  bool has_given_all() const { return listed_ && listed_->size() <= given_.size(); }
  std::optional<Prospect> screen(const Point& point);
  bool is_beaten(const Prospect& prospect);
  void count_once(const Point& point, int64_t& count);
  /// Gives it if it is a candidate, after up to `moves` tries to bring it within the limits.
  std::optional<Prospect> admit(const Point& point, size_t moves);
  void move_one_axis(Point& point);

  const Sweep& sweep_;
  std::span<const ModelDemand> demands_;
  Findings& findings_;
  std::mt19937_64 random_;
  std::vector<size_t> moving_axes_;           // Those with more than one step.
  std::optional<std::vector<Point>> listed_;  // Of a small space, the candidates that are left.
  std::vector<Costs> front_;
  std::set<Point> tried_;
  std::set<Point> given_;
  std::unordered_set<size_t> counted_;  // Hashes of the points that were ruled out.
};

}  // namespace tosim
