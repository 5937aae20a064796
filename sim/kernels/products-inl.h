// Matrix products of packed operands. A few rows of sums stay in registers while their inputs pass
// a panel of weights. Each lane adds its terms in order, and rounds a float product before it adds
// it, so the sums have the plain effect's bits. Highway includes this once for each instruction
// set.
#if defined(TOSIM_PRODUCTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_PRODUCTS_INL_H
#undef TOSIM_PRODUCTS_INL_H
#else
#define TOSIM_PRODUCTS_INL_H
#endif

#include <cstdint>
#include <cstring>

#include "model/base/rounding.h"
#include "sim/kernels/floats-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// Operands are 32-bit words, each of one or more terms. A panel of weights has the words of this
/// many channels side by side, for one word of terms after another.
constexpr int64_t kPanel = 2 * kLanes;

/// Two int16 inputs by two int16 weights.
struct PairProduct {
  static HWY_INLINE WordVector add(WordVector sum, WordVector inputs, WordVector weights) {
    const hn::ScalableTag<int32_t> wide;
    const hn::ScalableTag<int16_t> narrow;
    WordVector odd = hn::Zero(wide);
    const WordVector even = hn::ReorderWidenMulAccumulate(
        wide, hn::BitCast(narrow, inputs), hn::BitCast(narrow, weights), hn::Zero(wide), odd);
    return hn::Add(sum, hn::RearrangeToOddPlusEven(even, odd));
  }
};

/// One fp32 input by one fp32 weight.
struct FloatProduct {
  static HWY_INLINE WordVector add(WordVector sum, WordVector inputs, WordVector weights) {
    return as_words(hn::Add(as_reals(sum), hn::Mul(as_reals(inputs), as_reals(weights))));
  }
};

/// The same where fp32 holds every product exactly, so that one instruction may do both steps.
struct ExactProduct {
  static HWY_INLINE WordVector add(WordVector sum, WordVector inputs, WordVector weights) {
    return as_words(hn::MulAdd(as_reals(inputs), as_reals(weights), as_reals(sum)));
  }
};

/// Likewise exact products, but each of them and each sum is rounded to fp16.
struct HalfProduct {
  static HWY_INLINE RealVector to_half(RealVector values) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    const hn::ScalableTag<float> real;
    return hn::PromoteTo(real, hn::DemoteTo(hn::Rebind<hwy::float16_t, decltype(real)>(), values));
#else
    return as_reals(SmallFormat(Type::fp16).round(as_words(values)));
#endif
  }

  static HWY_INLINE WordVector add(WordVector sum, WordVector inputs, WordVector weights) {
    const RealVector product = to_half(hn::Mul(as_reals(inputs), as_reals(weights)));
    return as_words(to_half(hn::Add(as_reals(sum), product)));
  }
};

#if HWY_NATIVE_FMA
/// A faster HalfProduct, for sums that start from +0 and in which nothing overflows. A value that
/// is added to one 2^13 times as large loses the 13 bits that fp32 has beyond fp16, by the rules of
/// rounding. A sum of two fp16 is exact wherever it is subnormal, but a product is not.
struct SmallHalfProduct {
  static HWY_INLINE WordVector add(WordVector sum, WordVector inputs, WordVector weights) {
    const RealVector factor = all_reals(0x1p13F);
    const RealVector subnormal_addend = all_reals(0.75F);  // Its last place is fp16's least value.
    const RealVector large_weights = hn::Mul(as_reals(magnitude_of(weights)), factor);
    const RealVector addend =
        hn::Max(hn::Mul(as_reals(magnitude_of(inputs)), large_weights), subnormal_addend);
    const RealVector product =
        hn::Sub(hn::MulAdd(as_reals(inputs), as_reals(weights), addend), addend);
    const RealVector total = hn::Add(as_reals(sum), product);
    return as_words(hn::MulSub(total, factor, hn::MulSub(total, factor, total)));
  }
};
#else
struct SmallHalfProduct : HalfProduct {};
#endif

#if HWY_TARGET == HWY_AVX3
/// Four unsigned inputs by four signed weights, without saturation; it needs VNNI. Written as an
/// intrinsic, g++ 12 copies each sum to another register and back.
struct QuadProduct {
  static HWY_INLINE WordVector add(WordVector sum, WordVector inputs, WordVector weights) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(inputs.raw), "v"(weights.raw));
    return sum;
  }
};
#endif

/// Rows of `depth` words, `stride` words apart, and as many rows of sums.
struct PackedRows {
  const int32_t* words;
  int64_t stride;
  int64_t depth;
  int32_t* sums;
  int64_t sum_stride;
};

/// `start` is a row of sums to start each from; without it they go on from their own values.
template <typename Product, int kRows>
HWY_NOINLINE void multiply_rows(const PackedRows& rows, int64_t first, const int32_t* panel,
                                const int32_t* start) {
  const hn::ScalableTag<int32_t> tag;
  const int32_t* const words = rows.words + first * rows.stride;
  int32_t* const sums = rows.sums + first * rows.sum_stride;
  const int64_t stride = rows.stride;
  WordVector left[kRows];
  WordVector right[kRows];
#pragma GCC unroll 12
  for (int row = 0; row < kRows; ++row) {
    const int32_t* const from = start != nullptr ? start : sums + row * rows.sum_stride;
    left[row] = hn::LoadU(tag, from);
    right[row] = hn::LoadU(tag, from + kLanes);
  }
  for (int64_t word = 0, depth = rows.depth; word < depth; ++word, panel += kPanel) {
    const WordVector left_weights = hn::Load(tag, panel);
    const WordVector right_weights = hn::Load(tag, panel + kLanes);
#pragma GCC unroll 12
    for (int row = 0; row < kRows; ++row) {
      const WordVector inputs = hn::Set(tag, words[row * stride + word]);
      left[row] = Product::add(left[row], inputs, left_weights);
      right[row] = Product::add(right[row], inputs, right_weights);
    }
  }
#pragma GCC unroll 12
  for (int row = 0; row < kRows; ++row) {
    hn::StoreU(left[row], tag, sums + row * rows.sum_stride);
    hn::StoreU(right[row], tag, sums + row * rows.sum_stride + kLanes);
  }
}

/// `count` panels of `depth` words each.
struct Panels {
  const int32_t* words;
  int64_t depth;
  int64_t count;

  int64_t size() const { return count * depth * kPanel; }
};

/// Adds the products of `count` rows and the panels to the rows' sums, for the rows' `depth` words
/// from `first_word` on.
template <typename Product>
void multiply(PackedRows rows, int64_t count, const Panels& panels, const int32_t* start,
              int64_t first_word = 0) {
  constexpr int kMostRows = kLanes >= 16 ? 12 : 5;  // As many as there are registers for.
  const int32_t* weights = panels.words + first_word * kPanel;
  rows.words += first_word;
  for (int64_t panel = 0; panel < panels.count; ++panel) {
    const int32_t* const from = start == nullptr ? nullptr : start + panel * kPanel;
    int64_t row = 0;
    for (; row + kMostRows <= count; row += kMostRows)
      multiply_rows<Product, kMostRows>(rows, row, weights, from);
    for (; row + 4 <= count; row += 4) multiply_rows<Product, 4>(rows, row, weights, from);
    for (; row < count; ++row) multiply_rows<Product, 1>(rows, row, weights, from);
    weights += panels.depth * kPanel;
    rows.sums += kPanel;
  }
}

/// Four words from every fourth of some rows, side by side.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> load_quads(Tag tag, const uint8_t* const* rows, int64_t offset) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::BitCast(tag, hn::LoadU(hn::Repartition<uint8_t, Tag>(), *rows + offset));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_quads(half, rows + hn::MaxLanes(half), offset),
                       load_quads(half, rows, offset));
  }
}

/// Makes panels from `channels` rows of `depth` words, which lie `stride_bytes` apart at any
/// alignment. The last panel is filled up with copies of the last row.
inline void pack_panels(const uint8_t* rows, int64_t stride_bytes, int64_t channels, int64_t depth,
                        int32_t* panels) {
  const hn::ScalableTag<int32_t> tag;
  const hn::ScalableTag<int64_t> pairs;
  const int64_t padded_channels = round_up(channels, kPanel);
  for (int64_t channel = 0; channel < padded_channels; channel += kLanes) {
    int32_t* target = panels + channel / kPanel * depth * kPanel + channel % kPanel;
    const auto put = [&](auto words) HWY_ATTR {
      hn::Store(hn::BitCast(tag, words), tag, target);
      target += kPanel;
    };
    const uint8_t* from[kLanes];
    for (int row = 0; row < kLanes; ++row)
      from[row] = rows + HWY_MIN(channel + row, channels - 1) * stride_bytes;
    int64_t word = 0;
    // Blocks of four rows by four words are transposed in registers.
    for (; word + 4 <= depth; word += 4) {
      WordVector in[4];
      for (int row = 0; row < 4; ++row) in[row] = load_quads(tag, from + row, kWordBytes * word);
      const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(tag, in[0], in[1]));
      const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(tag, in[2], in[3]));
      const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(tag, in[0], in[1]));
      const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(tag, in[2], in[3]));
      put(hn::InterleaveLower(pairs, low01, low23));
      put(hn::InterleaveUpper(pairs, low01, low23));
      put(hn::InterleaveLower(pairs, high01, high23));
      put(hn::InterleaveUpper(pairs, high01, high23));
    }
    for (; word < depth; ++word, target += kPanel) {
      for (int row = 0; row < kLanes; ++row)
        std::memcpy(target + row, from[row] + kWordBytes * word, kWordBytes);
    }
  }
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
