// The element-wise steps of integers, on strips. Highway includes this once for each instruction
// set.
#if defined(TOSIM_INTEGER_STEPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_INTEGER_STEPS_INL_H
#undef TOSIM_INTEGER_STEPS_INL_H
#else
#define TOSIM_INTEGER_STEPS_INL_H
#endif

#include <algorithm>
#include <cstring>

#include "sim/kernels/rescaling-inl.h"
#include "sim/kernels/strip_step-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// The multiplier and the shift must be the same for the whole strip. False for a failed REQUIRE.
inline bool rescale_strip(const ElementOp& op, const StripOperands& strip) {
  const int32_t multiplier = strip.b[0];
  const int32_t shift = strip.c[0];
  if (!is_valid_scale(multiplier, shift)) return false;
  const hn::ScalableTag<int32_t> tag;
  const auto all = [tag](int64_t value)
                       HWY_ATTR { return hn::Set(tag, static_cast<int32_t>(value)); };
  Scale<WordVector> scale;
  for_each_field(scale, scale_of(multiplier, shift, op.round),
                 [&](WordVector& lanes, int32_t field) HWY_ATTR { lanes = all(field); });
  const auto run = [&](const auto& scaled) HWY_ATTR {
    const WordVector input_zero_point = all(op.first.integer);
    const WordVector output_zero_point = all(op.second.integer);
    const WordVector low = all(lowest(op.output_type));
    const WordVector high = all(highest(op.output_type));
    const StripOperands own = strip;
    WordVector faults = hn::Zero(tag);
    for (int64_t index = 0; index < own.count; index += kLanes) {
      WordVector values = hn::Sub(hn::Load(tag, own.a + index), input_zero_point);
      if (index + kLanes > own.count)
        values = hn::IfThenElseZero(hn::FirstN(tag, own.count - index), values);
      check_range(values, scale, faults);
      const WordVector results = hn::Add(scaled(values), output_zero_point);
      hn::Store(hn::Min(hn::Max(results, low), high), tag, own.result + index);
    }
    return hn::AllTrue(tag, hn::Eq(faults, hn::Zero(tag)));
  };
  // Converters widen the operands of an int8 ADD or MUL by such a power of two.
  constexpr int32_t kUnitShift = 30;
  if (multiplier == 1 << kUnitShift && shift <= kUnitShift) {
    const WordVector count = all(kUnitShift - shift);
    return run([count](WordVector values) HWY_ATTR { return shift_left(values, count); });
  }
  return run([scale](WordVector values) HWY_ATTR { return apply_scale(values, scale); });
}

/// A RESCALE whose scale is of 16 bits, or differs among the lanes.
inline StripOutcome rescale_lanes(const ElementOp& op, const StripOperands& strip) {
  const WideRescale rescale(op);
  return strip.map(TOSIM_LANE { return static_cast<int32_t>(rescale.apply(a, b, c, faults)); });
}

/// A RESCALE of int48 `sums`, which stand in for the strip's first argument. False for a failed
/// REQUIRE.
inline bool rescale_wide_sums(const ElementOp& op, const int64_t* sums,
                              const StripOperands& strip) {
  const WideRescale rescale(op);
  const StripOperands own = strip;
  int32_t faults = 0;
  for (int64_t index = 0; index < own.count; ++index) {
    const int64_t sum = wrap_to(Type::int48, sums[index]);
    own.result[index] =
        static_cast<int32_t>(rescale.apply(sum, own.b[index], own.c[index], faults));
  }
  return faults == 0;
}

inline StripOutcome look_up_strip(Type type, const uint8_t* table, const StripOperands& strip) {
  if (type == Type::int8) {
    return strip.map(TOSIM_LANE {
      return int32_t{static_cast<int8_t>(table[static_cast<int8_t>(a) - INT8_MIN])};
    });
  }
  return strip.map(TOSIM_LANE {
    constexpr int kStepBits = 7;  // The low bits of a value interpolate between two entries.
    const int32_t position = static_cast<int16_t>(a) - INT16_MIN;
    int16_t entries[2];
    std::memcpy(entries, table + (position >> kStepBits) * sizeof(int16_t), sizeof entries);
    const int32_t slope = entries[1] - entries[0];
    faults |= slope ^ static_cast<int16_t>(slope);
    return entries[0] * (1 << kStepBits) + slope * (position & ((1 << kStepBits) - 1));
  });
}

inline StripOutcome run_int32_arithmetic(const ElementOp& op, const StripOperands& strip) {
  using enum ElementFunction;
  switch (op.function) {
    case add:
      return strip.map(TOSIM_LANE {
        const auto sum = static_cast<int32_t>(static_cast<uint32_t>(a) + b);
        // It has overflowed if its sign is that of neither operand.
        faults |= ((a ^ sum) & (b ^ sum)) >> 31;
        return sum;
      });
    case sub:
      return strip.map(TOSIM_LANE {
        const auto difference = static_cast<int32_t>(static_cast<uint32_t>(a) - b);
        // It has overflowed if the operands differ in sign, and it has the sign of the second.
        faults |= ((a ^ b) & (a ^ difference)) >> 31;
        return difference;
      });
    case mul:
      return strip.map(TOSIM_LANE {
        constexpr int32_t kShiftBits = 63;  // A shift with any other bit is out of range.
        const int64_t product = int64_t{a} * b;
        const int64_t shifted = ((product >> ((c - 1U) & kShiftBits)) + 1) >> 1;
        const bool overflows = c != 0 && shifted != static_cast<int32_t>(shifted);
        faults |= (c & ~kShiftBits) | (overflows ? 1 : 0);
        return static_cast<int32_t>(c == 0 ? product : shifted);
      });
    case abs:
      return strip.map(TOSIM_LANE {
        faults |= a == INT32_MIN ? 1 : 0;
        return a < 0 ? static_cast<int32_t>(0U - a) : a;
      });
    default:
      return StripOutcome::not_covered;
  }
}

/// The steps whose result has the type of their arguments, which is a signed one.
inline StripOutcome run_shift_or_clamp(const ElementOp& op, const StripOperands& strip) {
  using enum ElementFunction;
  const int32_t shift_bits = width_bits(op.input_type) - 1;  // A shift with another is left out.
  const int32_t unused_bits = 32 - width_bits(op.input_type);
  const int32_t rounding_bit = op.round ? 1 : 0;
  const auto low = static_cast<int32_t>(op.first.integer);
  const auto high = static_cast<int32_t>(op.second.integer);
  switch (op.function) {
    case clamp:
      if (low != op.first.integer || high != op.second.integer) return StripOutcome::not_covered;
      return strip.map(TOSIM_LANE { return std::min(std::max(a, low), high); });
    case arithmetic_right_shift:
      return strip.map(TOSIM_LANE {
        faults |= b & ~shift_bits;
        const int32_t shift = b & shift_bits;
        const uint32_t doubled = static_cast<uint32_t>(a) << 1;
        return (a >> shift) + static_cast<int32_t>((doubled >> shift) & rounding_bit);
      });
    case logical_left_shift:
      return strip.map(TOSIM_LANE {
        faults |= b & ~shift_bits;
        return ((a << unused_bits) << (b & shift_bits)) >> unused_bits;
      });
    case logical_right_shift:
      return strip.map(TOSIM_LANE {
        faults |= b & ~shift_bits;
        const uint32_t moved = (static_cast<uint32_t>(a) << unused_bits) >> (b & shift_bits);
        return static_cast<int32_t>(moved) >> unused_bits;
      });
    default:
      return op.input_type == Type::int32 ? run_int32_arithmetic(op, strip)
                                          : StripOutcome::not_covered;
  }
}

/// The second argument, if there is one, has the type of the first.
inline StripOutcome run_integer_step(const ElementOp& op, const StripOperands& strip) {
  using enum ElementFunction;
  const Type from = op.input_type;
  const Type to = op.output_type;
  const bool is_signed = from == Type::int8 || from == Type::int16 || from == Type::int32;
  switch (op.function) {
    case maximum:
      return strip.map(TOSIM_LANE { return std::max(a, b); });
    case minimum:
      return strip.map(TOSIM_LANE { return std::min(a, b); });
    case equal:
      return strip.map(TOSIM_LANE { return a == b ? 1 : 0; });
    case greater:
      return strip.map(TOSIM_LANE { return a > b ? 1 : 0; });
    case greater_equal:
      return strip.map(TOSIM_LANE { return a >= b ? 1 : 0; });
    case bitwise_and:
    case logical_and:
      return strip.map(TOSIM_LANE { return a & b; });
    case bitwise_or:
    case logical_or:
      return strip.map(TOSIM_LANE { return a | b; });
    case bitwise_xor:
    case logical_xor:
      return strip.map(TOSIM_LANE { return a ^ b; });
    case cast: {
      if (op.input_unsigned || is_unsigned(to)) return StripOutcome::not_covered;
      const int32_t unused_bits = 32 - width_bits(to);
      return strip.map(TOSIM_LANE { return (a << unused_bits) >> unused_bits; });
    }
    default:
      break;
  }
  if (!is_signed) return StripOutcome::not_covered;
  if (op.function == mul && from != Type::int32 && to == Type::int32) {
    return strip.map(TOSIM_LANE {
      faults |= c;  // Only a product of int32 may be shifted.
      return static_cast<int32_t>(static_cast<uint32_t>(a) * b);
    });
  }
  return to == from ? run_shift_or_clamp(op, strip) : StripOutcome::not_covered;
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
