#pragma once

#include <cstdint>
#include <string_view>

#include "model/numeric/scalar.h"

namespace tosim {

/// The numbers are stored in program files: add at the end.
enum class ElementFunction : uint8_t {
  identity,
  add,
  sub,
  mul,  ///< (a, b, shift)
  intdiv,
  maximum,
  minimum,
  pow,
  arithmetic_right_shift,
  logical_left_shift,
  logical_right_shift,
  bitwise_and,
  bitwise_or,
  bitwise_xor,
  bitwise_not,
  logical_and,
  logical_or,
  logical_xor,
  logical_not,
  equal,
  greater,
  greater_equal,
  select,  ///< (condition, if true, if false)
  abs,
  negate,
  clz,
  ceil,
  floor,
  exp,
  log,
  reciprocal,
  rsqrt,
  sigmoid,
  tanh,
  erf,
  sin,
  cos,
  clamp,
  cast,
  rescale,      ///< (value, multiplier, shift)
  table,        ///< (value, table); see look_up
  block_scale,  ///< See block_scale.h.
  to_scaled,    ///< (value, scale): the value over the scale, rounded to the output type.
  from_scaled,  ///< (value, scale): their product, likewise.
};

inline constexpr ElementFunction kLastElementFunction = ElementFunction::from_scaled;

/// An element-wise function with everything that decides its result, in any TOSA version.
struct ElementOp {
  ElementFunction function = ElementFunction::identity;
  Type input_type = Type::int8;  ///< For select, the type of the two choices.
  Type output_type = Type::int8;
  /// clamp: the lower and upper bounds. rescale and negate: the input and output zero points.
  /// block_scale: the least magnitude that might overflow.
  Scalar first;
  Scalar second;
  /// rescale: double rounding. arithmetic_right_shift: rounding. block_scale: `first` still fits.
  bool round = false;
  bool scale32 = false;
  bool input_unsigned = false;
  bool output_unsigned = false;
  bool ignore_nan = false;
  /// The REQUIREs that TOSA 1.0 added: a logical shift is below the type's width, rather than
  /// below 32, and pow takes finite arguments and no negative base.
  bool strict_domain = false;

  bool operator==(const ElementOp&) const = default;
};

std::string_view name_of(ElementFunction function);
int argument_count(ElementFunction function);

/// Any function but table. A failed REQUIRE throws Failure::unpredictable with the rule and the
/// values; the caller adds the operator and the element.
Scalar evaluate(const ElementOp& op, Scalar a, Scalar b = {}, Scalar c = {});

/// The table function. `table` holds table_entries() elements of the input type.
Scalar look_up(const ElementOp& op, Scalar value, const uint8_t* table);
constexpr int64_t table_entries(Type input_type) { return input_type == Type::int8 ? 256 : 513; }

}  // namespace tosim
