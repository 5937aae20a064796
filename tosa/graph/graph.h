#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/tensor/tensor.h"

namespace tosim {

/// Each comment gives the operator's inputs in a checked graph, whatever version it came from.
/// Zero points, padding, shapes and permutations are always attributes there.
enum class OpKind : uint8_t {
  // (input, weight, bias). The bias has one element, or one for each output channel. After
  // those of a dot product come the scales of its input and of its weight, if it has them.
  conv2d,
  conv3d,
  depthwise_conv2d,
  transpose_conv2d,
  fully_connected,
  matmul,    // (a, b), with input_zp and weight_zp. The axes before the last two broadcast.
  matmul_t,  // Likewise, with the last two axes of b swapped.
  fft2d,     // (real, imaginary) -> (real, imaginary)
  rfft2d,    // (real) -> (real, imaginary)
  // (input)
  argmax,
  argmin,
  avg_pool2d,
  max_pool2d,
  reduce_all,
  reduce_any,
  reduce_max,
  reduce_min,
  reduce_product,
  reduce_sum,
  resize,
  // Element-wise: the arguments of the ElementFunction, which broadcast at equal rank. But the
  // shift of mul has shape [1], and the multiplier and shift of rescale have shape [1] or
  // [channels]. The second input of table is the table.
  abs,
  add,
  arithmetic_right_shift,
  bitwise_and,
  bitwise_not,
  bitwise_or,
  bitwise_xor,
  cast,
  ceil,
  clamp,
  clz,
  cos,
  equal,
  erf,
  exp,
  floor,
  greater,
  greater_equal,
  intdiv,
  log,
  logical_and,
  logical_left_shift,
  logical_not,
  logical_or,
  logical_right_shift,
  logical_xor,
  maximum,
  minimum,
  mul,
  negate,
  pow,
  reciprocal,
  rescale,
  rsqrt,
  select,
  sigmoid,
  sin,
  sub,
  table,
  tanh,
  // A block-scaled tensor is two in a checked graph: its values, and their scales.
  cast_to_block_scaled,    // (input) -> (values, scales)
  cast_from_block_scaled,  // (values, scales)

  concat,  // (inputs...)
  // (input). The output's shape says the rest for reshape, tile and the size of a slice.
  identity,
  pad,
  reshape,
  reverse,
  slice,
  tile,
  transpose,
  gather,          // (values, indices)
  row_gather,      // Likewise. The output's shape says how many rows an index stands for.
  scatter,         // (values, indices, input)
  cond_if,         // (condition, inputs...), with blocks {then, else}
  while_loop,      // (inputs...), with blocks {condition, body}
  variable_read,   // (variable) -> its current value
  variable_write,  // (value) -> variable
  // A checked graph has none of these: their outputs are constants, or they were refused.
  constant,
  const_shape,
  dim,
  variable,
  custom,
};

using TensorId = int32_t;

/// An operator uses the fields that TOSA gives it, in TOSA's order.
struct Attributes {
  Shape kernel;
  Shape stride;
  Shape dilation;
  Shape pad;  ///< Before and after, for each axis; `out_pad` for transpose_conv2d.
  Shape permutation;
  Shape start;
  Shape scale;
  Shape offset;
  Shape border;
  int32_t axis = 0;
  int64_t input_zp = 0;
  int64_t weight_zp = 0;
  int64_t output_zp = 0;
  Scalar minimum;
  Scalar maximum;
  Scalar pad_value;
  Type accumulator_type = Type::int32;
  bool bilinear = false;
  bool inverse = false;
  bool local_bound = false;
  bool ignore_nan = false;
  bool round = false;  ///< Double rounding for rescale.
  bool scale32 = false;
  bool per_channel = false;
  bool input_unsigned = false;
  bool output_unsigned = false;
  bool input_scaled = false;  ///< Of a dot product.
  bool weight_scaled = false;
  std::vector<int32_t> blocks;

  bool operator==(const Attributes&) const = default;
};

struct Operator {
  OpKind kind = OpKind::identity;
  std::vector<TensorId> inputs;
  std::vector<TensorId> outputs;
  Attributes attributes;
};

constexpr bool is_matmul(OpKind kind) { return kind == OpKind::matmul || kind == OpKind::matmul_t; }

/// The further operands of a dot product.
inline std::optional<TensorId> bias_of(const Operator& op) {
  if (is_matmul(op.kind)) return std::nullopt;
  return op.inputs[2];
}

inline std::optional<TensorId> input_scales_of(const Operator& op) {
  if (!op.attributes.input_scaled) return std::nullopt;
  return op.inputs[is_matmul(op.kind) ? 2 : 3];
}

inline std::optional<TensorId> weight_scales_of(const Operator& op) {
  if (!op.attributes.weight_scaled) return std::nullopt;
  return op.inputs.back();
}

/// In a checked graph the operators stand in an order in which they can run.
struct Block {
  std::string name;
  std::vector<TensorId> inputs;
  std::vector<TensorId> outputs;
  std::vector<Operator> operators;
};

/// `any` is for a graph built in code, which may use the types of every version.
enum class TosaVersion : uint8_t { v0_50, v0_60, v0_70, v0_80, v0_90, v1_0, v1_1, any };

/// A TOSA graph of any version. A tensor with data is a constant, unless it is a variable.
/// A block's output may be a constant or one of its inputs, and may be listed twice.
struct Graph {
  /// Where the graph came from. Its meaning is settled: only reports and error bounds ask.
  TosaVersion version = TosaVersion::any;
  std::vector<Tensor> tensors;
  std::vector<Block> blocks;  ///< The first is the main one.
  /// Tensors that variable_write changes; their data, if any, is the initial value.
  std::vector<TensorId> variables;

  const Block& main() const { return blocks.front(); }
};

}  // namespace tosim
