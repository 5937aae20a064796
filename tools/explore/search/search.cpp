#include "tools/explore/search/search.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace tosim {
namespace {

/// Small rounds learn most from each design, and large ones fill more cores and need fewer fits. So
/// a round is an eighth of the trials before it, within limits.
constexpr int64_t kFirstRoundPoints = 8;
constexpr int64_t kLeastRoundPoints = 4;
constexpr int64_t kMostRoundPoints = 128;
constexpr int64_t kTrialsPerRoundPoint = 8;

/// In the first round, every second design is the one with the best guessed cycles among this many.
constexpr size_t kFirstRoundDraws = 8;

/// A fit takes the cube of its examples. Past this many, a third each are the best trials, those on
/// the front, and the latest.
constexpr size_t kMostExamples = 240;

/// A round looks at all candidates if there are this few. Otherwise it draws scattered ones and
/// neighbours of good trials, and then for some generations neighbours of the most promising.
constexpr size_t kScatteredCandidates = 200;
constexpr size_t kListedCandidates = 2500;
constexpr size_t kNeighbourCandidates = 300;
constexpr size_t kGenerations = 3;
constexpr size_t kParents = 6;

/// Of eight choices, the even ones aim at the leading objective, and this one at another.
constexpr size_t kAimCycle = 8;
constexpr size_t kTrailingTurn = 3;
/// After so many, the leading objective has had its due, and gets every fourth.
constexpr size_t kLeadingChoices = 400;

/// At most `count`, evenly spread.
std::vector<size_t> spread(std::span<const size_t> all, size_t count) {
  std::vector<size_t> some;
  count = std::min(count, all.size());
  for (size_t index = 0; index < count; ++index) some.push_back(all[index * all.size() / count]);
  return some;
}

}  // namespace

int64_t round_points(const Sweep& sweep, int64_t trials) {
  const int64_t usual =
      trials == 0 ? kFirstRoundPoints
                  : std::clamp(trials / kTrialsPerRoundPoint, kLeastRoundPoints, kMostRoundPoints);
  return std::max(usual, sweep.search.value().least_round_points);
}

Search::Search(const Sweep& sweep, std::span<const ModelDemand> demands, Findings& findings)
    : sweep_(sweep),
      source_(sweep, demands, findings),
      surrogate_(sweep),
      leading_(std::ranges::find(sweep.objectives, &leading_objective(sweep)) -
               sweep.objectives.begin()) {
  for (size_t objective = 0; objective < sweep.objectives.size(); ++objective) {
    if (objective != leading_) trailing_.push_back(objective);
  }
}

std::vector<Point> Search::next_round() {
  source_.begin_round(front_costs(&Trial::costs));
  round_ = trials_.empty() ? first_round() : promising_round();
  std::vector<Point> points;
  for (const Prospect& prospect : round_) {
    source_.mark_tried(prospect.point);
    points.push_back(prospect.point);
  }
  return points;
}

void Search::learn(std::span<const Design> designs) {
  for (const Prospect& prospect : round_) {
    const auto design = std::ranges::find(designs, prospect.point, &Design::point);
    if (design == designs.end()) continue;
    trials_.push_back(surrogate_.trial_of(prospect, *design));
    const Costs& costs = trials_.back().costs;
    const auto is_as_good = [&](size_t other) {
      return trials_[other].costs == costs || beats(trials_[other].costs, costs);
    };
    if (design->standing != Standing::ok || std::ranges::any_of(front_, is_as_good)) continue;
    std::erase_if(front_, [&](size_t other) { return beats(costs, trials_[other].costs); });
    front_.push_back(trials_.size() - 1);
  }
}

std::vector<Prospect> Search::first_round() {
  const auto size = static_cast<size_t>(round_points(sweep_, 0));
  std::vector<Prospect> round;
  if (std::optional<Prospect> base = source_.near_base()) round.push_back(std::move(*base));
  std::vector<Prospect> drawn = source_.scattered(size * kFirstRoundDraws);
  while (round.size() < size && !drawn.empty()) {
    const size_t draws = round.size() % 2 == 1 ? std::min(kFirstRoundDraws, drawn.size()) : 1;
    const auto rivals = std::span(drawn).last(draws);
    std::swap(*std::ranges::min_element(rivals, {}, &Prospect::guessed_cycles), drawn.back());
    round.push_back(std::move(drawn.back()));
    drawn.pop_back();
    // The losers go to the far end, or they would be the next to be taken.
    std::rotate(drawn.begin(), drawn.end() - static_cast<ptrdiff_t>(draws - 1), drawn.end());
  }
  if (!round.empty()) return round;
  if (std::optional<Prospect> found = source_.near_nearest()) round.push_back(std::move(*found));
  return round;
}

std::vector<Prospect> Search::promising_round() {
  surrogate_.fit(examples());
  Promises promises(surrogate_, front_costs(&Trial::log_costs));
  gather_candidates(promises);
  std::vector<Prospect> round;
  while (std::ssize(round) < round_points(sweep_, std::ssize(trials_))) {
    const std::vector<size_t> best = promises.most_promising(next_aim(), 1);
    if (best.empty()) break;
    round.push_back(surrogate_.candidates()[best[0]]);
    promises.choose(best[0]);
    surrogate_.expect_measurement(best[0]);
  }
  return round;
}

void Search::gather_candidates(Promises& promises) {
  const auto wanted = static_cast<size_t>(round_points(sweep_, std::ssize(trials_)));
  const size_t scattered = source_.is_listed() ? kListedCandidates : kScatteredCandidates;
  surrogate_.add_candidates(source_.scattered(std::max(scattered, wanted)));

  std::vector<size_t> good = ranked_trials();
  if (good.empty()) good.push_back(trials_.size() - 1);  // All were refused.
  good.resize(std::min(good.size(), kParents));
  for (const std::vector<size_t>& trials : {good, spread(front_, kNeighbourCandidates)}) {
    std::vector<Point> parents;
    for (const size_t trial : trials) parents.push_back(trials_[trial].point);
    surrogate_.add_candidates(source_.near(parents, kNeighbourCandidates));
  }
  for (size_t generation = 0; generation < kGenerations; ++generation) {
    std::vector<Point> parents;
    for (const Aim aim : {Aim(leading_), Aim()}) {
      for (const size_t candidate : promises.most_promising(aim, kParents))
        parents.push_back(surrogate_.candidates()[candidate].point);
    }
    surrogate_.add_candidates(source_.near(parents, kNeighbourCandidates));
  }
}

Aim Search::next_aim() {
  const size_t choice = choices_++;
  const size_t period = choice < kLeadingChoices ? 2 : 4;
  if (trailing_.empty() || choice % period == 0) return leading_;
  if (choice % kAimCycle != kTrailingTurn) return std::nullopt;
  // The gaps in the front lead to the least area well enough, since the area is exact.
  const size_t objective = trailing_[choice / kAimCycle % trailing_.size()];
  return sweep_.objectives[objective]->is_area() ? Aim() : objective;
}

std::vector<Costs> Search::front_costs(Costs Trial::*member) const {
  std::vector<Costs> costs;
  costs.reserve(front_.size());
  for (const size_t trial : front_) costs.push_back(trials_[trial].*member);
  return costs;
}

std::vector<size_t> Search::ranked_trials() const {
  std::vector<std::tuple<double, double, size_t>> ranks;
  for (size_t index = 0; index < trials_.size(); ++index) {
    const Trial& trial = trials_[index];
    if (trial.by_model.empty()) continue;
    const double shortfall = shortfall_of(find_breaches(sweep_, trial.by_model));
    ranks.emplace_back(shortfall, trial.costs[leading_], index);
  }
  std::ranges::sort(ranks);
  std::vector<size_t> trials;
  trials.reserve(ranks.size());
  for (const auto& [shortfall, cost, index] : ranks) trials.push_back(index);
  return trials;
}

std::vector<const Trial*> Search::examples() const {
  constexpr size_t kThird = kMostExamples / 3;
  std::vector<size_t> best = ranked_trials();
  best.resize(std::min(best.size(), kThird));
  std::set<size_t> chosen(best.begin(), best.end());
  for (const size_t trial : spread(front_, kThird)) chosen.insert(trial);
  for (size_t end = trials_.size(); end > 0 && chosen.size() < kMostExamples; --end)
    chosen.insert(end - 1);
  std::vector<const Trial*> trials;
  trials.reserve(chosen.size());
  for (const size_t trial : chosen) trials.push_back(&trials_[trial]);
  return trials;
}

}  // namespace tosim
