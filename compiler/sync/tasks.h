#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "model/cost/cost.h"
#include "model/isa/access_log.h"
#include "model/isa/program.h"
#include "model/isa/vector_clocks.h"

namespace tosim {

/// A tile's work of one kind, which keeps its order. Several lanes may share a DMA channel, in the
/// order in which their commands are expected to start, so that none holds another up.
enum class Lane : uint8_t { mac, vector, prefetch, gather, move, store };
inline constexpr int32_t kLanes = 6;

using TaskId = int32_t;

/// A command that does work, or a barrier.
struct Task {
  int32_t lane = 0;  ///< Counted over all tiles; negative for a barrier.
  int32_t layer = 0;
  int32_t sequence = 0;      ///< Its place in its lane since the last barrier, from 1.
  int32_t source_tile = -1;  ///< Whose outward link it takes, if any.
  Cost cost;
  int64_t code_end = 0;   ///< In TaskList::code; it starts where the task before ends.
  int64_t needs_end = 0;  ///< Likewise in TaskList::needs.
};

/// The commands in an order in which they could run one by one. Each one's waits are derived from
/// what it reads and writes, as it is added.
class TaskList {
 public:
  /// No command writes DRAM below `constant_bytes`.
  TaskList(const Config& config, int64_t constant_bytes);

  /// Chooses the command's queue. `command.queue.tile` must be set.
  TaskId add(Lane kind, Command command);
  /// A branch or a repeat. Its target is a task, after which the stream resumes, or -1 for the
  /// start.
  TaskId add_barrier(const Command& command);

  Queue queue_of(int32_t lane) const;
  std::span<const uint8_t> code_of(TaskId id) const;
  std::span<const TaskId> needs_of(TaskId id) const;

  std::vector<Task> tasks;
  std::map<TaskId, Command> barriers;

 private:
  struct LaneLog {
    int32_t lane;
    AccessLog log;
  };
  struct History {
    std::vector<LaneLog> reads;
    std::vector<LaneLog> writes;
  };

  void derive_needs(int32_t lane);

  const Config& config_;
  int64_t constant_bytes_;
  std::vector<uint8_t> code_;
  std::vector<TaskId> needs_;
  std::vector<History> memories_;  // The DRAM, then each SRAM.
  VectorClocks clocks_;
  std::vector<Access> accesses_;
  std::vector<TaskId> conflicts_;
};

}  // namespace tosim
