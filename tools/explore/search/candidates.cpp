#include "tools/explore/search/candidates.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string_view>
#include <utility>

namespace tosim {
namespace {

/// Screening so many takes a fraction of a second.
constexpr double kMostListedPoints = 20'000;
/// Past this, designs that are ruled out are no longer told apart, and so no longer counted.
constexpr size_t kMostCountedPoints = 1'000'000;

/// For each axis. A random point may lie far outside a tight limit, and a neighbour just outside.
constexpr size_t kMovesFromAfar = 12;
constexpr size_t kMovesFromNearby = 1;
constexpr size_t kMovesOfLastResort = 1000;
/// A draw may fail, so there are up to this many for each candidate that is wanted.
constexpr size_t kDrawsPerCandidate = 2;
constexpr size_t kMostMovedAxes = 3;

double shortfall_or_worst(const std::optional<Prospect>& prospect) {
  return prospect ? shortfall_of(prospect->breaches) : std::numeric_limits<double>::infinity();
}

bool is_within_limits(const std::optional<Prospect>& prospect) {
  return prospect && prospect->breaches.empty();
}

}  // namespace

CandidateSource::CandidateSource(const Sweep& sweep, std::span<const ModelDemand> demands,
                                 Findings& findings)
    : sweep_(sweep), demands_(demands), findings_(findings), random_(sweep.seed) {
  for (size_t axis = 0; axis < sweep.axes.size(); ++axis) {
    if (sweep.axes[axis].steps.size() > 1) moving_axes_.push_back(axis);
  }
  if (sweep.space_points() > kMostListedPoints) return;
  listed_.emplace();
  PointStream points(sweep);
  while (const std::optional<Point> point = points.next()) {
    if (is_within_limits(screen(*point))) listed_->push_back(*point);
  }
}

void CandidateSource::begin_round(std::vector<Costs> front) {
  front_ = std::move(front);
  given_.clear();
  if (listed_) std::erase_if(*listed_, [&](const Point& point) { return tried_.contains(point); });
}

std::vector<Prospect> CandidateSource::scattered(size_t count) {
  std::vector<Prospect> found;
  if (!listed_) {
    for (size_t draw = 0; draw < kDrawsPerCandidate * count && found.size() < count; ++draw) {
      if (auto prospect = admit(random_point(sweep_, random_), kMovesFromAfar))
        found.push_back(std::move(*prospect));
    }
    return found;
  }
  // Shuffles as far as it draws, and drops for good what the front beats.
  std::vector<Point>& listed = *listed_;
  for (size_t next = 0; next < listed.size() && found.size() < count;) {
    std::swap(listed[next], listed[next + random_() % (listed.size() - next)]);
    if (auto prospect = admit(listed[next], 0)) found.push_back(std::move(*prospect));
    if (!given_.contains(listed[next])) {
      std::swap(listed[next], listed.back());
      listed.pop_back();
      continue;
    }
    ++next;
  }
  return found;
}

std::vector<Prospect> CandidateSource::near(std::span<const Point> parents, size_t count) {
  std::vector<Prospect> found;
  if (parents.empty() || moving_axes_.empty() || has_given_all()) return found;
  for (size_t draw = 0; draw < kDrawsPerCandidate * count && found.size() < count; ++draw) {
    Point point = parents[draw % parents.size()];
    for (size_t moves = 1 + random_() % kMostMovedAxes; moves > 0; --moves) move_one_axis(point);
    if (auto prospect = admit(point, kMovesFromNearby)) found.push_back(std::move(*prospect));
  }
  return found;
}

std::optional<Prospect> CandidateSource::near_base() {
  Point point;
  for (const Axis& axis : sweep_.axes) {
    const auto distance = [&](const std::vector<double>& step) {
      double sum = 0;
      for (size_t key = 0; key < step.size(); ++key)
        sum += std::abs(std::log1p(step[key]) - std::log1p(axis.keys[key]->get(sweep_.base)));
      return sum;
    };
    const auto nearest = std::ranges::min_element(axis.steps, {}, distance);
    point.push_back(static_cast<int32_t>(nearest - axis.steps.begin()));
  }
  return admit(point, kMovesFromAfar);
}

std::optional<Prospect> CandidateSource::near_nearest() {
  if (listed_ || !findings_.nearest_ruled_out) return std::nullopt;
  const Point nearest = findings_.nearest_ruled_out->point;
  return admit(nearest, kMovesOfLastResort);
}

std::optional<Prospect> CandidateSource::screen(const Point& point) {
  std::optional<Prospect> prospect = prospect_at(sweep_, demands_, point);
  if (!prospect || prospect->breaches.empty()) return prospect;
  RuledOutCounts& counts = findings_.ruled_out;
  count_once(point, prospect->breaks_area() ? counts.by_area : counts.by_bound);
  findings_.offer_as_nearest(*prospect);
  return prospect;
}

bool CandidateSource::is_beaten(const Prospect& prospect) {
  const Costs best = costs_of(sweep_, prospect.best_possible);
  if (std::ranges::none_of(front_, [&](const Costs& costs) { return beats(costs, best); }))
    return false;
  count_once(prospect.point, findings_.ruled_out.by_bound);
  return true;
}

void CandidateSource::count_once(const Point& point, int64_t& count) {
  if (counted_.size() == kMostCountedPoints) return;
  const std::string_view bytes(reinterpret_cast<const char*>(point.data()),
                               std::span(point).size_bytes());
  if (counted_.insert(std::hash<std::string_view>()(bytes)).second) ++count;
}

std::optional<Prospect> CandidateSource::admit(const Point& point, size_t moves) {
  const auto is_new = [&](const Point& each) {
    return !tried_.contains(each) && !given_.contains(each);
  };
  if (!is_new(point)) return std::nullopt;
  Point current = point;
  std::optional<Prospect> prospect = screen(current);
  for (size_t left = moves * moving_axes_.size(); left > 0 && !is_within_limits(prospect); --left) {
    Point moved = current;
    move_one_axis(moved);
    std::optional<Prospect> other = screen(moved);
    // Among refused configs no way is better, so the walk goes on at random.
    if (prospect && shortfall_or_worst(other) >= shortfall_or_worst(prospect)) continue;
    current = std::move(moved);
    prospect = std::move(other);
  }
  if (!prospect || !prospect->breaches.empty() || !is_new(current) || is_beaten(*prospect))
    return std::nullopt;
  given_.insert(current);
  return prospect;
}

/// Short and long moves are both common: the longest that it may be is a random power of two.
void CandidateSource::move_one_axis(Point& point) {
  const size_t axis = moving_axes_[random_() % moving_axes_.size()];
  const size_t steps = sweep_.axes[axis].steps.size();
  const size_t longest = size_t{1} << (random_() % std::bit_width(steps));
  const auto last = static_cast<int32_t>(steps - 1);
  auto move = static_cast<int32_t>(1 + random_() % longest);
  const bool goes_down = point[axis] == last || (point[axis] > 0 && random_() % 2 == 0);
  if (goes_down) move = -move;
  point[axis] = std::clamp(point[axis] + move, 0, last);
}

}  // namespace tosim
