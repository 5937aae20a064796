#include "compiler/sync/emit.h"

#include <algorithm>
#include <utility>
#include <variant>
#include <vector>

#include "model/base/limits.h"
#include "model/isa/encoding.h"

namespace tosim {

void emit_stream(const TaskList& list, const Timeline& timeline, Program& program) {
  const auto count = static_cast<TaskId>(list.tasks.size());
  std::vector<bool> is_awaited(count);
  for (TaskId id = 0; id < count; ++id) {
    for (const TaskId need : list.needs_of(id)) is_awaited[need] = true;
  }
  std::vector<int64_t> places(count);
  int64_t place = 0;
  for (const TaskId id : timeline.order) {
    places[id] = place + std::ssize(list.needs_of(id));
    place = places[id] + (is_awaited[id] ? 2 : 1);
  }
  if (place > limits::kCommands)
    fail(Failure::bad_input, "the program has {} commands, past the limit of {}", place,
         limits::kCommands);

  const int64_t units = kFirstDmaUnit + program.config.dma.channels;
  std::vector<int32_t> semaphores(program.config.tiles * units);
  std::vector<int32_t> counts(count);  // Of its queue's semaphore, once a task has retired.
  StreamEncoder encoder;
  Command control;
  for (const TaskId id : timeline.order) {
    const Task& task = list.tasks[id];
    if (task.lane < 0) {
      Command barrier = list.barriers.at(id);
      auto* branch = std::get_if<BranchCommand>(&barrier.operation);
      int64_t& target =
          (branch != nullptr ? branch->target : std::get<RepeatCommand>(barrier.operation).target)
              .command;
      target = target < 0 ? 0 : places[target] + 1;
      encoder.append(barrier);
      std::fill(semaphores.begin(), semaphores.end(), 0);
      continue;
    }
    control.queue = list.queue_of(task.lane);
    control.layer = task.layer;
    for (const TaskId need : list.needs_of(id)) {
      control.operation = WaitCommand{list.queue_of(list.tasks[need].lane), counts[need]};
      encoder.append(control);
    }
    encoder.append_encoded(list.code_of(id));
    if (!is_awaited[id]) continue;
    counts[id] = ++semaphores[control.queue.tile * units + control.queue.unit];
    control.operation = SignalCommand{};
    encoder.append(control);
  }
  program.command_count = encoder.command_count();
  program.stream = Bytes(std::move(encoder).finish());
  for (BlockRecord& block : program.blocks) block.command = places[block.command];
  std::sort(program.blocks.begin(), program.blocks.end(),
            [](const BlockRecord& a, const BlockRecord& b) { return a.command < b.command; });
  for (BufferRecord& buffer : program.buffers) {
    buffer.first_command = places[buffer.first_command];
    buffer.last_command = std::max(buffer.first_command, places[buffer.last_command]);
  }
}

}  // namespace tosim
