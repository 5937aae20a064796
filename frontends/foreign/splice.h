#pragma once

#include "tosa/graph/graph.h"

namespace tosim {

/// Makes one graph of two that feed each other. The last outputs of `frame` are the inputs of
/// `inner`, and the outputs of that are the last inputs of `frame`. Only `inner` may have more than
/// one block. The result has the other inputs and outputs of `frame`, by their names.
Graph splice(Graph frame, Graph inner);

}  // namespace tosim
