#pragma once

#include <string>

#include "model/base/bytes.h"
#include "model/graph/graph.h"

namespace tosim {

/// Reads a TOSA file of any version, binary or text, and checks it; `path` is for messages.
/// Throws Failure::illegal where the specification has an ERROR_IF, else Failure::bad_input.
Graph read_graph(const Bytes& content, const std::string& path);

}  // namespace tosim
