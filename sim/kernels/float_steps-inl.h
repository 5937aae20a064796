// The element-wise steps of floats, on strips. Arithmetic is done in fp32 and then rounded to the
// step's type. Highway includes this once for each instruction set.
#if defined(TOSIM_FLOAT_STEPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_FLOAT_STEPS_INL_H
#undef TOSIM_FLOAT_STEPS_INL_H
#else
#define TOSIM_FLOAT_STEPS_INL_H
#endif

#include <map>
#include <tuple>
#include <vector>

#include "model/numeric/element_op.h"
#include "sim/kernels/floats-inl.h"
#include "sim/kernels/strip_step-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// The step's results before they are rounded.
inline StripOutcome run_unrounded(const ElementOp& op, const StripOperands& strip) {
  using enum ElementFunction;
  if (op.function == from_scaled)
    return strip.map_vectors(TOSIM_LANES { return as_words(hn::Mul(as_reals(a), as_reals(b))); });
  // A scale is a power of two, so the quotient is exact within the range of any type with scales.
  if (op.function == to_scaled && may_have_scales(op.output_type))
    return strip.map_vectors(TOSIM_LANES { return as_words(hn::Div(as_reals(a), as_reals(b))); });
  if (op.function == cast) return strip.map_vectors(TOSIM_LANES { return a; });
  if (op.output_type != op.input_type) return StripOutcome::not_covered;
  switch (op.function) {
    case add:
      return strip.map_vectors(TOSIM_LANES { return as_words(hn::Add(as_reals(a), as_reals(b))); });
    case sub:
      return strip.map_vectors(TOSIM_LANES { return as_words(hn::Sub(as_reals(a), as_reals(b))); });
    case mul:
      return strip.map(TOSIM_LANE {
        faults |= c;  // The shift of a float product must be 0.
        return std::bit_cast<int32_t>(std::bit_cast<float>(a) * std::bit_cast<float>(b));
      });
    case reciprocal:
      return strip.map_vectors(
          TOSIM_LANES { return as_words(hn::Div(all_reals(1), as_reals(a))); });
    case abs:
      return strip.map_vectors(TOSIM_LANES { return magnitude_of(a); });
    case negate:
      return strip.map_vectors(TOSIM_LANES { return hn::Xor(a, all_words(INT32_MIN)); });
    default:
      return StripOutcome::not_covered;
  }
}

/// A function of one argument of at most 16 bits is worked out once for each value that occurs.
inline StripOutcome run_remembered(const ElementOp& op, const StripOperands& strip) {
  constexpr int32_t kUnknown = -1;  // A NaN that no result is.
  using Key = std::tuple<ElementFunction, Type, Type>;
  thread_local std::map<Key, std::vector<int32_t>> tables;
  std::vector<int32_t>& table = tables[{op.function, op.input_type, op.output_type}];
  table.resize(size_t{1} << width_bits(op.input_type), kUnknown);
  std::copy_n(strip.a, strip.count, strip.result);
  encode_floats(op.input_type, strip.result, strip.count);
  for (int64_t index = 0; index < strip.count; ++index) {
    int32_t& entry = table[strip.result[index] & (table.size() - 1)];
    if (entry == kUnknown)
      entry = static_cast<int32_t>(evaluate(op, {static_cast<uint32_t>(strip.a[index])}).integer);
    strip.result[index] = entry;
  }
  return StripOutcome::done;
}

inline StripOutcome cast_to_integer(Type type, const StripOperands& strip) {
  if (is_unsigned(type)) return StripOutcome::not_covered;
  const auto low = static_cast<double>(lowest(type));
  const auto high = static_cast<double>(highest(type));
  return strip.map(TOSIM_LANE {
    const bool has_no_value = (a & INT32_MAX) > kInfinityBits;
    faults |= has_no_value ? 1 : 0;
    const double value = std::bit_cast<float>(has_no_value ? 0 : a);
    return static_cast<int32_t>(std::rint(std::min(std::max(value, low), high)));
  });
}

inline StripOutcome cast_from_integer(const ElementOp& op, const StripOperands& strip) {
  // An int32 that fp32 does not hold would be rounded twice.
  const bool rounds_once = op.input_type != Type::int32 || op.output_type == Type::fp32;
  if (op.input_unsigned || !rounds_once) return StripOutcome::not_covered;
  strip.map_vectors(TOSIM_LANES { return as_words(hn::ConvertTo(hn::ScalableTag<float>(), a)); });
  round_floats(op.output_type, strip.result, strip.count);
  return StripOutcome::done;
}

HWY_INLINE WordVector clamp_floats(const ElementOp& op, WordVector values) {
  const WordVector low = all_words(static_cast<int32_t>(op.first.integer));
  const WordVector high = all_words(static_cast<int32_t>(op.second.integer));
  const WordVector raised = extreme_of(values, low, /*is_maximum=*/true, op.ignore_nan);
  return extreme_of(raised, high, /*is_maximum=*/false, op.ignore_nan);
}

/// The steps that choose or compare, and so round nothing.
inline StripOutcome run_comparison(const ElementOp& op, const StripOperands& strip) {
  using enum ElementFunction;
  const bool is_maximum = op.function == maximum;
  const bool ignore_nan = op.ignore_nan;
  switch (op.function) {
    case maximum:
    case minimum:
      return strip.map_vectors(TOSIM_LANES { return extreme_of(a, b, is_maximum, ignore_nan); });
    case clamp:
      return strip.map_vectors(TOSIM_LANES { return clamp_floats(op, a); });
    case equal:
      return strip.map(
          TOSIM_LANE { return std::bit_cast<float>(a) == std::bit_cast<float>(b) ? 1 : 0; });
    case greater:
      return strip.map(
          TOSIM_LANE { return std::bit_cast<float>(a) > std::bit_cast<float>(b) ? 1 : 0; });
    case greater_equal:
      return strip.map(
          TOSIM_LANE { return std::bit_cast<float>(a) >= std::bit_cast<float>(b) ? 1 : 0; });
    default:
      return StripOutcome::not_covered;
  }
}

/// The second argument, if there is one, has the type of the first, or is a scale.
inline StripOutcome run_float_step(const ElementOp& op, const StripOperands& strip) {
  using enum ElementFunction;
  StripOutcome outcome = run_comparison(op, strip);
  if (outcome != StripOutcome::not_covered) return outcome;
  if (!is_float(op.output_type))
    return op.function == cast ? cast_to_integer(op.output_type, strip) : outcome;
  if (op.input_unsigned) return outcome;
  outcome = run_unrounded(op, strip);
  if (outcome == StripOutcome::done) round_floats(op.output_type, strip.result, strip.count);
  const bool is_real_function = op.function >= ceil && op.function <= cos;
  if (outcome == StripOutcome::not_covered && is_real_function && op.input_type != Type::fp32)
    return run_remembered(op, strip);
  return outcome;
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
