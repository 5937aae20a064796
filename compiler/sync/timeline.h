#pragma once

#include <cstdint>
#include <vector>

#include "compiler/sync/tasks.h"

namespace tosim {

/// When the tasks are expected to run.
struct Timeline {
  std::vector<TaskId> order;  ///< By the start of each, which is the order of the stream.
  int64_t cycles = 0;
  std::vector<int64_t> layer_cycles;
};

/// Plays the tasks through with their uncontended costs, and with the DRAM, each outward link and
/// the command processor serving one at a time. A loop's body counts once, and a repeat's as often
/// as it says.
Timeline predict_timeline(const TaskList& list, const Config& config, int64_t layer_count);

}  // namespace tosim
