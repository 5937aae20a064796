// The specification's apply_scale_32, restated for 32-bit lanes. A value in range can be moved left
// until the shift is at least 32. The result then lies in the product's high word, and only the low
// word's top two bits can carry into it, since every rounding is a multiple of 2^30.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/numeric/element_op.h"
#include "model/numeric/ranges.h"

namespace tosim {

/// The REQUIREs of apply_scale_32 that do not depend on the value.
inline bool is_valid_scale(int64_t multiplier, int64_t shift) {
  return multiplier >= 0 && multiplier <= INT32_MAX && shift >= 2 && shift <= 62;
}

/// A multiplier and a shift, taken apart into what the lanes need.
template <typename Lanes>
struct Scale {
  Lanes multiplier;
  Lanes left_shift;
  Lanes right_shift;        ///< Of the high word.
  Lanes high_rounding;      ///< In units of 2^32.
  Lanes low_rounding;       ///< In units of 2^30.
  Lanes negative_rounding;  ///< What a negative value adds to that.
  Lanes forbidden_bits;     ///< That no value, nor the complement of a negative one, may have.
};

/// Calls `visit(field of target, the same field of source)` for each.
template <typename To, typename From, typename Visit>
[[gnu::always_inline]] inline void for_each_field(Scale<To>& target, const Scale<From>& source,
                                                  const Visit& visit) {
  visit(target.multiplier, source.multiplier);
  visit(target.left_shift, source.left_shift);
  visit(target.right_shift, source.right_shift);
  visit(target.high_rounding, source.high_rounding);
  visit(target.low_rounding, source.low_rounding);
  visit(target.negative_rounding, source.negative_rounding);
  visit(target.forbidden_bits, source.forbidden_bits);
}

inline Scale<int32_t> scale_of(int64_t multiplier, int64_t valid_shift, bool rounds_twice) {
  const auto shift = static_cast<int32_t>(valid_shift);
  // Double rounding adds 2^30 for a value that is not negative, and takes 2^30 from one that is.
  const int32_t second_rounding = rounds_twice && shift > 31 ? 1 : 0;
  // The first rounding is half of the last place. Up to a shift of 32 that is 2^31, in the low
  // word.
  const bool rounds_in_high_word = shift > 32;
  return {.multiplier = static_cast<int32_t>(multiplier),
          .left_shift = std::max(0, 32 - shift),
          .right_shift = std::max(0, shift - 32),
          .high_rounding = rounds_in_high_word ? 1 << (shift - 33) : 0,
          .low_rounding = (rounds_in_high_word ? 0 : 2) + second_rounding,
          .negative_rounding = -2 * second_rounding,
          .forbidden_bits = shift >= 32 ? 0 : -(1 << (shift - 1))};
}

/// Any RESCALE between signed types, on 64-bit lanes. It has no branches, and sets bits of `faults`
/// for whatever might fail a REQUIRE.
class WideRescale {
 public:
  static bool covers(const ElementOp& op) {
    const auto is_plain = [](Type type, Scalar zero_point) {
      const bool is_wide = type == Type::int16 || type == Type::int32 || type == Type::int48;
      return type == Type::int8 ? fits(type, zero_point.integer)
                                : is_wide && zero_point.integer == 0;
    };
    return op.function == ElementFunction::rescale && !op.input_unsigned && !op.output_unsigned &&
           is_plain(op.input_type, op.first) && is_plain(op.output_type, op.second);
  }

  explicit WideRescale(const ElementOp& op)
      : input_zero_point_(op.first.integer),
        output_zero_point_(op.second.integer),
        low_(lowest(op.output_type)),
        high_(highest(op.output_type)),
        multiplier_bits_(op.scale32 ? INT32_MAX : INT16_MAX),
        second_rounding_(op.scale32 && op.round ? 1 << 30 : 0),
        limits_value_(op.scale32) {}

  [[gnu::always_inline]] int64_t apply(int64_t value, int64_t multiplier, int64_t given_shift,
                                       int32_t& faults) const {
    const int64_t shift = std::clamp<int64_t>(given_shift, 2, 62);
    const int64_t half = int64_t{1} << (shift - 1);
    const int64_t centred = value - input_zero_point_;
    const int64_t limit = limits_value_ ? std::min<int64_t>(half, int64_t{1} << 31) : INT64_MAX;
    const int64_t second = shift > 31 ? second_rounding_ : 0;
    const uint64_t product = static_cast<uint64_t>(centred) * static_cast<uint64_t>(multiplier);
    const int64_t scaled =
        static_cast<int64_t>(product + half + (centred < 0 ? -second : second)) >> shift;
    const int64_t result = scaled + output_zero_point_;
    const int64_t bad_bits = (shift ^ given_shift) | (multiplier & ~multiplier_bits_) |
                             (scaled ^ static_cast<int32_t>(scaled)) |
                             (result ^ static_cast<int32_t>(result));
    faults |= static_cast<int32_t>(bad_bits != 0) |
              static_cast<int32_t>((centred ^ (centred >> 63)) >= limit);
    return std::min(std::max(result, low_), high_);
  }

 private:
  int64_t input_zero_point_;
  int64_t output_zero_point_;
  int64_t low_;
  int64_t high_;
  int64_t multiplier_bits_;
  int64_t second_rounding_;
  bool limits_value_;
};

/// Whether it is one with scale32 between types of a word, which has the fastest kernel.
inline bool is_plain_rescale(const ElementOp& op) {
  return WideRescale::covers(op) && op.scale32 && op.input_type != Type::int48 &&
         op.output_type != Type::int48;
}

}  // namespace tosim
