#include <bit>
#include <cmath>

#include "sim/kernels/instruction_set.h"
#include "sim/kernels/kernels.h"
#include "sim/kernels/scratch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/mac_kernel.cpp"
#include <hwy/foreach_target.h>

#include "sim/kernels/output_stage-inl.h"
#include "sim/kernels/products-inl.h"
#include "sim/kernels/terms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {
#ifndef TOSIM_HAS_WORDS
bool run_mac(const MacCommand& /*mac*/, uint8_t* /*sram*/, CarriedSums& /*carried*/) {
  return false;
}
#else
namespace {

/// Output positions that are gathered and multiplied together. It is a multiple of each number of
/// rows that multiply() takes at once, so only the last chunk has rows left over.
constexpr int64_t kChunkRows = 60;

struct MacKernelCall {
  const MacCommand& mac;
  uint8_t* sram;
  const CarriedSums& carried;
  OutputStageKernel& stage;
};

/// The weights as panels, where each channel has `terms` terms in `depth` words.
template <typename Term>
const int32_t* pack_weights(const MacCommand& mac, const uint8_t* sram, int64_t terms,
                            int64_t depth) {
  thread_local Scratch<int32_t> panel_memory;
  thread_local Scratch<Term> row_memory;
  const int64_t channels = mac.window.channels;
  int32_t* const panels = panel_memory.get(round_up(channels, kPanel) * depth);
  const int64_t row_bytes = kWordBytes * depth;
  const bool fills_words = row_bytes == terms * int64_t{sizeof(Term)};
  if (sizeof(Term) == size_bytes(mac.weight_type) && fills_words && has_plain_weights(mac)) {
    pack_panels(sram + mac.weight_address, mac.weight_output_stride * int64_t{sizeof(Term)},
                channels, depth, panels);
    return panels;
  }
  const int64_t length = row_bytes / int64_t{sizeof(Term)};
  Term* const rows = row_memory.get(channels * length);
  for (int64_t channel = 0; channel < channels; ++channel)
    std::fill(rows + channel * length + terms, rows + (channel + 1) * length, 0);
  gather_weights(mac, sram, rows, length, 1);
  if constexpr (std::is_same_v<Term, float>) {
    if (mac.weight_scales) scale_weights(mac, sram, rows, length);
  }
  pack_panels(reinterpret_cast<const uint8_t*>(rows), row_bytes, channels, depth, panels);
  return panels;
}

template <typename Product, typename Term>
bool run_product(const MacKernelCall& call) {
  thread_local Scratch<int32_t> row_memory;
  thread_local Scratch<int32_t> sum_memory;
  const MacCommand& mac = call.mac;
  const int64_t terms = kernel_size(mac.window) * mac.input_channels;
  const int64_t depth = ceil_div(terms * int64_t{sizeof(Term)}, kWordBytes);
  const int64_t channels = mac.window.channels;
  const int64_t width = round_up(channels, kPanel);
  const int32_t* const weights = pack_weights<Term>(mac, call.sram, terms, depth);
  // An odd number of cache lines a row keeps the rows out of each other's sets.
  constexpr int64_t kLineWords = kCacheLineBytes / kWordBytes;
  const int64_t stride = round_up(depth, kLineWords) | kLineWords;
  int32_t* const words = row_memory.get(kChunkRows * stride);
  int32_t* const start = sum_memory.get((kChunkRows + 1) * width);
  const PackedRows rows{
      .words = words, .stride = stride, .depth = depth, .sums = start + width, .sum_stride = width};
  std::fill_n(start, width, 0);
  Term padding = 0;
  if constexpr (std::is_same_v<Term, uint8_t>) {
    // The inputs keep their zero point, so the sums start from minus what a row of it gives.
    padding = static_cast<uint8_t>(mac.input_zero_point + kUnsignedOffset);
    std::memset(words, padding, kWordBytes * depth);
    PackedRows padding_row = rows;
    padding_row.sums = start;
    if (padding != 0) multiply<Product>(padding_row, 1, weights, width / kPanel, nullptr);
    for (int64_t channel = 0; channel < width; ++channel) start[channel] = -start[channel];
  }
  WindowPosition position(mac.window);
  for (int64_t first = 0, total = position_count(mac.window); first < total; first += kChunkRows) {
    const int64_t count = std::min(kChunkRows, total - first);
    for (int64_t row = 0; row < count; ++row, position.advance()) {
      auto* const row_terms = reinterpret_cast<Term*>(words + row * stride);
      gather_row(mac, call.sram, position, padding, row_terms);
      if constexpr (std::is_same_v<Term, float>) {
        if (mac.input_scales) scale_row(mac, call.sram, position, row_terms);
      }
      if (mac.carry.first) continue;
      for (int64_t channel = 0; channel < channels; ++channel) {
        rows.sums[row * width + channel] = static_cast<int32_t>(
            start[channel] + call.carried[(first + row) * channels + channel].integer);
      }
    }
    multiply<Product>(rows, count, weights, width / kPanel, mac.carry.first ? start : nullptr);
    for (int64_t row = 0; row < count; ++row) {
      if (!call.stage.take(rows.sums + row * width)) return false;
    }
  }
  return true;
}

template <typename Term, typename Sum>
bool run_depthwise(const MacKernelCall& call) {
  const MacCommand& mac = call.mac;
  const int64_t channels = mac.window.channels;
  const int64_t taps = kernel_size(mac.window);
  std::vector<Term> weights(taps * channels);
  gather_weights(mac, call.sram, weights.data(), 1, channels);
  std::vector<Term> inputs(channels);
  std::vector<Sum> sums(channels);
  std::vector<Sum> start(channels);
  for (int64_t channel = 0; channel < channels && mac.carry.first; ++channel)
    start[channel] =
        std::bit_cast<Sum>(static_cast<int32_t>(start_sum(mac, call.sram, channel).integer));
  std::vector<int32_t> bits(round_up(channels, kLanes));
  const int64_t stride = mac.window.input_channel_stride;
  WindowPosition position(mac.window);
  for (int64_t row = 0; row < position_count(mac.window); ++row, position.advance()) {
    sums = start;
    for (int64_t channel = 0; channel < channels && !mac.carry.first; ++channel)
      sums[channel] =
          std::bit_cast<Sum>(static_cast<int32_t>(call.carried[row * channels + channel].integer));
    const Term* next = weights.data();
    position.for_each_tap_or_padding([&](const auto& /*tap*/,
                                         std::optional<int64_t> address) HWY_ATTR {
      const Term* HWY_RESTRICT tap_weights = next;
      next += channels;
      Term* HWY_RESTRICT values = inputs.data();
      Sum* HWY_RESTRICT totals = sums.data();
      if (!address && !mac.pads_with_zeros) return;
      if (!address) {
        std::fill_n(values, channels, 0);
      } else if (mac.depth_multiplier == 1) {
        copy_inputs(mac, call.sram + *address + mac.depth_phase * stride, channels, values);
      } else {
        for (int64_t channel = 0; channel < channels; ++channel)
          values[channel] = input_term<Term>(
              mac,
              call.sram + *address + (mac.depth_phase + channel) / mac.depth_multiplier * stride,
              mac.input_zero_point);
      }
      for (int64_t channel = 0; channel < channels; ++channel)
        totals[channel] += values[channel] * tap_weights[channel];
    });
    std::memcpy(bits.data(), sums.data(), channels * sizeof(Sum));
    if (!call.stage.take(bits.data())) return false;
  }
  return true;
}

/// Padding may stand as an input of zero only if no weight turns that into a NaN.
bool has_finite_weights(const MacCommand& mac, const uint8_t* sram, int64_t terms) {
  std::vector<float> weights(mac.window.channels * terms);
  gather_weights(mac, sram, weights.data(), terms, 1);
  if (mac.weight_scales) scale_weights(mac, sram, weights.data(), terms);
  return std::all_of(weights.begin(), weights.end(),
                     [](float weight) { return std::isfinite(weight); });
}

bool run_integers(const MacKernelCall& call) {
  if (call.mac.depth_multiplier > 0) return run_depthwise<int16_t, int32_t>(call);
#if HWY_TARGET == HWY_AVX3
  if (call.mac.weight_zero_point == 0 && instruction_set() == InstructionSet::avx512_vnni)
    return run_product<QuadProduct, uint8_t>(call);
#endif
  return run_product<PairProduct, int16_t>(call);
}

bool run_reals(const MacKernelCall& call) {
  if (call.mac.depth_multiplier > 0) return run_depthwise<float, float>(call);
  return run_product<FloatProduct, float>(call);
}

bool sums_bytes_in_int32(const MacCommand& mac) {
  const bool has_bytes = mac.input_type == Type::int8 &&
                         (mac.weight_type == Type::int8 || mac.weight_type == Type::int4);
  return has_bytes && mac.accumulator_type == Type::int32 &&
         fits(Type::int8, mac.input_zero_point) && fits(Type::int8, mac.weight_zero_point);
}

/// A bound on the size of every partial sum of such a command, whatever its operands hold.
int64_t bound_on_sums(const MacCommand& mac, const CarriedSums& carried, int64_t terms) {
  constexpr int64_t kLargestInt8 = -int64_t{INT8_MIN};
  constexpr int64_t kLargestDifference = INT8_MAX - INT8_MIN;  // Of a value and its zero point.
  int64_t largest_carried = 0;
  if (!mac.carry.first) {
    for (const Scalar sum : carried)
      largest_carried = std::max(largest_carried, std::abs(sum.integer));
  }
  const int64_t largest_weight = mac.weight_zero_point == 0 ? kLargestInt8 : kLargestDifference;
  return largest_carried + terms * kLargestDifference * largest_weight;
}

}  // namespace

bool run_mac(const MacCommand& mac, uint8_t* sram, CarriedSums& carried) {
  constexpr int64_t kMostWeights = 1 << 26;  // Bounds the working memory that packing takes.
  const int64_t terms = kernel_size(mac.window) * mac.input_channels;
  if (terms == 0 || terms * round_up(mac.window.channels, kPanel) > kMostWeights) return false;
  const bool is_real = mac.accumulator_type == Type::fp32;
  int64_t largest_sum = 0;
  if (is_real) {
    if (!mac.pads_with_zeros && mac.depth_multiplier == 0 && !has_finite_weights(mac, sram, terms))
      return false;
  } else {
    if (!sums_bytes_in_int32(mac)) return false;
    // The lanes do not notice overflow, so a command that might overflow is left to the plain
    // effect.
    largest_sum = bound_on_sums(mac, carried, terms);
    if (largest_sum > INT32_MAX) return false;
  }
  OutputStageKernel stage(mac, sram, largest_sum);
  const MacKernelCall call{.mac = mac, .sram = sram, .carried = carried, .stage = stage};
  const bool is_done = is_real ? run_reals(call) : run_integers(call);
  if (is_done && !mac.carry.last) carried = std::move(stage.carried);
  return is_done;
}
#endif
}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tosim {

bool run_mac_tuned(const MacCommand& mac, uint8_t* sram, CarriedSums& carried) {
  return run_or_decline(TOSIM_DISPATCH(run_mac), mac, sram, carried);
}

}  // namespace tosim
#endif
