#pragma once

#include <map>
#include <string>

#include "tosa/graph/graph.h"

namespace tosim {

/// A front end names the steps towards a tensor X as X/1, X/2 and so on. This gives X for each step
/// that is only reshaped from there on, and so has X's values.
std::map<std::string, std::string> reshaped_names(const Graph& graph);

}  // namespace tosim
