#include "tosa/graph/operator_table.h"

#include <array>

#include "model/base/error.h"

namespace tosim {
namespace {

using enum OpFamily;
using enum TosaVersion;
using K = OpKind;
using E = ElementFunction;
using R = ReduceFunction;

// Before 1.0 the specification gives bf16 sums an fp32 result, while Arm's tools give them bf16.
#define TOSIM_DOTS                                                                       \
  "int8,int8>int32 int8,int4>int32 int16,int8>int48 fp16,fp16>fp16 fp16,fp16>fp16/fp32 " \
  "fp16,fp16>fp32@-0.90 bf16,bf16>bf16/fp32 bf16,bf16>fp32@-0.90 fp32,fp32>fp32 "        \
  "fp8e4m3,fp8e4m3>fp16@1.0- fp8e5m2,fp8e5m2>fp16@1.0- "
constexpr std::string_view kDots = TOSIM_DOTS;
constexpr std::string_view kDepthwise =
    TOSIM_DOTS "fp8e4m3,fp8e4m3>fp32@1.1- fp8e5m2,fp8e5m2>fp32@1.1-";
// The draft's text and Arm's generator differ on the narrow results, and these are those of both.
constexpr std::string_view kConvolutions = TOSIM_DOTS
    "mx|fp16,mx|fp16>fp16@1.1- mx|fp16|bf16,mx|fp16|bf16>fp16/bf16|fp32@1.1- "
    "mx|bf16,mx|bf16>bf16/bf16|fp32@1.1- mx|fp16|bf16|fp32,mx|fp16|bf16|fp32>fp32@1.1-";
#undef TOSIM_DOTS
constexpr std::string_view kProducts =
    "int8,int8>int32 int16,int16>int48 fp16,fp16>fp16 fp16,fp16>fp16/fp32@-0.50 fp16,fp16>fp32 "
    "bf16,bf16>bf16/fp32@-0.50 bf16,bf16>fp32 fp32,fp32>fp32 fp8e4m3,fp8e4m3>fp16@1.0-1.0 "
    "fp8e5m2,fp8e5m2>fp16@1.0-1.0 fp8e4m3|fp8e5m2,fp8e4m3|fp8e5m2>fp16|fp32@1.1-";
constexpr std::string_view kTransposedProducts =
    "int8,int8>int32 int16,int16>int48 fp16,fp16>fp16 mx|bf16,mx|fp16|bf16>bf16/fp32 "
    "fp16,mx|bf16>bf16/fp32 mx|fp16|bf16|fp32,mx|fp16|bf16|fp32>fp32";
constexpr std::string_view kAverages =
    "int8/int32 int16/int32 fp16 fp16/fp32 bf16/fp32 fp32 fp8e4m3|fp8e5m2/fp16@1.0-";
constexpr std::string_view kIndices =
    "int8|int16|fp16|bf16|fp32>int32 fp8e4m3|fp8e5m2>int32@1.0- int32|int64>int32@1.1- "
    "int8|int16|int32|int64|fp8e4m3|fp8e5m2|fp16|bf16|fp32>int64@1.1-";
constexpr std::string_view kCasts =
    "bool>int8|int16|int32 int8>bool|int16|int32 int16>bool|int8|int32 int32>bool|int8|int16 "
    "int8|int16|int32>fp16|bf16|fp32 fp16|bf16|fp32>int8|int16|int32 fp16|bf16>fp32 fp32>fp16|bf16 "
    "fp16|bf16|fp32>fp8e4m3|fp8e5m2@1.0- fp8e4m3|fp8e5m2>fp16|bf16|fp32@1.0- "
    "bool|int32>int64@1.1- int64>bool|int32@1.1- bool>fp32@1.1- fp32>bool@1.1-";
constexpr std::string_view kRescales =
    "int8|int16|int32|int48>int8|int16|int32 uint8>int8|int16@-0.90 int8|int16>uint8@-0.90 "
    "uint16>int16@-0.90 int16>uint16@-0.90";
constexpr std::string_view kFloats = "fp16|bf16|fp32";
constexpr std::string_view kIntegers = "int8|int16|int32 int64@1.1-";
constexpr std::string_view kWide = "int32|fp16|bf16|fp32 int64@1.1-";
constexpr std::string_view kSums = "int32|fp16|bf16|fp32 shape@0.80-0.90 int64@1.1-";
constexpr std::string_view kNumbers = "int8|int16|int32|fp16|bf16|fp32 int64@1.1-";
constexpr std::string_view kComparisons = "int32|fp16|bf16|fp32>bool int64>bool@1.1-";
constexpr std::string_view kRows =
    "int8|int16|int32|fp16|bf16|fp32 fp8e4m3|fp8e5m2@1.0-1.0 bool|int64|mx|fp8ue8m0@1.1-";
constexpr std::string_view kPadded =
    "bool|int8|int16|int32|fp16|bf16|fp32 fp8e4m3|fp8e5m2@1.0- int64@1.1-";
constexpr std::string_view kMoved =
    "bool|int8|int16|int32|fp16|bf16|fp32 fp8e4m3|fp8e5m2@1.0-1.0 int64|mx|fp8ue8m0@1.1-";
constexpr std::string_view kListed =
    "bool|int8|int16|int32|fp16|bf16|fp32 shape@0.80-0.90 fp8e4m3|fp8e5m2@1.0-1.0 "
    "int64|mx|fp8ue8m0@1.1-";

// In the order of OpKind.
constexpr auto kTable = std::to_array<OperatorRow>({
    {K::conv2d, "CONV2D", dot_product, 3, kConvolutions},
    {K::conv3d, "CONV3D", dot_product, 3, kConvolutions},
    {K::depthwise_conv2d, "DEPTHWISE_CONV2D", dot_product, 3, kDepthwise},
    {K::transpose_conv2d, "TRANSPOSE_CONV2D", dot_product, 3, kConvolutions},
    {K::fully_connected, "FULLY_CONNECTED", dot_product, 3, kDots, {}, v0_50, v0_90},
    {K::matmul, "MATMUL", dot_product, 2, kProducts},
    {K::matmul_t, "MATMUL_T", dot_product, 2, kTransposedProducts, {}, v1_1},
    {K::fft2d, "FFT2D", fourier, 2, "fp32"},
    {K::rfft2d, "RFFT2D", fourier, 1, "fp32"},
    {K::argmax, "ARGMAX", reduction, 1, kIndices, R::argmax},
    {K::argmin, "ARGMIN", reduction, 1, kIndices, R::argmin, v1_1},
    {K::avg_pool2d, "AVG_POOL2D", pool, 1, kAverages, R::average},
    {K::max_pool2d, "MAX_POOL2D", pool, 1, "int8|int16|fp16|bf16|fp32 fp8e4m3|fp8e5m2@1.0-",
     R::maximum},
    {K::reduce_all, "REDUCE_ALL", reduction, 1, "bool", R::all},
    {K::reduce_any, "REDUCE_ANY", reduction, 1, "bool", R::any},
    {K::reduce_max, "REDUCE_MAX", reduction, 1, kNumbers, R::maximum},
    {K::reduce_min, "REDUCE_MIN", reduction, 1, kNumbers, R::minimum},
    {K::reduce_product, "REDUCE_PRODUCT", reduction, 1, kFloats, R::product},
    {K::reduce_sum, "REDUCE_SUM", reduction, 1, kWide, R::sum},
    {K::resize, "RESIZE", resize, 1,
     "int8|int16|fp16|bf16|fp32 int8>int32 int16>int48 mx|fp8ue8m0@1.1-"},
    {K::abs, "ABS", elementwise, 1, kWide, E::abs},
    {K::add, "ADD", elementwise, 2, kSums, E::add},
    {K::arithmetic_right_shift, "ARITHMETIC_RIGHT_SHIFT", elementwise, 2, kIntegers,
     E::arithmetic_right_shift},
    {K::bitwise_and, "BITWISE_AND", elementwise, 2, kIntegers, E::bitwise_and},
    {K::bitwise_not, "BITWISE_NOT", elementwise, 1, kIntegers, E::bitwise_not},
    {K::bitwise_or, "BITWISE_OR", elementwise, 2, kIntegers, E::bitwise_or},
    {K::bitwise_xor, "BITWISE_XOR", elementwise, 2, kIntegers, E::bitwise_xor},
    {K::cast, "CAST", elementwise, 1, kCasts, E::cast},
    {K::ceil, "CEIL", elementwise, 1, kFloats, E::ceil},
    {K::clamp, "CLAMP", elementwise, 1, "int8|int16|fp16|bf16|fp32", E::clamp},
    {K::clz, "CLZ", elementwise, 1, "int32 int64@1.1-", E::clz},
    {K::cos, "COS", elementwise, 1, kFloats, E::cos, v1_0},
    {K::equal, "EQUAL", elementwise, 2, kComparisons, E::equal},
    {K::erf, "ERF", elementwise, 1, kFloats, E::erf, v0_70},
    {K::exp, "EXP", elementwise, 1, kFloats, E::exp},
    {K::floor, "FLOOR", elementwise, 1, kFloats, E::floor},
    {K::greater, "GREATER", elementwise, 2, kComparisons, E::greater},
    {K::greater_equal, "GREATER_EQUAL", elementwise, 2, kComparisons, E::greater_equal},
    {K::intdiv, "INTDIV", elementwise, 2, "int32 shape@0.80-0.90 int64@1.1-", E::intdiv},
    {K::log, "LOG", elementwise, 1, kFloats, E::log},
    {K::logical_and, "LOGICAL_AND", elementwise, 2, "bool", E::logical_and},
    {K::logical_left_shift, "LOGICAL_LEFT_SHIFT", elementwise, 2, kIntegers, E::logical_left_shift},
    {K::logical_not, "LOGICAL_NOT", elementwise, 1, "bool", E::logical_not},
    {K::logical_or, "LOGICAL_OR", elementwise, 2, "bool", E::logical_or},
    {K::logical_right_shift, "LOGICAL_RIGHT_SHIFT", elementwise, 2, kIntegers,
     E::logical_right_shift},
    {K::logical_xor, "LOGICAL_XOR", elementwise, 2, "bool", E::logical_xor},
    {K::maximum, "MAXIMUM", elementwise, 2, kWide, E::maximum},
    {K::minimum, "MINIMUM", elementwise, 2, kWide, E::minimum},
    {K::mul, "MUL", elementwise, 3,
     "int8|int16|int32>int32 fp16|bf16|fp32 shape@0.80-0.90 int64@1.1-", E::mul},
    {K::negate, "NEGATE", elementwise, 1, kNumbers, E::negate},
    {K::pow, "POW", elementwise, 2, kFloats, E::pow},
    {K::reciprocal, "RECIPROCAL", elementwise, 1, kFloats, E::reciprocal},
    {K::rescale, "RESCALE", elementwise, 3, kRescales, E::rescale},
    {K::rsqrt, "RSQRT", elementwise, 1, kFloats, E::rsqrt},
    {K::select, "SELECT", elementwise, 3, "bool|int8|int16|int32|fp16|bf16|fp32 int64@1.1-",
     E::select},
    {K::sigmoid, "SIGMOID", elementwise, 1, kFloats, E::sigmoid},
    {K::sin, "SIN", elementwise, 1, kFloats, E::sin, v1_0},
    {K::sub, "SUB", elementwise, 2, kSums, E::sub},
    {K::table, "TABLE", elementwise, 2, "int8 int16>int32", E::table},
    {K::tanh, "TANH", elementwise, 1, kFloats, E::tanh},
    {K::cast_to_block_scaled,
     "CAST_TO_BLOCK_SCALED",
     block_cast,
     1,
     "fp8e4m3|fp8e5m2|fp16|bf16|fp32>mx",
     {},
     v1_1},
    {K::cast_from_block_scaled,
     "CAST_FROM_BLOCK_SCALED",
     block_cast,
     2,
     "mx>fp8e4m3|fp8e5m2|fp16|bf16|fp32",
     {},
     v1_1},
    {K::concat, "CONCAT", layout, kAnyCount, kListed},
    {K::identity, "IDENTITY", layout, 1,
     "bool|int4|int8|int16|int32|int48|fp16|bf16|fp32 uint8|uint16|shape@-0.90 "
     "fp8e4m3|fp8e5m2@1.0-1.0 int64|mx|fp8ue8m0@1.1-"},
    {K::pad, "PAD", layout, 1, kPadded},
    {K::reshape, "RESHAPE", layout, 1, kMoved},
    {K::reverse, "REVERSE", layout, 1, kListed},
    {K::slice, "SLICE", layout, 1, kMoved},
    {K::tile, "TILE", layout, 1, kMoved},
    {K::transpose, "TRANSPOSE", layout, 1, kMoved},
    {K::gather, "GATHER", indexed, 2, kRows},
    {K::row_gather, "ROW_GATHER", indexed, 2, kRows, {}, v1_1},
    {K::scatter, "SCATTER", indexed, 3, kRows},
    {K::cond_if, "COND_IF", control, kAnyCount},
    {K::while_loop, "WHILE_LOOP", control, kAnyCount},
    {K::variable_read, "VARIABLE_READ", control, 1, "", {}, v1_0},
    {K::variable_write, "VARIABLE_WRITE", control, 1, "", {}, v1_0},
    {K::constant, "CONST", declaration, 0},
    {K::const_shape, "CONST_SHAPE", declaration, 0, "", {}, v0_90},
    {K::dim, "DIM", declaration, 1, "bool|int8|int16|int32|fp16|bf16|fp32>shape", {}, v0_80, v0_90},
    {K::variable, "VARIABLE", declaration, kAnyCount, "", {}, v1_0},
    {K::custom, "CUSTOM", declaration, kAnyCount},
});

constexpr bool is_in_order() {
  for (size_t index = 0; index < kTable.size(); ++index) {
    if (static_cast<size_t>(kTable[index].kind) != index) return false;
  }
  return kTable.back().kind == K::custom;
}
static_assert(is_in_order());

}  // namespace

std::span<const OperatorRow> operator_table() { return kTable; }
const OperatorRow& row_of(OpKind kind) { return kTable[static_cast<size_t>(kind)]; }
std::string_view name_of(OpKind kind) { return row_of(kind).name; }
OpFamily family_of(OpKind kind) { return row_of(kind).family; }

std::string_view name_of(TosaVersion version) {
  static constexpr std::array kNames = {"0.50", "0.60", "0.70", "0.80",
                                        "0.90", "1.0",  "1.1",  "of any version"};
  return kNames[static_cast<size_t>(version)];
}

bool narrows_before_bias(const Graph& graph, const Operator& op) {
  const Type result = graph.tensors[op.outputs[0]].type;
  return graph.version >= v1_0 && bias_of(op) && is_float(result) &&
         result != op.attributes.accumulator_type;
}

ElementOp element_op_of(const Graph& graph, const Operator& op) {
  const Attributes& attributes = op.attributes;
  const bool clamps = op.kind == K::clamp;
  return {.function = std::get<E>(row_of(op.kind).function),
          .input_type = graph.tensors[op.inputs[op.kind == K::select ? 1 : 0]].type,
          .output_type = graph.tensors[op.outputs[0]].type,
          .first = clamps ? attributes.minimum : Scalar{attributes.input_zp},
          .second = clamps ? attributes.maximum : Scalar{attributes.output_zp},
          .round = attributes.round,
          .scale32 = attributes.scale32,
          .input_unsigned = attributes.input_unsigned,
          .output_unsigned = attributes.output_unsigned,
          .ignore_nan = attributes.ignore_nan,
          .strict_domain =
              graph.version >= v1_0 && (op.kind == K::pow || op.kind == K::logical_left_shift ||
                                        op.kind == K::logical_right_shift)};
}

Reduction reduction_of(const Graph& graph, const Operator& op) {
  const Type input = graph.tensors[op.inputs[0]].type;
  Reduction result{.function = std::get<R>(row_of(op.kind).function),
                   .input_type = input,
                   .accumulator_type = input,
                   .output_type = graph.tensors[op.outputs[0]].type,
                   .input_zero_point = static_cast<int32_t>(op.attributes.input_zp),
                   .output_zero_point = static_cast<int32_t>(op.attributes.output_zp),
                   .ignore_nan = op.attributes.ignore_nan};
  if (op.kind == K::avg_pool2d) result.accumulator_type = op.attributes.accumulator_type;
  // The specification lets these be more exact than their type, and Arm's reference model is.
  if (is_float(input) && (op.kind == K::reduce_sum || op.kind == K::reduce_product)) {
    result.accumulator_type = Type::fp32;
  }
  return result;
}

Resampling resampling_of(const Graph& graph, const Operator& op) {
  const Attributes& attributes = op.attributes;
  const Tensor& input = graph.tensors[op.inputs[0]];
  return {attributes.bilinear,
          input.type,
          graph.tensors[op.outputs[0]].type,
          {attributes.scale[0], attributes.scale[1], attributes.offset[0], input.shape[1]},
          {attributes.scale[2], attributes.scale[3], attributes.offset[1], input.shape[2]}};
}

}  // namespace tosim
