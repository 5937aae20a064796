#pragma once

#include "model/base/bytes.h"
#include "tosa/graph/graph.h"

namespace tosim {

/// A checked graph as a TOSA 1.0 flatbuffer, or one of 1.1 if it needs that, with the same inputs,
/// outputs and results. fully_connected, which 1.0 lacks, becomes a CONV2D between two RESHAPEs.
Bytes write_graph(const Graph& graph);

}  // namespace tosim
