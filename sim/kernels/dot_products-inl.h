// Commands of the array that are not depthwise, as matrix products. The weights are packed into
// panels once, and the output positions' terms are gathered a chunk of rows at a time. Highway
// includes this once for each instruction set.
#if defined(TOSIM_DOT_PRODUCTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_DOT_PRODUCTS_INL_H
#undef TOSIM_DOT_PRODUCTS_INL_H
#else
#define TOSIM_DOT_PRODUCTS_INL_H
#endif

#include <algorithm>
#include <cmath>
#include <vector>

#include "sim/kernels/output_stage-inl.h"
#include "sim/kernels/products-inl.h"
#include "sim/kernels/terms-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// Output positions that are gathered and multiplied together. It is a multiple of each number of
/// rows that multiply() takes at once, so only the last chunk has rows left over.
constexpr int64_t kChunkRows = 60;

/// Sums that could leave their range are looked at after so many words. That many pairs of an int16
/// by a byte cannot overflow an int32.
constexpr int64_t kStretchWords = 128;

/// The operands and the sums of one command, in working memory.
template <typename Term>
class PackedProduct {
 public:
  explicit PackedProduct(const MacKernelCall& call)
      : call_(call),
        mac_(call.mac),
        position_(mac_.window),
        terms_(kernel_size(mac_.window) * mac_.input_channels),
        width(round_up(mac_.window.channels, kPanel)) {
    thread_local Scratch<int32_t> row_memory;
    thread_local Scratch<int32_t> sum_memory;
    const int64_t depth = ceil_div(terms_ * int64_t{sizeof(Term)}, kWordBytes);
    // An odd number of cache lines a row keeps the rows out of each other's sets.
    constexpr int64_t kLineWords = kCacheLineBytes / kWordBytes;
    const int64_t stride = round_up(depth, kLineWords) | kLineWords;
    words = row_memory.get(kChunkRows * stride);
    start = sum_memory.get((kChunkRows + 1) * width);
    std::fill_n(start, (kChunkRows + 1) * width, 0);
    rows = {.words = words,
            .stride = stride,
            .depth = depth,
            .sums = start + width,
            .sum_stride = width};
    weights = {.words = pack_weights(depth), .depth = depth, .count = width / kPanel};
  }

  /// Gathers the next rows, with `padding` for the inputs that there are not. False at the end.
  bool gather_chunk(Term padding) {
    first += count;
    count = std::min(kChunkRows, position_count(mac_.window) - first);
    for (int64_t row = 0; row < count; ++row, position_.advance()) {
      int32_t* const row_words = words + row * rows.stride;
      gather_row(mac_, call_.sram, position_, padding, reinterpret_cast<Term*>(row_words));
      if constexpr (kIsFloat<Term>) {
        std::fill(row_words + terms_, row_words + rows.stride, 0);
        decode_floats(mac_.input_type, row_words, terms_);
        if (mac_.input_scales) scale_row(mac_, call_.sram, position_, row_words);
      }
    }
    return count > 0;
  }

  /// `sums` has a row of `width` for each of the chunk's.
  template <typename Sum>
  void resume_sums(const Sum* first_sums, Sum* sums) const {
    for (int64_t row = 0; row < count; ++row)
      call_.resume(first + row, first_sums, sums + row * width);
  }
  template <typename Sum>
  bool hand_on(Sum* sums) const {
    for (int64_t row = 0; row < count; ++row) {
      if (!call_.stage.take(sums + row * width)) return false;
    }
    return true;
  }

  /// The rows, for their words from `first_word` on, but no more than a stretch.
  PackedRows stretch_from(int64_t first_word) const {
    PackedRows stretch = rows;
    stretch.depth = std::min(kStretchWords, rows.depth - first_word);
    return stretch;
  }

 private:
  const int32_t* pack_weights(int64_t depth) const {
    thread_local Scratch<int32_t> panel_memory;
    thread_local Scratch<Term> row_memory;
    const int64_t channels = mac_.window.channels;
    int32_t* const panels = panel_memory.get(width * depth);
    const int64_t row_bytes = kWordBytes * depth;
    const bool fills_words = row_bytes == terms_ * int64_t{sizeof(Term)};
    if (sizeof(Term) == size_bytes(mac_.weight_type) && fills_words && has_plain_weights(mac_)) {
      pack_panels(call_.sram + mac_.weight_address,
                  mac_.weight_output_stride * int64_t{sizeof(Term)}, channels, depth, panels);
      return panels;
    }
    const int64_t length = row_bytes / int64_t{sizeof(Term)};
    Term* const terms = row_memory.get(channels * length);
    for (int64_t channel = 0; channel < channels; ++channel)
      std::fill(terms + channel * length + terms_, terms + (channel + 1) * length, 0);
    gather_weights(mac_, call_.sram, terms, length);
    if constexpr (kIsFloat<Term>) {
      decode_floats(mac_.weight_type, terms, channels * length);
      if (mac_.weight_scales) scale_weights(mac_, call_.sram, terms, length);
    }
    pack_panels(reinterpret_cast<const uint8_t*>(terms), row_bytes, channels, depth, panels);
    return panels;
  }

  const MacKernelCall& call_;
  const MacCommand& mac_;
  WindowPosition position_;
  int64_t terms_;

 public:
  int64_t width;             ///< Of a row of sums: the channels, in whole panels.
  int32_t* words = nullptr;  ///< Those of `rows`.
  int32_t* start = nullptr;  ///< A row of sums, all 0 at first.
  PackedRows rows{};
  Panels weights{};
  int64_t first = 0;  ///< The chunk's output positions.
  int64_t count = 0;
};

/// Bytes by bytes into int32, where no sum can overflow.
template <typename Product, typename Term>
bool run_byte_product(const MacKernelCall& call) {
  PackedProduct<Term> product(call);
  int32_t* const start = product.start;
  Term padding = 0;
  if constexpr (std::is_same_v<Term, uint8_t>) {
    // The inputs keep their zero point, so the sums start from minus what a row of it gives.
    padding = static_cast<uint8_t>(call.mac.input_zero_point + kUnsignedOffset);
    std::memset(product.words, padding, kWordBytes * product.rows.depth);
    PackedRows padding_row = product.rows;
    padding_row.sums = start;
    if (padding != 0) multiply<Product>(padding_row, 1, product.weights, nullptr);
    for (int64_t channel = 0; channel < product.width; ++channel) start[channel] = -start[channel];
  }
  const bool is_first = call.mac.carry.first;
  int32_t* const sums = product.rows.sums;
  while (product.gather_chunk(padding)) {
    if (!is_first) product.resume_sums(start, sums);
    for (int64_t row = 0; row < product.count && !is_first && padding != 0; ++row)
      map_words(
          sums + row * product.width, start, product.width, TOSIM_LANES { return hn::Add(a, b); });
    multiply<Product>(product.rows, product.count, product.weights, is_first ? start : nullptr);
    if (!product.hand_on(sums)) return false;
  }
  return true;
}

/// int16 inputs into int48, where no sum can overflow. Each stretch of terms is summed in int32
/// first. Weights of int16 are taken apart into their two bytes for that.
inline bool run_wide_product(const MacKernelCall& call) {
  constexpr int kByteBits = 8;
  PackedProduct<int16_t> product(call);
  std::vector<Panels> parts = {product.weights};  // The least significant first.
  thread_local Scratch<int32_t> byte_memory;
  if (call.mac.weight_type == Type::int16) {
    const int64_t size = product.weights.size();
    int32_t* const bytes = byte_memory.get(2 * size);
    const hn::ScalableTag<int16_t> tag;
    for (int64_t index = 0; index < size; index += kLanes) {
      const auto weights = hn::BitCast(tag, load_words(product.weights.words + index));
      const hn::ScalableTag<int32_t> words;
      store_words(hn::BitCast(words, hn::And(weights, hn::Set(tag, UINT8_MAX))), bytes + index);
      store_words(hn::BitCast(words, hn::ShiftRight<kByteBits>(weights)), bytes + size + index);
    }
    parts.push_back(product.weights);
    parts[0].words = bytes;
    parts[1].words = bytes + size;
  }
  std::vector<int64_t> totals(kChunkRows * product.width);
  const std::vector<int64_t> zeros(product.width);
  while (product.gather_chunk(0)) {
    product.resume_sums(zeros.data(), totals.data());
    for (int64_t word = 0; word < product.rows.depth; word += kStretchWords) {
      for (size_t part = 0; part < parts.size(); ++part) {
        multiply<PairProduct>(product.stretch_from(word), product.count, parts[part], product.start,
                              word);
        const int32_t* HWY_RESTRICT sums = product.rows.sums;
        int64_t* HWY_RESTRICT wide = totals.data();
        for (int64_t index = 0, end = product.count * product.width; index < end; ++index)
          wide[index] += int64_t{sums[index]} << (kByteBits * part);
      }
    }
    if (!product.hand_on(totals.data())) return false;
    // The lanes past the last channel are never resumed, and would grow without end.
    std::fill(totals.begin(), totals.end(), 0);
  }
  return true;
}

/// Whether a product of two such values has no more digits than fp32.
inline bool has_short_products(const MacCommand& mac) {
  return mac.input_type != Type::fp32 && mac.weight_type != Type::fp32;
}

/// Whether they also never leave the range in which fp32 has all its digits.
inline bool has_exact_products(const MacCommand& mac) {
  const auto is_small = [](Type type) { return SmallFormat::includes(type); };
  return is_small(mac.input_type) && is_small(mac.weight_type) && !mac.has_scales();
}

inline void add_half_products(const PackedProduct<FloatCode>& product, double largest_product) {
  // Rounding at most doubles what a term adds, and fp16's largest value is almost twice this.
  constexpr double kSafeSum = 0x1p15;
  const double growth = 2 * kStretchWords * largest_product;
  for (int64_t word = 0; word < product.rows.depth; word += kStretchWords) {
    const double largest_sum =
        magnitudes_of(product.rows.sums, product.count * product.width).largest;
    const auto add =
        largest_sum + growth < kSafeSum ? multiply<SmallHalfProduct> : multiply<HalfProduct>;
    add(product.stretch_from(word), product.count, product.weights, nullptr, word);
  }
}

inline bool run_float_product(const MacKernelCall& call) {
  const MacCommand& mac = call.mac;
  PackedProduct<FloatCode> product(call);
  const Magnitudes weights = magnitudes_of(product.weights.words, product.weights.size());
  // Padding may stand as an input of zero only if no weight turns that into a NaN.
  if (!mac.pads_with_zeros && std::isinf(weights.largest)) return false;
  while (product.gather_chunk(0)) {
    std::fill_n(product.rows.sums, product.count * product.width, 0);
    if (!mac.carry.first) product.resume_sums(product.start, product.rows.sums);
    const auto inputs = [&] {
      return magnitudes_of(product.words, product.count * product.rows.stride);
    };
    const auto are_normal = [&](const Magnitudes& of) {
      const FloatFormat format = format_of(Type::fp32);
      return of.least * weights.least >= std::ldexp(1, format.least_exponent) &&
             of.largest * weights.largest <= format.largest;
    };
    if (mac.accumulator_type == Type::fp16) {
      add_half_products(product, inputs().largest * weights.largest);
    } else if (has_exact_products(mac) || (has_short_products(mac) && are_normal(inputs()))) {
      multiply<ExactProduct>(product.rows, product.count, product.weights, nullptr);
    } else {
      multiply<FloatProduct>(product.rows, product.count, product.weights, nullptr);
    }
    if (!product.hand_on(product.rows.sums)) return false;
  }
  return true;
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
