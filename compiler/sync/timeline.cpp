#include "compiler/sync/timeline.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <queue>
#include <utility>
#include <variant>

#include "model/config/processor_groups.h"
#include "model/stats/layer_shares.h"

namespace tosim {
namespace {

/// What a wait and a signal usually take in the stream, which is fetched from DRAM.
constexpr int64_t kWaitBytes = 8;
constexpr int64_t kSignalBytes = 4;

/// The command processor runs ahead by about as many commands as its queues hold. This is a guess
/// at how many queues are in use at a time.
constexpr int64_t kQueuesInUse = 4;

double cycles_for(int64_t bytes, const Config& config, Space memory) {
  return static_cast<double>(bytes) / shared_memory(config, memory).bytes_per_cycle;
}

class TimelinePredictor {
 public:
  TimelinePredictor(const TaskList& list, const Config& config, int64_t layer_count)
      : list_(list),
        config_(config),
        stream_memory_(program_space(config)),
        fetch_cycles_(memory_latency_cycles(config, stream_memory_) +
                      2 * config.interconnect.latency_cycles +
                      std::llround(cycles_for(config.dma.burst_bytes, config, stream_memory_))),
        pending_(list.tasks.size()),
        queue_free_cycles_(queue_count(config)),
        link_free_cycles_(list.link_count()),
        issued_cycles_(processor_of(config, config.tiles - 1) + 1),
        drained_cycle_(fetch_cycles_),
        shares_(layer_count, config.tiles),
        repeated_cycles_(layer_count) {}

  Timeline predict() && {
    TaskId begin = 0;
    for (const auto& [id, barrier] : list_.barriers) {
      run_tasks(begin, id);
      run_barrier(id, barrier.command.operation);
      begin = id + 1;
    }
    run_tasks(begin, static_cast<TaskId>(list_.tasks.size()));

    shares_.settle(drained_cycle_);
    timeline_.layer_cycles = shares_.cycles();
    for (size_t layer = 0; layer < repeated_cycles_.size(); ++layer) {
      timeline_.layer_cycles[layer] += std::max<int64_t>(0, repeated_cycles_[layer]);
      timeline_.cycles += timeline_.layer_cycles[layer];
    }
    timeline_.fetching_cycles = std::llround(fetch_trips_ * static_cast<double>(fetch_cycles_));
    return std::move(timeline_);
  }

 private:
  static constexpr int32_t kNoWait = -1;

  /// What holds a task back, and which tasks it holds back.
  struct PendingTask {
    int64_t ready_cycle = 0;  // As far as the predecessors that have run decide it.
    int32_t predecessors_left = 0;
    std::optional<TaskId> next_in_lane;
    int32_t last_wait = kNoWait;  // For it.
  };

  /// The waits for one task form a list, so that a task needs no allocation of its own.
  struct Wait {
    TaskId waiter = 0;
    int32_t earlier_wait = kNoWait;
  };

  /// A cycle before which a task cannot start, and the task.
  using ReadyTask = std::pair<int64_t, TaskId>;

  /// Runs the tasks between two barriers, in the order in which they can start.
  void run_tasks(TaskId begin, TaskId end) {
    link_tasks(begin, end);
    std::ranges::fill(issued_cycles_, drained_cycle_);
    fetched_cycle_ = static_cast<double>(drained_cycle_);
    while (!ready_.empty()) {
      const auto [cycle, id] = ready_.top();
      ready_.pop();
      const int64_t free_cycle = queue_free_cycle(list_.tasks[id]);
      if (free_cycle > cycle) {
        ready_.emplace(free_cycle, id);
        continue;
      }
      const int64_t finish_cycle = run_task(id, cycle);
      const int64_t seen_cycle = finish_cycle + config_.command_processor.semaphore_latency_cycles;
      const PendingTask& task = pending_[id];
      if (task.next_in_lane) let_start(*task.next_in_lane, cycle);
      for (int32_t wait = task.last_wait; wait != kNoWait; wait = waits_[wait].earlier_wait)
        let_start(waits_[wait].waiter, seen_cycle);
    }
  }

  /// Ties each task to its predecessors. Those that have none are ready.
  void link_tasks(TaskId begin, TaskId end) {
    std::vector<std::optional<TaskId>> last_in_lanes(config_.tiles * kLanesPerTile);
    for (TaskId id = begin; id < end; ++id) {
      PendingTask& task = pending_[id];
      task.ready_cycle = drained_cycle_;
      std::optional<TaskId>& last_in_lane = last_in_lanes[list_.tasks[id].lane];
      if (last_in_lane) {
        pending_[*last_in_lane].next_in_lane = id;
        ++task.predecessors_left;
      }
      last_in_lane = id;
      for (const TaskId need : list_.needs_of(id)) {
        waits_.push_back({.waiter = id, .earlier_wait = pending_[need].last_wait});
        pending_[need].last_wait = static_cast<int32_t>(waits_.size() - 1);
        ++task.predecessors_left;
      }
      if (task.predecessors_left == 0) ready_.emplace(task.ready_cycle, id);
    }
  }

  /// One of a task's predecessors lets it start from this cycle on.
  void let_start(TaskId id, int64_t cycle) {
    PendingTask& task = pending_[id];
    task.ready_cycle = std::max(task.ready_cycle, cycle);
    --task.predecessors_left;
    if (task.predecessors_left == 0) ready_.emplace(task.ready_cycle, id);
  }

  /// Returns the cycle in which the task retires.
  int64_t run_task(TaskId id, int64_t ready_cycle) {
    const Task& task = list_.tasks[id];
    const int64_t start_cycle = issue(id, ready_cycle);
    int64_t free_cycle = start_cycle + task.cost.busy_cycles;
    int64_t end_cycle = free_cycle;
    end_cycle = std::max(end_cycle, take_links(id, start_cycle));
    if (task.cost.memory_cycles > 0) {
      end_cycle = std::max(end_cycle, take_memory(task, start_cycle));
      const int64_t in_flight_bytes = config_.dma.outstanding_bursts * config_.dma.burst_bytes;
      const int64_t in_flight_cycles =
          std::llround(cycles_for(in_flight_bytes, config_, task.cost.memory));
      // The channel moves on as soon as all the bursts that are left can be in flight at once.
      const int64_t overlap_cycles =
          std::max<int64_t>(0, in_flight_cycles - task.cost.latency_cycles);
      free_cycle = std::max(free_cycle, end_cycle - overlap_cycles);
    }
    queue_free_cycle(task) = free_cycle;

    const int64_t finish_cycle = end_cycle + task.cost.latency_cycles;
    drained_cycle_ = std::max(drained_cycle_, finish_cycle);
    const bool is_transfer = task.queue.unit >= kFirstDmaUnit;
    shares_.add({.layer = task.layer,
                 .unit = task.queue.unit,
                 .start_cycle = start_cycle,
                 .end_cycle = is_transfer ? finish_cycle : end_cycle});
    timeline_.order.push_back(id);
    return finish_cycle;
  }

  /// Fetches and issues a task with its waits and its signal. Returns the cycle of its start.
  int64_t issue(TaskId id, int64_t ready_cycle) {
    const Config::CommandProcessor& processor = config_.command_processor;
    const int64_t waits = std::ssize(list_.needs_of(id));
    const int64_t signals = pending_[id].last_wait == kNoWait ? 0 : 1;
    const int64_t stream_bytes =
        std::ssize(list_.code_of(id)) + waits * kWaitBytes + signals * kSignalBytes;
    const double port_cycles = cycles_for(stream_bytes, config_, stream_memory_);
    memory_free_cycles_[stream_memory_] += port_cycles;

    // In each trip to the memory, no more of the stream comes than the fetch buffer holds.
    const int64_t lead_cycles = kQueuesInUse * processor.queue_depth;
    const double trips =
        static_cast<double>(stream_bytes) /
        static_cast<double>(processor.fetch_buffer_bytes + config_.dma.burst_bytes);
    fetched_cycle_ =
        std::max(fetched_cycle_, static_cast<double>(ready_cycle - lead_cycles - fetch_cycles_));
    fetch_trips_ += trips;
    fetched_cycle_ += std::max(port_cycles, trips * static_cast<double>(fetch_cycles_));

    int64_t& issued_cycle = issued_cycles_[processor_of(config_, list_.tasks[id].queue.tile)];
    issued_cycle = std::max(issued_cycle, ready_cycle - lead_cycles);
    issued_cycle += issue_cycles(config_, std::ssize(list_.code_of(id))) +
                    (waits + signals) * processor.issue_cycles;
    return std::max({ready_cycle, issued_cycle, static_cast<int64_t>(fetched_cycle_)});
  }

  /// Returns the cycle in which the transfer's last byte has passed all its links.
  int64_t take_links(TaskId id, int64_t start_cycle) {
    int64_t end_cycle = start_cycle;
    for (const int32_t link : list_.links_of(id)) {
      int64_t& free_cycle = link_free_cycles_[link];
      free_cycle = std::max(free_cycle, start_cycle + config_.dma.setup_cycles);
      free_cycle += list_.tasks[id].link_cycles;
      end_cycle = std::max(end_cycle, free_cycle);
    }
    return end_cycle;
  }

  /// Returns the cycle in which its memory has served the transfer.
  int64_t take_memory(const Task& task, int64_t start_cycle) {
    const auto first_burst_cycle = static_cast<double>(start_cycle + config_.dma.setup_cycles);
    double& free_cycle = memory_free_cycles_[task.cost.memory];
    free_cycle = std::max(free_cycle, first_burst_cycle);
    free_cycle += static_cast<double>(task.cost.memory_cycles);
    return std::llround(free_cycle);
  }

  void run_barrier(TaskId id, const Operation& operation) {
    timeline_.order.push_back(id);
    drained_cycle_ += config_.command_processor.issue_cycles;
    if (const auto* repeat = std::get_if<RepeatCommand>(&operation)) {
      count_repeats(*repeat);
    } else if (std::get<BranchCommand>(operation).when != BranchCommand::When::never) {
      drained_cycle_ += fetch_cycles_;
    }
  }

  /// Charges each layer for the further runs of what lies between the last repeat and this one.
  void count_repeats(const RepeatCommand& repeat) {
    shares_.settle(drained_cycle_);
    std::vector<int64_t> cycles = shares_.cycles();
    for (size_t layer = 0; layer < cycles_at_last_repeat_.size(); ++layer) {
      const int64_t body_cycles = cycles[layer] - cycles_at_last_repeat_[layer];
      repeated_cycles_[layer] += body_cycles * (repeat.count - 1);
    }
    cycles_at_last_repeat_ = std::move(cycles);
  }

  int64_t& queue_free_cycle(const Task& task) {
    return queue_free_cycles_[queue_number(config_, task.queue)];
  }

  const TaskList& list_;
  const Config& config_;
  const Space stream_memory_;
  const int64_t fetch_cycles_;  // From the start, or a jump, until a command has arrived.

  std::vector<PendingTask> pending_;
  std::vector<Wait> waits_;
  std::priority_queue<ReadyTask, std::vector<ReadyTask>, std::greater<>> ready_;

  std::vector<int64_t> queue_free_cycles_;
  std::vector<int64_t> link_free_cycles_;
  ByMemory<double> memory_free_cycles_;
  double fetched_cycle_ = 0;            // When all that has started has been fetched,
  std::vector<int64_t> issued_cycles_;  // and when each command processor has issued it.
  int64_t drained_cycle_;               // When all that has started will have finished.

  double fetch_trips_ = 0;

  LayerShares shares_;
  std::vector<int64_t> cycles_at_last_repeat_;  // For each layer; empty before the first repeat.
  std::vector<int64_t> repeated_cycles_;        // For each layer.
  Timeline timeline_;
};

}  // namespace

Timeline predict_timeline(const TaskList& list, const Config& config, int64_t layer_count) {
  return TimelinePredictor(list, config, layer_count).predict();
}

}  // namespace tosim
