#pragma once

#include <string>
#include <vector>

#include "tosa/graph/graph.h"

namespace tosim {

/// The graph with these tensors of its main block as its outputs, and only the operators that they
/// need. It keeps its inputs.
Graph cut_graph(Graph graph, const std::vector<std::string>& names);

}  // namespace tosim
