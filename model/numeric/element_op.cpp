#include "model/numeric/element_op.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <compare>

#include "model/base/error.h"
#include "model/numeric/arithmetic.h"
#include "model/numeric/block_scale.h"
#include "model/numeric/ranges.h"
#include "model/numeric/real_function.h"
#include "model/numeric/unpredictable.h"

namespace tosim {
namespace {

struct Signature {
  std::string_view name;
  int arguments;
};

// clang-format off
constexpr auto kSignatures = std::to_array<Signature>({
    {"identity", 1}, {"add", 2}, {"sub", 2}, {"mul", 3}, {"intdiv", 2}, {"maximum", 2},
    {"minimum", 2}, {"pow", 2}, {"arithmetic_right_shift", 2}, {"logical_left_shift", 2},
    {"logical_right_shift", 2}, {"bitwise_and", 2}, {"bitwise_or", 2}, {"bitwise_xor", 2},
    {"bitwise_not", 1}, {"logical_and", 2}, {"logical_or", 2}, {"logical_xor", 2},
    {"logical_not", 1}, {"equal", 2}, {"greater", 2}, {"greater_equal", 2}, {"select", 3},
    {"abs", 1}, {"negate", 1}, {"clz", 1}, {"ceil", 1}, {"floor", 1}, {"exp", 1}, {"log", 1},
    {"reciprocal", 1}, {"rsqrt", 1}, {"sigmoid", 1}, {"tanh", 1}, {"erf", 1}, {"sin", 1},
    {"cos", 1}, {"clamp", 1}, {"cast", 1}, {"rescale", 3}, {"table", 2},
    {"block_scale", 1}, {"to_scaled", 2}, {"from_scaled", 2}});
// clang-format on
static_assert(kSignatures.size() == static_cast<size_t>(kLastElementFunction) + 1);

int64_t saturate(Type type, int64_t value) {
  return std::clamp(value, lowest(type), highest(type));
}

int64_t require_shift(int64_t shift, int64_t largest) {
  if (shift < 0 || shift > largest) {
    report_unpredictable("the shift is {}, and must be from 0 to {}", shift, largest);
  }
  return std::clamp<int64_t>(shift, 0, largest);
}

int64_t multiply(const ElementOp& op, int64_t a, int64_t b, int64_t shift) {
  const auto product = static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
  shift = require_shift(shift, op.input_type == Type::int32 ? 63 : 0);
  if (shift == 0) return wrap_to(op.output_type, product);
  return require_fit(Type::int32, ((product >> (shift - 1)) + 1) >> 1, "the shifted product");
}

int64_t divide(Type type, int64_t a, int64_t b) {
  if (b == 0) {
    report_unpredictable("{} is divided by zero", a);
    return 0;
  }
  if (b == -1 && a == lowest(type)) {
    report_unpredictable("{} / -1 overflows {}", a, name_of(type));
    return highest(type);
  }
  return a / b;
}

int64_t subtract(Type type, int64_t a, int64_t b) {
  int64_t difference = 0;
  if (__builtin_sub_overflow(a, b, &difference)) {
    report_unpredictable("{} - {} overflows {}", a, b, name_of(type));
    return b < 0 ? highest(type) : lowest(type);
  }
  return require_fit(type, difference, "the difference");
}

int64_t shift_arithmetically(const ElementOp& op, int64_t value, int64_t shift) {
  shift = require_shift(shift, width_bits(op.input_type) - 1);
  return (value >> shift) + (op.round && shift > 0 ? (value >> (shift - 1)) & 1 : 0);
}

int64_t shift_logically(const ElementOp& op, int64_t value, int64_t shift) {
  const int width = width_bits(op.input_type);
  shift = require_shift(shift, op.strict_domain ? width - 1 : 31);
  const uint64_t bits = static_cast<uint64_t>(value) & (UINT64_MAX >> (64 - width));
  const bool left = op.function == ElementFunction::logical_left_shift;
  return wrap_to(op.input_type, static_cast<int64_t>(left ? bits << shift : bits >> shift));
}

int64_t negate_integer(const ElementOp& op, int64_t value) {
  const Type wide = op.input_type == Type::int64 ? Type::int64 : Type::int32;
  const int64_t negated = subtract(wide, op.first.integer, value);
  return saturate(op.output_type, apply_add(wide, {negated}, op.second).integer);
}

int64_t rescale_integer(const ElementOp& op, int64_t value, int64_t multiplier, int64_t shift) {
  const Type from = op.input_unsigned ? unsigned_type(op.input_type) : op.input_type;
  const Type to = op.output_unsigned ? unsigned_type(op.output_type) : op.output_type;
  const int64_t centred =
      subtract(Type::int48, wrap_to(from, value), wrap_to(from, op.first.integer));
  const int64_t scaled = op.scale32 ? apply_scale_32(centred, multiplier, shift, op.round)
                                    : apply_scale_16(centred, multiplier, shift);
  const Scalar result = apply_add(Type::int32, {scaled}, {wrap_to(to, op.second.integer)});
  return wrap_to(op.output_type, saturate(to, result.integer));
}

int64_t evaluate_integer(const ElementOp& op, int64_t a, int64_t b, int64_t c) {
  using enum ElementFunction;
  switch (op.function) {
    case add:
      return apply_add(op.input_type, {a}, {b}).integer;
    case sub:
      return subtract(op.input_type, a, b);
    case mul:
      return multiply(op, a, b, c);
    case intdiv:
      return divide(op.input_type, a, b);
    case arithmetic_right_shift:
      return shift_arithmetically(op, a, b);
    case logical_left_shift:
    case logical_right_shift:
      return shift_logically(op, a, b);
    case bitwise_and:
    case logical_and:
      return a & b;
    case bitwise_or:
    case logical_or:
      return a | b;
    case bitwise_xor:
    case logical_xor:
      return a ^ b;
    case bitwise_not:
    case logical_not:
      return wrap_to(op.input_type, ~a);
    case abs:
      return a < 0 ? subtract(op.input_type, 0, a) : a;
    case negate:
      return negate_integer(op, a);
    case clz:
      if (op.input_type == Type::int64) return std::countl_zero(static_cast<uint64_t>(a));
      return std::countl_zero(static_cast<uint32_t>(a));
    case rescale:
      return rescale_integer(op, a, b, c);
    default:
      fail(Failure::fault, "{} is not a function of integers", name_of(op.function));
  }
}

Scalar evaluate_float(const ElementOp& op, float a, float b, int64_t shift) {
  if (op.function == ElementFunction::mul) require_shift(shift, 0);
  if (op.function == ElementFunction::pow && op.strict_domain &&
      !(std::isfinite(a) && std::isfinite(b) && (a > 0 || (a == 0 && b > 0)))) {
    report_unpredictable(
        "{} is raised to the power {}; both must be finite, and the base must be positive, or "
        "zero with a positive exponent",
        a, b);
  }
  return rounded(op.output_type, real_function(op.function, a, b));
}

/// An int64 does not fit a double.
std::partial_ordering compare(Type type, Scalar a, Scalar b) {
  if (is_float(type)) return a.real() <=> b.real();
  return a.integer <=> b.integer;
}

Scalar convert(const ElementOp& op, Scalar value) {
  const Type from = op.input_type;
  const Type to = op.output_type;
  if (op.input_unsigned)
    value.integer &= static_cast<int64_t>(UINT64_MAX >> (64 - width_bits(from)));
  const double number = number_of(from, value);
  if (is_float(to)) return rounded(to, number);
  if (to == Type::boolean) return {number != 0 ? 1 : 0};
  if (std::isnan(number)) {
    report_unpredictable("a NaN has no value in {}", name_of(to));
    return {0};
  }
  if (!is_float(from)) return {wrap_to(to, value.integer)};
  return {saturate(to, std::llrint(std::clamp(number, -0x1p62, 0x1p62)))};
}

}  // namespace

std::string_view name_of(ElementFunction function) {
  return kSignatures.at(static_cast<size_t>(function)).name;
}

int argument_count(ElementFunction function) {
  return kSignatures.at(static_cast<size_t>(function)).arguments;
}

Scalar evaluate(const ElementOp& op, Scalar a, Scalar b, Scalar c) {
  using enum ElementFunction;
  const Type type = op.input_type;
  switch (op.function) {
    case identity:
      return a;
    case select:
      return a.integer != 0 ? b : c;
    case cast:
      return convert(op, a);
    case block_scale:
      return block_scale_for(op, a);
    case to_scaled:
      return rounded(op.output_type, static_cast<double>(a.real()) / b.real());
    case from_scaled:
      return rounded(op.output_type, scaled(a, b).real());
    case maximum:
      return apply_max(type, a, b, op.ignore_nan);
    case minimum:
      return apply_min(type, a, b, op.ignore_nan);
    case clamp:
      return apply_min(type, apply_max(type, a, op.first, op.ignore_nan), op.second, op.ignore_nan);
    case equal:
      return {std::is_eq(compare(type, a, b)) ? 1 : 0};
    case greater:
      return {std::is_gt(compare(type, a, b)) ? 1 : 0};
    case greater_equal:
      return {std::is_gteq(compare(type, a, b)) ? 1 : 0};
    default:
      if (is_float(type)) return evaluate_float(op, a.real(), b.real(), c.integer);
      return {evaluate_integer(op, a.integer, b.integer, c.integer)};
  }
}

Scalar look_up(const ElementOp& op, Scalar value, const uint8_t* table) {
  if (op.input_type == Type::int8) {
    return load_scalar(Type::int8, table + wrap_to(Type::int8, value.integer) + 128);
  }
  const int64_t position = wrap_to(Type::int16, value.integer) + 32768;
  const int64_t entry = position >> 7;
  const int64_t base = load_scalar(Type::int16, table + 2 * entry).integer;
  const int64_t next = load_scalar(Type::int16, table + 2 * (entry + 1)).integer;
  if (!fits(Type::int16, next - base)) {
    report_unpredictable("table entries {} and {} differ by {}, which overflows int16", entry,
                         entry + 1, next - base);
  }
  return {base * 128 + (next - base) * (position & 127)};
}

}  // namespace tosim
