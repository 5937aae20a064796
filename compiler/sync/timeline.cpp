#include "compiler/sync/timeline.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>
#include <variant>

#include "model/stats/layer_shares.h"

namespace tosim {
namespace {

constexpr int64_t kWaitBytes = 8;
constexpr int64_t kSignalBytes = 4;

class Player {
 public:
  Player(const TaskList& list, const Config& config, int64_t layer_count)
      : list_(list),
        config_(config),
        units_(kFirstDmaUnit + config.dma.channels),
        shares_(layer_count, config.tiles),
        finish_(list.tasks.size()),
        ready_(list.tasks.size()),
        unmet_(list.tasks.size()),
        followers_(list.tasks.size()),
        queue_free_(config.tiles * units_),
        link_free_(config.tiles),
        fetch_cycles_(config.dram.latency_cycles + config.interconnect.latency_cycles +
                      std::llround(static_cast<double>(config.dma.burst_bytes) /
                                   config.dram.bytes_per_cycle)) {}

  Timeline play() && {
    std::vector<int64_t> settled;  // The layers' cycles after the last repeat.
    std::vector<int64_t> repeated(shares_.cycles().size());
    now_ = fetch_cycles_;
    for (TaskId begin = 0, end = 0; begin < std::ssize(list_.tasks); begin = end + 1) {
      for (end = begin; end < std::ssize(list_.tasks) && list_.tasks[end].lane >= 0;) ++end;
      play_stretch(begin, end);
      if (end == std::ssize(list_.tasks)) break;
      timeline_.order.push_back(end);
      const Operation& barrier = list_.barriers.at(end).operation;
      const auto* branch = std::get_if<BranchCommand>(&barrier);
      now_ += config_.command_processor.issue_cycles +
              (branch != nullptr && branch->when != BranchCommand::When::never ? fetch_cycles_ : 0);
      if (branch != nullptr) continue;
      shares_.settle(now_);
      const std::vector<int64_t> before = std::exchange(settled, shares_.cycles());
      for (size_t layer = 0; layer < before.size(); ++layer)
        repeated[layer] +=
            (settled[layer] - before[layer]) * (std::get<RepeatCommand>(barrier).count - 1);
    }
    shares_.settle(now_);
    timeline_.layer_cycles = shares_.cycles();
    for (size_t layer = 0; layer < repeated.size(); ++layer)
      timeline_.cycles += timeline_.layer_cycles[layer] += std::max<int64_t>(0, repeated[layer]);
    return std::move(timeline_);
  }

 private:
  using Entry = std::pair<int64_t, TaskId>;  // The earliest start that is known of it.

  int64_t& queue_free(TaskId id) {
    const Queue queue = list_.queue_of(list_.tasks[id].lane);
    return queue_free_[queue.tile * units_ + queue.unit];
  }

  void play_stretch(TaskId begin, TaskId end) {
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> candidates;
    std::vector<TaskId> lane_ends(config_.tiles * kLanes, -1);
    for (TaskId id = begin; id < end; ++id) {
      ready_[id] = now_;
      // A follower is negative where it only shares the lane, and need not wait for the result.
      if (const TaskId before = std::exchange(lane_ends[list_.tasks[id].lane], id); before >= 0) {
        followers_[before].push_back(~id);
        ++unmet_[id];
      }
      for (const TaskId need : list_.needs_of(id)) followers_[need].push_back(id);
      unmet_[id] += static_cast<int32_t>(list_.needs_of(id).size());
      if (unmet_[id] == 0) candidates.emplace(now_, id);
    }
    issued_ = now_;
    while (!candidates.empty()) {
      const auto [cycle, id] = candidates.top();
      candidates.pop();
      if (queue_free(id) > cycle) {
        candidates.emplace(queue_free(id), id);
        continue;
      }
      run(id, cycle);
      for (const TaskId follower : std::exchange(followers_[id], {})) {
        const TaskId next = follower < 0 ? ~follower : follower;
        ready_[next] = std::max(
            ready_[next], follower < 0
                              ? cycle
                              : finish_[id] + config_.command_processor.semaphore_latency_cycles);
        if (--unmet_[next] == 0) candidates.emplace(ready_[next], next);
      }
    }
  }

  void run(TaskId id, int64_t cycle) {
    const Task& task = list_.tasks[id];
    const int64_t waits = std::ssize(list_.needs_of(id));
    const int64_t signals = std::any_of(followers_[id].begin(), followers_[id].end(),
                                        [](TaskId follower) { return follower >= 0; })
                                ? 1
                                : 0;
    // The command processor runs ahead by about as many commands as its queues hold.
    issued_ = std::max(issued_, cycle - 4 * config_.command_processor.queue_depth) +
              (1 + waits + signals) * config_.command_processor.issue_cycles;
    const int64_t start = std::max(cycle, issued_);
    dram_free_ += static_cast<double>(std::ssize(list_.code_of(id)) + waits * kWaitBytes +
                                      signals * kSignalBytes) /
                  config_.dram.bytes_per_cycle;
    int64_t end = start + task.cost.busy_cycles;
    int64_t& free = queue_free(id) = end;
    if (task.source_tile >= 0) {
      int64_t& link = link_free_[task.source_tile];
      link = std::max(link, start + config_.dma.setup_cycles) + task.cost.busy_cycles -
             config_.dma.setup_cycles;
      end = std::max(end, link);
    }
    if (task.cost.dram_cycles > 0) {
      dram_free_ = std::max(dram_free_, static_cast<double>(start + config_.dma.setup_cycles)) +
                   static_cast<double>(task.cost.dram_cycles);
      end = std::max<int64_t>(end, std::llround(dram_free_));
      const double window =
          static_cast<double>(config_.dma.outstanding_bursts * config_.dma.burst_bytes) /
          config_.dram.bytes_per_cycle;
      free = std::max<int64_t>(
          free, end - std::max<int64_t>(0, std::llround(window) - task.cost.latency_cycles));
    }
    finish_[id] = end + task.cost.latency_cycles;
    now_ = std::max(now_, finish_[id]);
    const int32_t unit = list_.queue_of(task.lane).unit;
    shares_.add({task.layer, unit, start, unit < kFirstDmaUnit ? end : finish_[id]});
    timeline_.order.push_back(id);
  }

  const TaskList& list_;
  const Config& config_;
  int64_t units_;
  LayerShares shares_;
  std::vector<int64_t> finish_;
  std::vector<int64_t> ready_;
  std::vector<int32_t> unmet_;
  std::vector<std::vector<TaskId>> followers_;
  std::vector<int64_t> queue_free_;
  std::vector<int64_t> link_free_;
  int64_t fetch_cycles_;
  double dram_free_ = 0;
  int64_t issued_ = 0;
  int64_t now_ = 0;  // When all that has started will have finished.
  Timeline timeline_;
};

}  // namespace

Timeline predict_timeline(const TaskList& list, const Config& config, int64_t layer_count) {
  return Player(list, config, layer_count).play();
}

}  // namespace tosim
