#include "compiler/sync/dependences.h"

#include <algorithm>
#include <functional>

namespace tosim {
namespace {

/// How far the search for a conflict goes back in a log. It then waits for the task that it has
/// come to, which is safe, and costs next to nothing so far back.
constexpr int64_t kMostSearchSteps = 64;
/// Weights alone run many layers ahead, where such a wait would hold them back.
constexpr int64_t kMostPrefetchSearchSteps = 2048;

}  // namespace

DependenceTracker::DependenceTracker(int64_t tiles, int64_t sram_bytes)
    : lane_count_(static_cast<int32_t>(tiles * kLanesPerTile)),
      histories_(tiles - kFlash,
                 {.reads = AccessHistory(sram_bytes), .writes = AccessHistory(sram_bytes)}),
      clocks_(lane_count_) {}

void DependenceTracker::add(TaskId id, LaneId lane, std::span<const Access> accesses,
                            std::vector<TaskId>& needs) {
  conflicts_.clear();
  for (const Access& access : accesses) {
    MemoryHistory& history = history_of(access.space);
    // Whoever read the bytes last has waited for their writers, which cuts those searches short.
    const size_t first_reader = conflicts_.size();
    if (access.writes) find_conflicts(lane, access, history.reads, first_reader);
    find_conflicts(lane, access, history.writes, first_reader);
  }
  wait_for_conflicts(lane, needs);

  clocks_.signal(lane);
  const int32_t count = clocks_.signal_count(lane);
  positions_.resize(id);  // Barriers have numbers too.
  positions_.push_back({.lane = lane, .count = count});
  for (const Access& access : accesses) {
    MemoryHistory& history = history_of(access.space);
    (access.writes ? history.writes : history.reads).append(lane, access, id, count);
  }
}

void DependenceTracker::clear() {
  for (MemoryHistory& history : histories_) {
    history.reads.clear();
    history.writes.clear();
  }
  clocks_ = VectorClocks(lane_count_);
}

/// Notes the latest conflict in each log, among the tasks that `lane` is not yet ordered after, and
/// would not be by a wait for the conflict at `guide`, once there is one.
void DependenceTracker::find_conflicts(LaneId lane, const Access& access, AccessHistory& history,
                                       size_t guide) {
  const int64_t most_steps =
      lane_of(lane) == TaskLane::prefetch ? kMostPrefetchSearchSteps : kMostSearchSteps;
  const auto known_by_lane = [&](LaneId other) { return clocks_.known_count(lane, other); };
  history.for_each_suspect(access, known_by_lane, [&](LaneId other, const AccessLog& log) {
    int32_t known_count = known_by_lane(other);
    if (guide < conflicts_.size()) {
      const LanePosition awaited = positions_[conflicts_[guide]];
      known_count =
          std::max(known_count, clocks_.known_count_at(awaited.lane, awaited.count, other));
    }
    if (const auto conflict = log.find_conflict(access, known_count, most_steps))
      conflicts_.push_back(static_cast<TaskId>(conflict->command));
  });
}

void DependenceTracker::wait_for_conflicts(LaneId lane, std::vector<TaskId>& needs) {
  // Newest first, since a wait for a later task often implies those for earlier ones.
  std::sort(conflicts_.begin(), conflicts_.end(), std::greater());
  for (const TaskId id : conflicts_) {
    const LanePosition earlier = positions_[id];
    const bool is_implied = clocks_.known_count(lane, earlier.lane) >= earlier.count;
    if (is_implied) continue;
    clocks_.wait(lane, earlier.lane, earlier.count);
    needs.push_back(id);
  }
}

}  // namespace tosim
