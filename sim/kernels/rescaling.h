#pragma once

#include <cstdint>

#include "model/numeric/element_op.h"
#include "model/numeric/ranges.h"

namespace tosim {

/// RESCALE with scale32 between signed types, without branches, so that loops over it vectorise.
struct Rescaling {
  explicit Rescaling(const ElementOp& op)
      : input_zero_point(static_cast<int32_t>(op.first.integer)),
        output_zero_point(static_cast<int32_t>(op.second.integer)),
        low(static_cast<int32_t>(lowest(op.output_type))),
        high(static_cast<int32_t>(highest(op.output_type))),
        rounds_twice(op.round) {}

  static bool covers(const ElementOp& op) {
    const auto is_plain = [](Type type, Scalar zero_point) {
      return type == Type::int8
                 ? fits(type, zero_point.integer)
                 : (type == Type::int16 || type == Type::int32) && zero_point.integer == 0;
    };
    return op.function == ElementFunction::rescale && op.scale32 && !op.input_unsigned &&
           !op.output_unsigned && is_plain(op.input_type, op.first) &&
           is_plain(op.output_type, op.second);
  }
  static bool is_valid(int64_t multiplier, int64_t shift) {
    return multiplier >= 0 && multiplier <= INT32_MAX && shift >= 2 && shift <= 62;
  }

  /// What depends on the shift alone.
  int64_t rounding(int64_t shift) const {
    return (int64_t{1} << (shift - 1)) + (rounds_twice && shift > 31 ? 1 << 30 : 0);
  }
  int32_t negative_rounding(int64_t shift) const {
    return rounds_twice && shift > 31 ? INT32_MIN : 0;
  }
  /// The bits that no value, nor the complement of a negative one, may have.
  static int32_t forbidden_bits(int64_t shift) { return shift >= 32 ? 0 : -(1 << (shift - 1)); }

  int32_t input_zero_point;
  int32_t output_zero_point;
  int32_t low;
  int32_t high;
  bool rounds_twice;
};

/// apply_scale_32 of a value in range, whose result is below 2^30 in size.
[[gnu::always_inline]] inline int32_t scale(int32_t value, int32_t multiplier, int64_t rounding,
                                            int32_t negative_rounding, int64_t shift) {
  return static_cast<int32_t>(
      (int64_t{value} * multiplier + rounding + ((value >> 31) & negative_rounding)) >> shift);
}

}  // namespace tosim
