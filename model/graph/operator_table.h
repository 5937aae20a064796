#pragma once

#include <string_view>

#include "model/graph/graph.h"
#include "model/numeric/element_op.h"
#include "model/numeric/reduction.h"
#include "model/numeric/resampling.h"

namespace tosim {

/// Operators of one family share their interpreter loop and their lowering.
enum class OpFamily : uint8_t {
  dot_product,  ///< The convolutions, fully_connected and matmul.
  fourier,
  pool,
  reduction,  ///< The reduce operators and argmax.
  resize,
  elementwise,
  layout,   ///< concat to transpose, and identity.
  indexed,  ///< gather and scatter.
  control,  ///< cond_if, while_loop, variable_read and variable_write.
  declaration,
};

/// As the specification writes it: "CONV2D".
std::string_view name_of(OpKind kind);
OpFamily family_of(OpKind kind);

/// The scalar arithmetic of an operator of a checked graph.
ElementOp element_op_of(const Graph& graph, const Operator& op);
Reduction reduction_of(const Graph& graph, const Operator& op);
Resampling resampling_of(const Graph& graph, const Operator& op);

}  // namespace tosim
