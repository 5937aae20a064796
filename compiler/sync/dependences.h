// Finds which earlier tasks a task must wait for, from the bytes that each reads and writes.
//
// Two tasks conflict if they share a byte that at least one of them writes, even in one lane. A
// wait for a task is also one for all before it in its lane, and for all that those waited for, so
// a wait that others imply is left out.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/sync/lanes.h"
#include "model/isa/access_history.h"
#include "model/isa/vector_clocks.h"

namespace tosim {

using TaskId = int32_t;

class DependenceTracker {
 public:
  DependenceTracker(int64_t tiles, int64_t sram_bytes);

  /// Takes note of a task, and appends those that it must wait for to `needs`, newest first.
  /// Tasks come by ascending `id`.
  void add(TaskId id, LaneId lane, std::span<const Access> accesses, std::vector<TaskId>& needs);
  /// Forgets the tasks so far, for a barrier waits for them all.
  void clear();

 private:
  struct LanePosition {
    LaneId lane = 0;
    int32_t count = 0;  // Of the lane's tasks since the last barrier, up to and with this one.
  };
  struct MemoryHistory {
    AccessHistory reads;
    AccessHistory writes;
  };

  MemoryHistory& history_of(Space space) { return histories_[space - kFlash]; }
  void find_conflicts(LaneId lane, const Access& access, AccessHistory& history, size_t guide);
  void wait_for_conflicts(LaneId lane, std::vector<TaskId>& needs);

  int32_t lane_count_;
  std::vector<MemoryHistory> histories_;  // The shared memories', then each SRAM's.
  VectorClocks clocks_;                   // Of the lanes, as if every task signalled.
  std::vector<LanePosition> positions_;   // For each task.
  std::vector<TaskId> conflicts_;         // Of the task that is being added.
};

}  // namespace tosim
