#include "compiler/sync/tasks.h"

#include <algorithm>
#include <array>
#include <functional>
#include <variant>

#include "model/base/limits.h"
#include "model/isa/encoding.h"

namespace tosim {
namespace {

/// Waiting for a command this far back costs next to nothing, so the search need not go on. Only
/// weights run many layers ahead.
int64_t most_search_steps(int32_t lane) {
  return static_cast<Lane>(lane % kLanes) == Lane::prefetch ? 2048 : 64;
}

}  // namespace

TaskList::TaskList(const Config& config, int64_t constant_bytes)
    : config_(config),
      constant_bytes_(constant_bytes),
      memories_(config.tiles + 1),
      clocks_(static_cast<int32_t>(config.tiles * kLanes)) {}

Queue TaskList::queue_of(int32_t lane) const {
  const int32_t kind = lane % kLanes;
  if (kind < kFirstDmaUnit) return {lane / kLanes, kind};
  static constexpr std::array<std::array<int32_t, 4>, 4> kChannels = {
      {{0, 0, 0, 0}, {0, 1, 1, 1}, {0, 1, 2, 2}, {0, 1, 2, 3}}};
  return {lane / kLanes,
          kFirstDmaUnit +
              kChannels[std::min<int64_t>(config_.dma.channels, 4) - 1][kind - kFirstDmaUnit]};
}

std::span<const uint8_t> TaskList::code_of(TaskId id) const {
  return {code_.data() + (id > 0 ? tasks[id - 1].code_end : 0), code_.data() + tasks[id].code_end};
}

std::span<const TaskId> TaskList::needs_of(TaskId id) const {
  return {needs_.data() + (id > 0 ? tasks[id - 1].needs_end : 0),
          needs_.data() + tasks[id].needs_end};
}

void TaskList::derive_needs(int32_t lane) {
  conflicts_.clear();
  for (const Access& access : accesses_) {
    const History& history = memories_[access.space - kDram];
    for (const std::vector<LaneLog>* logs : {&history.writes, &history.reads}) {
      for (const auto& [other, log] : *logs) {
        if (const auto conflict = log.find_conflict(access, clocks_.known_count(lane, other),
                                                    most_search_steps(lane)))
          conflicts_.push_back(static_cast<TaskId>(conflict->command));
      }
      if (!access.writes) break;
    }
  }
  // Newest first, since a wait for a later command often implies those for earlier ones.
  std::sort(conflicts_.begin(), conflicts_.end(), std::greater());
  for (const TaskId id : conflicts_) {
    const Task& earlier = tasks[id];
    if (clocks_.known_count(lane, earlier.lane) >= earlier.sequence) continue;
    clocks_.wait(lane, earlier.lane, earlier.sequence);
    needs_.push_back(id);
  }
}

TaskId TaskList::add(Lane kind, Command command) {
  const auto id = static_cast<TaskId>(tasks.size());
  if (id + 2 * std::ssize(needs_) > limits::kCommands) {
    fail(Failure::bad_input,
         "the program is past the limit of {} commands; a larger sram.size or accumulator.size "
         "needs fewer",
         limits::kCommands);
  }
  const int32_t lane = command.queue.tile * kLanes + static_cast<int32_t>(kind);
  command.queue = queue_of(lane);
  list_accesses(command, accesses_);
  std::erase_if(accesses_, [&](const Access& access) {
    return access.space == kDram && access.address < constant_bytes_;
  });
  derive_needs(lane);
  clocks_.signal(lane);
  const int32_t sequence = clocks_.signal_count(lane);
  for (const Access& access : accesses_) {
    History& history = memories_[access.space - kDram];
    std::vector<LaneLog>& logs = access.writes ? history.writes : history.reads;
    auto own = std::find_if(logs.begin(), logs.end(),
                            [&](const LaneLog& each) { return each.lane == lane; });
    if (own == logs.end()) own = logs.insert(own, {lane, {}});
    own->log.append(access, id, sequence);
  }
  encode_command(command, code_);
  const auto* copy = std::get_if<CopyCommand>(&command.operation);
  const bool leaves =
      copy != nullptr && (copy->targets.size() > 1 || copy->targets[0].space != copy->source.space);
  tasks.push_back({lane, command.layer, sequence, leaves ? copy->source.space : -1,
                   command_cost(config_, command), std::ssize(code_), std::ssize(needs_)});
  return id;
}

TaskId TaskList::add_barrier(const Command& command) {
  const auto id = static_cast<TaskId>(tasks.size());
  tasks.push_back({-1, command.layer, 0, -1, {}, std::ssize(code_), std::ssize(needs_)});
  barriers.emplace(id, command);
  memories_.assign(memories_.size(), {});
  clocks_ = VectorClocks(static_cast<int32_t>(config_.tiles * kLanes));
  return id;
}

}  // namespace tosim
