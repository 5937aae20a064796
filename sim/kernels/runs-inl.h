// Moves runs of elements between the SRAM and words. An integer's word is its value, and a float's
// is its code. Types wider than a word are not for these. Highway includes this once for each
// instruction set.
#if defined(TOSIM_RUNS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_RUNS_INL_H
#undef TOSIM_RUNS_INL_H
#else
#define TOSIM_RUNS_INL_H
#endif

#include <algorithm>
#include <cstring>

#include "sim/kernels/floats-inl.h"
#include "sim/kernels/scratch.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// The vector unit's kernels work on strips of words. At this length, the strips of a usual chain
/// stay in the first-level cache.
constexpr int64_t kStrip = 512;
struct alignas(kCacheLineBytes) Strip {
  int32_t values[kStrip];
};

constexpr bool fits_word(Type type) { return size_bytes(type) <= kWordBytes; }

/// Of a word that holds a value.
HWY_INLINE Scalar scalar_of(Type type, int32_t word) {
  return {is_float(type) ? int64_t{static_cast<uint32_t>(word)} : word};
}

template <typename Stored, typename Word>
HWY_INLINE void load_elements(const uint8_t* HWY_RESTRICT from, int64_t stride, int64_t count,
                              Word* HWY_RESTRICT to) {
  const auto load = [](const uint8_t* bytes) {
    Stored element;
    std::memcpy(&element, bytes, sizeof element);
    return static_cast<Word>(element);
  };
  if (stride == sizeof(Stored)) {
    for (int64_t index = 0; index < count; ++index) to[index] = load(from + index * sizeof(Stored));
  } else if (stride == 0) {
    std::fill_n(to, count, load(from));
  } else {
    for (int64_t index = 0; index < count; ++index) to[index] = load(from + index * stride);
  }
}

template <typename Stored, typename Word>
HWY_INLINE void store_elements(const Word* HWY_RESTRICT from, int64_t count,
                               uint8_t* HWY_RESTRICT to, int64_t stride) {
  const auto store = [](Word word, uint8_t* bytes) {
    const auto element = static_cast<Stored>(word);
    std::memcpy(bytes, &element, sizeof element);
  };
  if (stride == sizeof(Stored)) {
    for (int64_t index = 0; index < count; ++index) store(from[index], to + index * sizeof(Stored));
  } else {
    for (int64_t index = 0; index < count; ++index) store(from[index], to + index * stride);
  }
}

HWY_NOINLINE inline void load_run(Type type, const uint8_t* from, int64_t stride, int64_t count,
                                  int32_t* to) {
  const bool is_signed = !is_float(type) && !is_unsigned(type);
  if (size_bytes(type) == kWordBytes) return load_elements<int32_t>(from, stride, count, to);
  if (size_bytes(type) == 2) {
    if (is_signed) return load_elements<int16_t>(from, stride, count, to);
    return load_elements<uint16_t>(from, stride, count, to);
  }
  if (is_signed) return load_elements<int8_t>(from, stride, count, to);
  load_elements<uint8_t>(from, stride, count, to);
  if (type != Type::boolean) return;
  for (int64_t index = 0; index < count; ++index) to[index] = std::min(to[index], 1);
}

/// The words may also be int64, and then so may the type.
template <typename Word>
HWY_NOINLINE void store_run(Type type, const Word* from, int64_t count, uint8_t* to,
                            int64_t stride) {
  if (size_bytes(type) == 1) return store_elements<uint8_t>(from, count, to, stride);
  if (size_bytes(type) == 2) return store_elements<uint16_t>(from, count, to, stride);
  if (size_bytes(type) == kWordBytes) return store_elements<int32_t>(from, count, to, stride);
  store_elements<Word>(from, count, to, stride);
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
