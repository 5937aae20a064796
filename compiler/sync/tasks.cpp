#include "compiler/sync/tasks.h"

#include <algorithm>
#include <variant>

#include "model/base/limits.h"
#include "model/isa/encoding.h"

namespace tosim {

TaskList::TaskList(const Config& config, int64_t constant_bytes)
    : config_(config),
      constant_bytes_(constant_bytes),
      task_links_(config),
      dependences_(config.tiles, config.sram.size_bytes) {}

std::span<const uint8_t> TaskList::code_of(TaskId id) const {
  const int64_t begin = id > 0 ? tasks[id - 1].code_end : 0;
  return {code_.data() + begin, code_.data() + tasks[id].code_end};
}

std::span<const TaskId> TaskList::needs_of(TaskId id) const {
  const int64_t begin = id > 0 ? tasks[id - 1].needs_end : 0;
  return {needs_.data() + begin, needs_.data() + tasks[id].needs_end};
}

std::span<const int32_t> TaskList::links_of(TaskId id) const {
  const int64_t begin = id > 0 ? tasks[id - 1].links_end : 0;
  return {links_.data() + begin, links_.data() + tasks[id].links_end};
}

void TaskList::add_links(const CopyCommand& copy, Task& task) {
  constexpr int64_t kCrossings = 2;  // By the bytes, and by a request or an acknowledgement.
  const int64_t hops = task_links_.list(copy, links_);
  task.cost.latency_cycles += kCrossings * hops * config_.interconnect.hop_cycles;
  // A decoder that is slower than a tile's link holds that link's bytes up.
  const int64_t link_bytes = config_.interconnect.link_bytes_per_cycle;
  const int64_t run_cycles =
      copy.coded_bytes > 0 ? std::max(ceil_div(copy.coded_bytes, link_bytes),
                                      ceil_div(copy.run_bytes, config_.dma.decode_bytes_per_cycle))
                           : ceil_div(copy.run_bytes, link_bytes);
  task.link_cycles = copy.shape.product() * run_cycles;
}

/// For the command whose accesses have just been listed.
int64_t TaskList::bank_cycles(const Command& command) const {
  if (const auto* mac = std::get_if<MacCommand>(&command.operation))
    return sram_cycles(config_, mac_work(config_, *mac), *mac);
  int64_t bytes = 0;
  for (const Access& access : accesses_) {
    if (access.space == command.queue.tile) bytes += access.shape.product() * access.run_bytes;
  }
  return sram_cycles(config_, bytes);
}

void TaskList::check_command_count() const {
  constexpr int64_t kCommandsPerNeed = 2;  // A wait, and the signal that it waits for.
  if (std::ssize(tasks) + kCommandsPerNeed * std::ssize(needs_) <= limits::kCommands) return;
  fail(Failure::bad_input,
       "the program is past the limit of {} commands; a larger sram.size or accumulator.size "
       "needs fewer",
       limits::kCommands);
}

TaskId TaskList::add(TaskLane lane, Command command) {
  check_command_count();
  const auto id = static_cast<TaskId>(tasks.size());
  const LaneId own_lane = lane_id(command.queue.tile, lane);
  command.queue.unit = unit_of(lane, config_.dma.channels);

  // Nothing writes a constant, so a read of one conflicts with nothing and need not be logged.
  list_accesses(command, accesses_);
  std::erase_if(accesses_, [&](const Access& access) {
    return is_external(access.space) && access.address < constant_bytes_;
  });
  dependences_.add(id, own_lane, accesses_, needs_);

  encode_command(command, code_);
  Task task{.lane = own_lane,
            .queue = command.queue,
            .layer = command.layer,
            .cost = command_cost(config_, command),
            .code_end = std::ssize(code_),
            .needs_end = std::ssize(needs_)};
  task.cost.busy_cycles = std::max(task.cost.busy_cycles, bank_cycles(command));
  if (const auto* copy = std::get_if<CopyCommand>(&command.operation)) add_links(*copy, task);
  task.links_end = std::ssize(links_);
  tasks.push_back(task);
  return id;
}

TaskId TaskList::add_barrier(const BarrierTask& barrier) {
  const auto id = static_cast<TaskId>(tasks.size());
  tasks.push_back({.is_barrier = true,
                   .layer = barrier.command.layer,
                   .code_end = std::ssize(code_),
                   .needs_end = std::ssize(needs_),
                   .links_end = std::ssize(links_)});
  barriers.emplace(id, barrier);
  dependences_.clear();
  return id;
}

}  // namespace tosim
