#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/place/buffers.h"

namespace tosim {

/// The commands of a program, with their addresses but without their synchronisation.
struct Placement {
  DramLayout dram;
  TaskList tasks;
  std::vector<BlockRecord> blocks;  ///< These two count tasks.
  std::vector<BufferRecord> buffers;
  std::vector<int64_t> spilled_bytes;  ///< For each storage.
};

/// Goes through the schedule, finds SRAM for each block's operands, and makes the commands that
/// load, compute and store them. `records` has the LayerRecord of each layer.
///
/// Several inferences are a first pass, and a second that repeats. The constants that the first has
/// left in the SRAM that no layer needs are not loaded again.
Placement place(const Network& network, const Plan& plan, const Schedule& schedule,
                const Config& config, std::span<const int32_t> records, int64_t inferences);

}  // namespace tosim
