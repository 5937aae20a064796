#pragma once

#include <string>

#include "model/base/bytes.h"
#include "tosa/graph/graph.h"

namespace tosim {

/// Whether `content` claims to be a TOSA file, binary or text. It may still be damaged.
bool looks_like_graph(const Bytes& content);

/// Reads a TOSA file of any version, binary or text, and checks it; `path` is for messages.
/// Throws Failure::illegal where the specification has an ERROR_IF, else Failure::bad_input.
/// Tensors with an offset have their data in `outside`, or else in the file itself.
Graph read_graph(const Bytes& content, const std::string& path, const Bytes& outside = {});

}  // namespace tosim
