// One element-wise step on a strip of values. Its loops have no branches, so that they become
// vector code: a failed REQUIRE only sets bits, which are tested when the strip is done. Highway
// includes this once for each instruction set.
#if defined(TOSIM_STRIP_STEP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_STRIP_STEP_INL_H
#undef TOSIM_STRIP_STEP_INL_H
#else
#define TOSIM_STRIP_STEP_INL_H
#endif

#include "sim/kernels/words-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

enum class StripOutcome : uint8_t { done, require_failed, not_covered };

/// Aligned arrays of whole vectors.
struct StripOperands {
  const int32_t* a;
  const int32_t* b;
  const int32_t* c;
  int32_t* result;
  int64_t count;

  /// `function(a, b, c, faults)` sets bits of `faults` for a failed REQUIRE.
  template <typename Function>
  HWY_INLINE StripOutcome map(const Function& function) const {
    const int32_t* HWY_RESTRICT first = a;
    const int32_t* HWY_RESTRICT second = b;
    const int32_t* HWY_RESTRICT third = c;
    int32_t* HWY_RESTRICT to = result;
    int32_t faults = 0;
    for (int64_t index = 0, end = count; index < end; ++index)
      to[index] = function(first[index], second[index], third[index], faults);
    return faults == 0 ? StripOutcome::done : StripOutcome::require_failed;
  }

  /// The same for `function(a, b)` on vectors, which cannot fail.
  template <typename Function>
  HWY_INLINE StripOutcome map_vectors(const Function& function) const {
    const StripOperands own = *this;
    for (int64_t index = 0; index < own.count; index += kLanes)
      store_words(function(load_words(own.a + index), load_words(own.b + index)),
                  own.result + index);
    return StripOutcome::done;
  }
};

/// The heads of those two kinds of function.
#define TOSIM_LANE                                                                        \
  [=]([[maybe_unused]] int32_t a, [[maybe_unused]] int32_t b, [[maybe_unused]] int32_t c, \
      [[maybe_unused]] int32_t & faults) HWY_ATTR
#define TOSIM_LANES [=](WordVector a, [[maybe_unused]] WordVector b) HWY_ATTR

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
