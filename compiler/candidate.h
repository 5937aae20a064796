// What the passes from mapping to prediction make of a network, and how that becomes a program.
// Several candidates may compete.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "compiler/map/mapping.h"
#include "compiler/place/placer.h"
#include "compiler/repeats.h"
#include "compiler/sync/timeline.h"
#include "tosa/graph/graph.h"

namespace tosim {

struct Candidate {
  std::shared_ptr<const Network> network;
  Config assumed;  ///< What it was planned for.
  Plan plan;
  Schedule schedule;
  PlacedNetwork placement;
  Timeline timeline;
  std::vector<int64_t> timed_cycles;  ///< Of each layer, if it has been run.
  std::vector<int64_t> repeats;       ///< Of each layer, if the graph is shortened.
};

/// Describes the program's memory and layers, and emits its command stream. Its predicted cycles
/// are the timed ones, if there are any.
Program emit_program(const Graph& graph, const Config& config, Candidate& candidate,
                     int64_t inferences);

/// Fails with Failure::bad_input, naming the key, if the program is too large for its memories.
void check_memory_sizes(const Program& program, const OmittedBytes& omitted);

}  // namespace tosim
