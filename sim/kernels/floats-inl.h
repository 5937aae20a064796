// The float types on vectors. A word holds a float of any type as the bits of an fp32, as a Scalar
// does; its code is the bits that it has in memory. The functions on arrays of words take whole
// vectors, so the arrays need room past their end. Highway includes this once for each instruction
// set.
#if defined(TOSIM_FLOATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_FLOATS_INL_H
#undef TOSIM_FLOATS_INL_H
#else
#define TOSIM_FLOATS_INL_H
#endif

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/numeric/ranges.h"
#include "model/numeric/scalar.h"
#include "sim/kernels/words-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

using RealVector = hn::Vec<hn::ScalableTag<float>>;

constexpr int kFp32FractionBits = 23;
constexpr int kFp32Bias = 127;
constexpr int kBf16Shift = 16;  ///< A bf16 is the high half of an fp32.
constexpr int32_t kInfinityBits = 0x7f80'0000;
constexpr int32_t kQuietNanBits = 0x7fc0'0000;

HWY_INLINE RealVector as_reals(WordVector words) {
  return hn::BitCast(hn::ScalableTag<float>(), words);
}
HWY_INLINE WordVector as_words(RealVector reals) {
  return hn::BitCast(hn::ScalableTag<int32_t>(), reals);
}
HWY_INLINE RealVector all_reals(float value) { return hn::Set(hn::ScalableTag<float>(), value); }
HWY_INLINE WordVector magnitude_of(WordVector words) {
  return hn::And(words, all_words(INT32_MAX));
}
HWY_INLINE WordVector sign_of(WordVector words) { return hn::And(words, all_words(INT32_MIN)); }
HWY_INLINE auto is_nan(WordVector words) {
  return hn::Gt(magnitude_of(words), all_words(kInfinityBits));
}
HWY_INLINE WordVector with_one_nan(WordVector words) {
  return hn::IfThenElse(is_nan(words), all_words(kQuietNanBits), words);
}

/// As apply_max() or apply_min().
HWY_INLINE WordVector extreme_of(WordVector a, WordVector b, bool is_maximum, bool ignore_nan) {
  const auto is_less = hn::RebindMask(hn::ScalableTag<int32_t>(), hn::Lt(as_reals(a), as_reals(b)));
  const WordVector ordered =
      is_maximum ? hn::IfThenElse(is_less, b, a) : hn::IfThenElse(is_less, a, b);
  if (!ignore_nan)
    return hn::IfThenElse(hn::Or(is_nan(a), is_nan(b)), all_words(kQuietNanBits), ordered);
  return hn::IfThenElse(is_nan(a), with_one_nan(b), hn::IfThenElse(is_nan(b), a, ordered));
}

/// fp16, or an fp8, fp6 or fp4 type: a sign, and an exponent narrower than fp32's.
class SmallFormat {
 public:
  static bool includes(Type type) {
    return is_float(type) && type != Type::fp32 && type != Type::bf16 && type != Type::mxint8 &&
           type != Type::fp8_ue8m0;
  }

  explicit SmallFormat(Type type)
      : type_(type),
        format_(format_of(type)),
        sign_shift_(32 - width_bits(type)),
        fraction_shift_(kFp32FractionBits - format_.fraction_bits),
        code_mask_((1 << (width_bits(type) - 1)) - 1),
        least_normal_code_(1 << format_.fraction_bits),
        least_normal_bits_((kFp32Bias + format_.least_exponent) << kFp32FractionBits),
        rebias_(least_normal_bits_ - (1 << kFp32FractionBits)),
        subnormal_step_(std::bit_cast<float>(least_normal_bits_ -
                                             (format_.fraction_bits << kFp32FractionBits))),
        largest_bits_(std::bit_cast<int32_t>(static_cast<float>(format_.largest))),
        largest_code_((largest_bits_ - rebias_) >> fraction_shift_) {}

  HWY_INLINE WordVector decode(WordVector codes) const {
    const WordVector code = hn::And(codes, all_words(code_mask_));
    const WordVector moved = hn::ShiftLeftSame(code, fraction_shift_);
    const RealVector steps = hn::ConvertTo(hn::ScalableTag<float>(), code);
    WordVector bits = hn::Add(moved, all_words(rebias_));
    bits = hn::IfThenElse(hn::Lt(code, all_words(least_normal_code_)),
                          as_words(hn::Mul(steps, all_reals(subnormal_step_))), bits);
    bits = hn::IfThenElse(hn::Gt(code, all_words(largest_code_)),
                          hn::Or(moved, all_words(kInfinityBits)), bits);
    return hn::Or(bits, sign_of(hn::ShiftLeftSame(codes, sign_shift_)));
  }

  /// The type must hold each value.
  HWY_INLINE WordVector encode(WordVector words) const {
    const WordVector bits = magnitude_of(words);
    const RealVector steps = hn::Mul(as_reals(bits), all_reals(1 / subnormal_step_));
    const WordVector payload =
        hn::And(hn::ShiftRightSame(bits, fraction_shift_), all_words(least_normal_code_ - 1));
    WordVector code = hn::ShiftRightSame(hn::Sub(bits, all_words(rebias_)), fraction_shift_);
    code = hn::IfThenElse(hn::Lt(bits, all_words(least_normal_bits_)),
                          hn::ConvertTo(hn::ScalableTag<int32_t>(), steps), code);
    code = hn::IfThenElse(hn::Gt(bits, all_words(kInfinityBits - 1)),
                          hn::Or(payload, all_words(largest_code_ + 1)), code);
    return hn::Or(code, hn::And(hn::BroadcastSignBit(words), all_words(code_mask_ + 1)));
  }

  /// As round_to().
  HWY_INLINE WordVector round(WordVector words) const {
    const WordVector twice_largest = all_words(largest_bits_ + (1 << kFp32FractionBits));
    const WordVector bits = hn::Min(magnitude_of(words), twice_largest);
    const WordVector power =
        hn::Max(hn::And(bits, all_words(kInfinityBits)), all_words(least_normal_bits_));
    // The last place of this addend is that of the result, so the addition does the rounding.
    const RealVector addend =
        as_reals(hn::Add(power, all_words(fraction_shift_ << kFp32FractionBits)));
    const WordVector nearest = as_words(hn::Sub(hn::Add(as_reals(bits), addend), addend));
    const auto overflows = hn::Gt(nearest, all_words(largest_bits_));
    const bool saturates = needs_scales(type_);
    const WordVector held =
        hn::IfThenElse(overflows, all_words(saturates ? largest_bits_ : kInfinityBits), nearest);
    const auto has_no_value = type_ == Type::fp8_e4m3 ? overflows : is_nan(words);
    return hn::IfThenElse(has_no_value, all_words(saturates ? 0 : kQuietNanBits),
                          hn::Or(held, sign_of(words)));
  }

 private:
  Type type_;
  FloatFormat format_;
  int sign_shift_;
  int fraction_shift_;
  int32_t code_mask_;  // Without the sign, as are the other codes.
  int32_t least_normal_code_;
  int32_t least_normal_bits_;
  int32_t rebias_;
  float subnormal_step_;
  int32_t largest_bits_;
  int32_t largest_code_;
};

HWY_INLINE WordVector round_to_bf16(WordVector words) {
  constexpr int32_t kLowHalf = (1 << kBf16Shift) - 1;
  const WordVector last_bit = hn::And(hn::ShiftRight<kBf16Shift>(words), all_words(1));
  const WordVector rounding = hn::Add(last_bit, all_words(kLowHalf / 2));
  return hn::AndNot(all_words(kLowHalf), hn::Add(with_one_nan(words), rounding));
}

/// From codes to values.
HWY_NOINLINE inline void decode_floats(Type type, int32_t* words, int64_t count) {
  if (type == Type::fp32) return;
  if (type == Type::bf16)
    return map_words(words, count,
                     [](WordVector codes) HWY_ATTR { return hn::ShiftLeft<kBf16Shift>(codes); });
  if (SmallFormat::includes(type)) {
    const SmallFormat format(type);
    return map_words(words, count,
                     [format](WordVector codes) HWY_ATTR { return format.decode(codes); });
  }
  if (type == Type::mxint8) {
    const float step = std::ldexp(1.0F, -format_of(type).fraction_bits);
    for (int64_t index = 0; index < count; ++index)
      words[index] =
          std::bit_cast<int32_t>(static_cast<float>(static_cast<int8_t>(words[index])) * step);
    return;
  }
  for (int64_t index = 0; index < count; ++index) {
    const auto code = static_cast<uint8_t>(words[index]);
    words[index] = static_cast<int32_t>(load_scalar(type, &code).integer);
  }
}

/// From values that the type holds to codes, which have arbitrary bits above their bytes.
HWY_NOINLINE inline void encode_floats(Type type, int32_t* words, int64_t count) {
  if (type == Type::fp32) return;
  if (type == Type::bf16)
    return map_words(words, count,
                     [](WordVector bits) HWY_ATTR { return hn::ShiftRight<kBf16Shift>(bits); });
  if (SmallFormat::includes(type)) {
    const SmallFormat format(type);
    return map_words(words, count,
                     [format](WordVector bits) HWY_ATTR { return format.encode(bits); });
  }
  for (int64_t index = 0; index < count; ++index) {
    uint8_t code = 0;
    store_scalar(type, {static_cast<uint32_t>(words[index])}, &code);
    words[index] = code;
  }
}

/// As round_to(). A sum, product or quotient of two values of a narrower type may have been rounded
/// to fp32 first: with more than twice their digits, that never changes the result.
HWY_NOINLINE inline void round_floats(Type type, int32_t* words, int64_t count) {
  if (type == Type::fp32)
    return map_words(words, count, [](WordVector bits) HWY_ATTR { return with_one_nan(bits); });
  if (type == Type::bf16)
    return map_words(words, count, [](WordVector bits) HWY_ATTR { return round_to_bf16(bits); });
  if (SmallFormat::includes(type)) {
    const SmallFormat format(type);
    return map_words(words, count,
                     [format](WordVector bits) HWY_ATTR { return format.round(bits); });
  }
  for (int64_t index = 0; index < count; ++index)
    words[index] = std::bit_cast<int32_t>(round_to(type, std::bit_cast<float>(words[index])));
}

/// The extremes of some floats' magnitudes. A NaN counts as infinite.
struct Magnitudes {
  double least = INFINITY;  ///< Of those that are not zero.
  double largest = 0;
};

/// `count` is a multiple of the lanes.
HWY_NOINLINE inline Magnitudes magnitudes_of(const int32_t* words, int64_t count) {
  const hn::ScalableTag<int32_t> tag;
  const WordVector infinity = all_words(kInfinityBits);
  WordVector least = infinity;
  WordVector largest = hn::Zero(tag);
  for (int64_t index = 0; index < count; index += kLanes) {
    const WordVector bits = magnitude_of(hn::LoadU(tag, words + index));
    least = hn::Min(least, hn::IfThenElse(hn::Eq(bits, hn::Zero(tag)), infinity, bits));
    largest = hn::Max(largest, bits);
  }
  return {.least = std::bit_cast<float>(hn::GetLane(hn::MinOfLanes(tag, least))),
          .largest =
              std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(tag, hn::Min(largest, infinity))))};
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
