// RESCALE on vectors. Highway includes this once for each instruction set.
#if defined(TOSIM_RESCALING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_RESCALING_INL_H
#undef TOSIM_RESCALING_INL_H
#else
#define TOSIM_RESCALING_INL_H
#endif

#include "sim/kernels/rescaling.h"
#include "sim/kernels/words-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// Sets bits of `faults` for values that are out of the scale's range.
HWY_INLINE void check_range(Words values, const Scale<Words>& scale, Words& faults) {
  faults = hn::OrAnd(faults, hn::Xor(values, hn::BroadcastSignBit(values)), scale.forbidden_bits);
}

HWY_INLINE Words shift_left(Words values, Words counts) {
  const hn::ScalableTag<uint32_t> bits;
  return hn::BitCast(hn::ScalableTag<int32_t>(),
                     hn::Shl(hn::BitCast(bits, values), hn::BitCast(bits, counts)));
}

/// The result for a value in range is at most 2^30 in size.
HWY_INLINE Words apply_scale(Words values, const Scale<Words>& scale) {
  const hn::ScalableTag<int32_t> tag;
  const hn::ScalableTag<uint32_t> bits;
  const Words moved = shift_left(values, scale.left_shift);
  const Words even = hn::BitCast(tag, hn::MulEven(moved, scale.multiplier));
  const Words odd = hn::BitCast(tag, hn::MulEven(hn::DupOdd(moved), hn::DupOdd(scale.multiplier)));
  const Words high = hn::OddEven(odd, hn::DupOdd(even));
  const Words low = hn::OddEven(hn::DupEven(odd), even);
  const Words rounding =
      hn::Add(scale.low_rounding, hn::And(hn::BroadcastSignBit(values), scale.negative_rounding));
  const Words carry = hn::ShiftRight<2>(
      hn::Add(hn::BitCast(tag, hn::ShiftRight<30>(hn::BitCast(bits, low))), rounding));
  return hn::Shr(hn::Add(hn::Add(high, scale.high_rounding), carry), scale.right_shift);
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
