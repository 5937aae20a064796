#pragma once

#include "tosa/file/fields.h"
#include "tosa/graph/graph.h"

/// The operators of TOSA 1.1 that compute shapes. Every dimension is known, so they are worked out
/// as the file is read, and their results become constants.
namespace tosim {

/// DIM, and all whose names end in _SHAPE but CONST_SHAPE.
bool is_shape_operator(std::string_view name);

/// Fails if a shape that is to be worked out has more values than any has use for. A few joins
/// could otherwise double one until it fills the memory.
void require_short_shape(const Tensor& shape);

/// Checks the operator, of which only the operands count, and gives its output its data.
void fold_shape_operator(Graph& graph, const Operator& op, const Fields& entry);

}  // namespace tosim
