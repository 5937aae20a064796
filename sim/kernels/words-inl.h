// The vectors that the kernels work in: as many 32-bit words as the instruction set's registers
// hold. A word is an int32, the bits of an fp32, or several narrow terms. Highway includes this
// once for each instruction set.
#if defined(TOSIM_WORDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_WORDS_INL_H
#undef TOSIM_WORDS_INL_H
#else
#define TOSIM_WORDS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

// Without vectors of a fixed size, the kernels decline every command.
#undef TOSIM_HAS_WORDS
#if HWY_TARGET != HWY_SCALAR && !HWY_HAVE_SCALABLE
#define TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t kWordBytes = sizeof(int32_t);
constexpr int64_t kLanes = HWY_LANES(int32_t);
using WordVector = hn::Vec<hn::ScalableTag<int32_t>>;

HWY_INLINE WordVector all_words(int32_t value) {
  return hn::Set(hn::ScalableTag<int32_t>(), value);
}
HWY_INLINE WordVector load_words(const int32_t* words) {
  return hn::LoadU(hn::ScalableTag<int32_t>(), words);
}
HWY_INLINE void store_words(WordVector vector, int32_t* words) {
  hn::StoreU(vector, hn::ScalableTag<int32_t>(), words);
}

/// Both replace `words`, in whole vectors, by what `function` makes of them.
template <typename Function>
HWY_INLINE void map_words(int32_t* words, int64_t count, const Function& function) {
  for (int64_t index = 0; index < count; index += kLanes)
    store_words(function(load_words(words + index)), words + index);
}
template <typename Function>
HWY_INLINE void map_words(int32_t* words, const int32_t* others, int64_t count,
                          const Function& function) {
  for (int64_t index = 0; index < count; index += kLanes)
    store_words(function(load_words(words + index), load_words(others + index)), words + index);
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
