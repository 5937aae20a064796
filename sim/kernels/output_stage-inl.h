// The array's output stage for rows of sums. Highway includes this once for each instruction set.
#if defined(TOSIM_OUTPUT_STAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_OUTPUT_STAGE_INL_H
#undef TOSIM_OUTPUT_STAGE_INL_H
#else
#define TOSIM_OUTPUT_STAGE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "sim/effects/array_effects.h"
#include "sim/effects/window_position.h"
#include "sim/kernels/rescaling.h"

HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// Takes the rows of a command's sums in order, as the bits of int32 or fp32 values.
class OutputStage {
 public:
  /// No sum is larger than `largest_sum` in size.
  OutputStage(const MacCommand& mac, uint8_t* sram, int64_t largest_sum)
      : mac_(mac), sram_(sram), position_(mac.window) {
    if (!mac.carry.last) return;
    is_tuned_ = mac.result_type == Type::int32 && mac.rescale &&
                Rescaling::covers(mac.rescale->op) && mac.rescale->op.input_type == Type::int32 &&
                mac.output_type() == Type::int8 && mac.window.output_channel_stride == 1 &&
                (!mac.clamp || (mac.clamp->function == ElementFunction::clamp &&
                                mac.clamp->input_type == Type::int8 &&
                                fits(Type::int8, mac.clamp->first.integer) &&
                                fits(Type::int8, mac.clamp->second.integer)));
    if (is_tuned_) prepare(largest_sum);
  }

  /// False if a REQUIRE fails; so is an Error.
  bool take(const int32_t* sums) {
    const int64_t channels = mac_.window.channels;
    uint8_t* const output = sram_ + (mac_.carry.last ? position_.output_address() : 0);
    position_.advance();
    if (is_tuned_) return rescale(sums, reinterpret_cast<int8_t*>(output));
    const bool is_real = is_float(mac_.accumulator_type);
    for (int64_t channel = 0; channel < channels; ++channel) {
      const Scalar sum{is_real ? int64_t{static_cast<uint32_t>(sums[channel])} : sums[channel]};
      if (mac_.carry.last) {
        store_scalar(mac_.output_type(), finish_sum(mac_, sram_, channel, sum),
                     output + channel * mac_.window.output_channel_stride);
      } else {
        carried.push_back(sum);
      }
    }
    return true;
  }

  CarriedSums carried;

 private:
  void prepare(int64_t largest_sum) {
    const int64_t channels = mac_.window.channels;
    const Rescaling rescaling(mac_.rescale->op);
    narrow_.resize(4 * channels);
    wide_.resize(2 * channels);
    for (int64_t channel = 0; channel < channels; ++channel) {
      const auto value = [&](const ChannelValues& values) {
        return load_scalar(values.type, sram_ + values.address + channel * values.stride).integer;
      };
      const int64_t bias = mac_.bias ? value(*mac_.bias) : 0;
      const int64_t multiplier = value(mac_.rescale->multiplier);
      const int64_t shift = value(mac_.rescale->shift);
      is_tuned_ = Rescaling::is_valid(multiplier, shift) && fits(Type::int32, bias) &&
                  std::abs(bias) + largest_sum <= INT32_MAX;
      if (!is_tuned_) return;
      narrow_[channel] = static_cast<int32_t>(bias);
      narrow_[channels + channel] = static_cast<int32_t>(multiplier);
      narrow_[2 * channels + channel] = rescaling.negative_rounding(shift);
      narrow_[3 * channels + channel] = Rescaling::forbidden_bits(shift);
      wide_[channel] = rescaling.rounding(shift);
      wide_[channels + channel] = shift;
    }
    zero_point_ = rescaling.output_zero_point;
    low_ = mac_.clamp ? static_cast<int32_t>(mac_.clamp->first.integer) : rescaling.low;
    high_ = mac_.clamp ? static_cast<int32_t>(mac_.clamp->second.integer) : rescaling.high;
  }

  bool rescale(const int32_t* HWY_RESTRICT sums, int8_t* HWY_RESTRICT output) const {
    const int64_t channels = mac_.window.channels;
    const int32_t* HWY_RESTRICT narrow = narrow_.data();
    const int64_t* HWY_RESTRICT wide = wide_.data();
    const int32_t zero_point = zero_point_;
    const int32_t low = low_;
    const int32_t high = high_;
    int32_t faults = 0;
    for (int64_t channel = 0; channel < channels; ++channel) {
      const int32_t value = sums[channel] + narrow[channel];
      faults |= (value ^ (value >> 31)) & narrow[3 * channels + channel];
      const int32_t scaled = scale(value, narrow[channels + channel], wide[channel],
                                   narrow[2 * channels + channel], wide[channels + channel]);
      output[channel] = static_cast<int8_t>(
          std::min(std::max(scaled, low - zero_point), high - zero_point) + zero_point);
    }
    return faults == 0;
  }

  const MacCommand& mac_;
  uint8_t* sram_;
  WindowPosition position_;
  bool is_tuned_ = false;
  std::vector<int32_t>
      narrow_;  // Each channel's bias, multiplier, negative rounding, forbidden bits.
  std::vector<int64_t> wide_;  // Its rounding and its shift.
  int32_t zero_point_ = 0;
  int32_t low_ = 0;
  int32_t high_ = 0;
};

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
