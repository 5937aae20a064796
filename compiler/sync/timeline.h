// Predicts when each task starts, which gives the order of the stream and the compiler's estimate.
//
// A task starts once the one before it in its lane has started, those that it waits for have
// finished and its queue is free; of two that could start, the earlier in the list goes first. It
// takes its uncontended cost, but each shared memory, each link and each command processor serves
// one task at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/sync/tasks.h"

namespace tosim {

struct Timeline {
  std::vector<TaskId> order;  ///< By the start of each, which is the order of the stream.
  int64_t cycles = 0;
  std::vector<int64_t> layer_cycles;  ///< They add up to `cycles`.
  /// That the trips to fetch the stream would take, one after another.
  int64_t fetching_cycles = 0;
};

/// The order has every task once, after all that it waits for, and none crosses a barrier. A loop's
/// body counts once, and what lies between two repeats as often as the second says.
Timeline predict_timeline(const TaskList& list, const Config& config, int64_t layer_count);

}  // namespace tosim
