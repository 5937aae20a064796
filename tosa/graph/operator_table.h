#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "model/numeric/element_op.h"
#include "model/numeric/reduction.h"
#include "model/numeric/resampling.h"
#include "tosa/graph/graph.h"

namespace tosim {

/// Operators of one family share their rules, their interpreter loop and their lowering.
enum class OpFamily : uint8_t {
  dot_product,  ///< The convolutions, fully_connected and the two matmuls.
  fourier,
  pool,
  reduction,  ///< The reduce operators, argmax and argmin.
  resize,
  elementwise,
  block_cast,
  layout,   ///< concat to transpose, and identity.
  indexed,  ///< The gathers and scatter.
  control,  ///< cond_if, while_loop, variable_read and variable_write.
  declaration,
};

inline constexpr int kAnyCount = -1;

/// A row of the operator table.
struct OperatorRow {
  OpKind kind = OpKind::identity;
  std::string_view name;  ///< As the specification writes it: "CONV2D".
  OpFamily family = OpFamily::elementwise;
  int inputs = 1;  ///< In a checked graph, without the scales of a dot product.
  /// The types that it takes, in the notation of type_modes.h. Empty if it takes any.
  std::string_view modes;
  std::variant<std::monostate, ElementFunction, ReduceFunction> function;
  TosaVersion since = TosaVersion::v0_50;
  TosaVersion until = TosaVersion::v1_1;
};

std::span<const OperatorRow> operator_table();
const OperatorRow& row_of(OpKind kind);
std::string_view name_of(OpKind kind);
OpFamily family_of(OpKind kind);

/// Of an operator whose row has a count of inputs.
inline int output_count(OpKind kind) {
  return family_of(kind) == OpFamily::fourier || kind == OpKind::cast_to_block_scaled ? 2 : 1;
}
/// "0.80"
std::string_view name_of(TosaVersion version);

/// Whether a dot product rounds its sums to the result's type before it adds the bias, as from 1.0.
bool narrows_before_bias(const Graph& graph, const Operator& op);

/// The scalar arithmetic of an operator of a checked graph.
ElementOp element_op_of(const Graph& graph, const Operator& op);
Reduction reduction_of(const Graph& graph, const Operator& op);
Resampling resampling_of(const Graph& graph, const Operator& op);

}  // namespace tosim
