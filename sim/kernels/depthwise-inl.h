// Depthwise commands of the array, with the lanes along the channels. Highway includes this once
// for each instruction set.
#if defined(TOSIM_DEPTHWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_DEPTHWISE_INL_H
#undef TOSIM_DEPTHWISE_INL_H
#else
#define TOSIM_DEPTHWISE_INL_H
#endif

#include <vector>

#include "sim/kernels/output_stage-inl.h"
#include "sim/kernels/products-inl.h"
#include "sim/kernels/terms-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// The input of each output channel at one tap.
template <typename Term>
HWY_INLINE void spread_inputs(const MacCommand& mac, const uint8_t* first, Term* values,
                              Term* spare) {
  const int64_t channels = mac.window.channels;
  if (mac.depth_multiplier == 1)
    return copy_inputs(mac, first + mac.depth_phase * mac.window.input_channel_stride, channels,
                       values);
  const int64_t skipped = mac.depth_phase / mac.depth_multiplier;
  const int64_t inputs = ceil_div(mac.depth_phase + channels, mac.depth_multiplier) - skipped;
  copy_inputs(mac, first + skipped * mac.window.input_channel_stride, inputs, spare);
  for (int64_t channel = 0; channel < channels; ++channel)
    values[channel] = spare[(mac.depth_phase + channel) / mac.depth_multiplier - skipped];
}

/// `add_tap(sums, inputs, weights, count)` adds one term to each sum.
template <typename Term, typename Sum, typename AddTap>
bool run_depthwise(const MacKernelCall& call, const AddTap& add_tap) {
  const MacCommand& mac = call.mac;
  const int64_t channels = mac.window.channels;
  const int64_t width = round_up(channels, 2 * kLanes);  // Whole vectors, even of int16.
  const int64_t taps = kernel_size(mac.window);
  std::vector<Term> weights(taps * width);
  for (int64_t tap = 0; tap < taps; ++tap)
    copy_weights(mac, call.sram, weight_offset(mac, tap), mac.weight_output_stride, channels,
                 &weights[tap * width]);
  if constexpr (kIsFloat<Term>) decode_floats(mac.weight_type, weights.data(), taps * width);
  std::vector<Term> inputs(2 * width);
  std::vector<Sum> sums(width);
  std::vector<Sum> start(width);
  for (int64_t channel = 0; channel < channels && mac.carry.first; ++channel)
    start[channel] = static_cast<Sum>(start_sum(mac, call.sram, channel).integer);

  WindowPosition position(mac.window);
  for (int64_t row = 0; row < position_count(mac.window); ++row, position.advance()) {
    call.resume(row, start.data(), sums.data());
    const Term* next_weights = weights.data();
    position.for_each_tap_or_padding(
        [&](const KernelTap& /*tap*/, std::optional<int64_t> address) HWY_ATTR {
          const Term* const tap_weights = next_weights;
          next_weights += width;
          if (!address && !mac.pads_with_zeros) return;
          if (address) {
            spread_inputs(mac, call.sram + *address, inputs.data(), &inputs[width]);
            if constexpr (kIsFloat<Term>) decode_floats(mac.input_type, inputs.data(), channels);
          } else {
            std::fill_n(inputs.data(), channels, 0);
          }
          add_tap(sums.data(), inputs.data(), tap_weights, channels);
        });
    if (!call.stage.take(sums.data())) return false;
  }
  return true;
}

template <typename Sum>
bool run_integer_depthwise(const MacKernelCall& call) {
  return run_depthwise<int16_t, Sum>(
      call, [](Sum* HWY_RESTRICT sums, const int16_t* HWY_RESTRICT inputs,
               const int16_t* HWY_RESTRICT weights, int64_t count) HWY_ATTR {
        for (int64_t lane = 0; lane < count; ++lane)
          sums[lane] += int32_t{inputs[lane] * weights[lane]};
      });
}

template <typename Product>
bool run_float_depthwise(const MacKernelCall& call) {
  return run_depthwise<FloatCode, int32_t>(
      call,
      [](int32_t* sums, const int32_t* inputs, const int32_t* weights, int64_t count) HWY_ATTR {
        for (int64_t lane = 0; lane < count; lane += kLanes) {
          const WordVector sum = Product::add(load_words(sums + lane), load_words(inputs + lane),
                                              load_words(weights + lane));
          store_words(sum, sums + lane);
        }
      });
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
