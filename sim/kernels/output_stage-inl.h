// The array's output stage, for rows of sums. The commonest case, from int32 through a bias, a
// rescale and a clamp to dense int8, has the fastest way; other integers take 64-bit lanes, and
// floats theirs. What is left goes through the plain effect's finish_sum(). Highway includes this
// once for each instruction set.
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
#include "sim/kernels/float_steps-inl.h"
#include "sim/kernels/rescaling-inl.h"
#include "sim/kernels/runs-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

inline bool rescales_to_dense_int8(const MacCommand& mac) {
  if (mac.accumulator_type != Type::int32 || mac.result_type != Type::int32 || !mac.rescale)
    return false;
  const ElementOp& op = mac.rescale->op;
  return is_plain_rescale(op) && op.input_type == Type::int32 && op.output_type == Type::int8 &&
         mac.window.output_channel_stride == 1;
}

inline bool is_int8_clamp(const ElementOp& op) {
  return op.function == ElementFunction::clamp && op.input_type == Type::int8 &&
         fits(Type::int8, op.first.integer) && fits(Type::int8, op.second.integer);
}

/// Whether it is one between signed integers that WideRescale and 64-bit lanes can do.
inline bool has_plain_integer_stage(const MacCommand& mac) {
  if (mac.result_type != mac.accumulator_type) return false;
  if (mac.rescale && !WideRescale::covers(mac.rescale->op)) return false;
  return !mac.clamp ||
         (mac.clamp->function == ElementFunction::clamp && !is_float(mac.clamp->input_type));
}

inline Type bias_sum_type(const MacCommand& mac) {
  return mac.narrows_before_bias ? mac.result_type : mac.accumulator_type;
}

inline bool has_plain_float_stage(const MacCommand& mac) {
  if (mac.rescale || !is_float(mac.result_type)) return false;
  if (mac.bias && bias_sum_type(mac) != Type::fp32 && mac.bias->type != bias_sum_type(mac))
    return false;
  return !mac.clamp ||
         (mac.clamp->function == ElementFunction::clamp && is_float(mac.clamp->input_type));
}

/// Takes the rows of a command's sums in order.
class OutputStageKernel {
 public:
  /// No sum is larger than `largest_sum` in size.
  OutputStageKernel(const MacCommand& mac, uint8_t* sram, int64_t largest_sum)
      : mac_(mac), sram_(sram), position_(mac.window) {
    if (!mac.carry.last) {
      way_ = Way::carrying;
      carried.reserve(position_count(mac.window) * mac.window.channels);
    } else if (is_float(mac.accumulator_type)) {
      if (has_plain_float_stage(mac)) prepare_floats();
    } else if (rescales_to_dense_int8(mac) && (!mac.clamp || is_int8_clamp(*mac.clamp)) &&
               prepare_bytes(largest_sum)) {
      way_ = Way::bytes;
    } else if (has_plain_integer_stage(mac)) {
      prepare_integers();
    }
  }

  /// `sums` are int64, int32, or the bits of fp32; it uses them up, in whole vectors. A failed
  /// REQUIRE gives false, or throws.
  template <typename Sum>
  bool take(Sum* sums) {
    const int64_t channels = mac_.window.channels;
    const auto scalar_at = [&, is_real = is_float(mac_.accumulator_type)](int64_t channel) {
      return Scalar{is_real ? int64_t{static_cast<uint32_t>(sums[channel])} : sums[channel]};
    };
    if (way_ == Way::carrying) {
      const int64_t first = std::ssize(carried);
      carried.resize(first + channels);
      for (int64_t channel = 0; channel < channels; ++channel)
        carried[first + channel] = scalar_at(channel);
      return true;
    }
    uint8_t* const output = sram_ + position_.output_address();
    position_.advance();
    if constexpr (std::is_same_v<Sum, int32_t>) {
      if (way_ == Way::bytes) return rescale(sums, output);
      if (way_ == Way::floats) return finish_floats(sums, output);
    }
    if (way_ == Way::integers) return finish_integers(sums, output);
    for (int64_t channel = 0; channel < channels; ++channel) {
      store_scalar(mac_.output_type(), finish_sum(mac_, sram_, channel, scalar_at(channel)),
                   output + channel * mac_.window.output_channel_stride);
    }
    return true;
  }

  CarriedSums carried;  ///< The sums taken, unless the command is the last of its reduction.

 private:
  enum class Way : uint8_t { plain, carrying, bytes, integers, floats };

  /// The bias and the scale of as many channels as a vector has lanes.
  struct alignas(kCacheLineBytes) ChannelGroup {
    int32_t bias[kLanes];
    Scale<int32_t[kLanes]> scale;
  };

  int64_t value_of(const ChannelValues& values, int64_t channel) const {
    return load_scalar(values.type, sram_ + values.address + channel * values.stride).integer;
  }

  void prepare_floats() {
    way_ = Way::floats;
    if (!mac_.bias || mac_.starts_from_bias()) return;
    float_biases_.resize(round_up(mac_.window.channels, kLanes));
    for (int64_t channel = 0; channel < mac_.window.channels; ++channel)
      float_biases_[channel] = static_cast<int32_t>(value_of(*mac_.bias, channel));
  }

  bool finish_floats(int32_t* sums, uint8_t* output) const {
    const int64_t count = mac_.window.channels;
    if (mac_.narrows_before_bias) round_floats(mac_.result_type, sums, count);
    if (!float_biases_.empty()) {
      map_words(
          sums, float_biases_.data(), count,
          TOSIM_LANES { return as_words(hn::Add(as_reals(a), as_reals(b))); });
      if (bias_sum_type(mac_) != mac_.result_type) round_floats(bias_sum_type(mac_), sums, count);
    }
    round_floats(mac_.result_type, sums, count);
    if (mac_.clamp)
      map_words(sums, count, [op = *mac_.clamp](WordVector values) HWY_ATTR {
        return clamp_floats(op, values);
      });
    encode_floats(mac_.result_type, sums, count);
    store_run(mac_.result_type, sums, count, output, mac_.window.output_channel_stride);
    return true;
  }

  void prepare_integers() {
    way_ = Way::integers;
    results_.resize(mac_.window.channels);
    for (int64_t channel = 0; channel < mac_.window.channels; ++channel) {
      biases_.push_back(mac_.bias ? value_of(*mac_.bias, channel) : 0);
      if (!fits(Type::int48, biases_.back())) way_ = Way::plain;
      if (!mac_.rescale) continue;
      multipliers_.push_back(value_of(mac_.rescale->multiplier, channel));
      shifts_.push_back(value_of(mac_.rescale->shift, channel));
    }
  }

  template <typename Sum>
  bool finish_integers(const Sum* HWY_RESTRICT sums, uint8_t* output) {
    const int64_t count = mac_.window.channels;
    int64_t* HWY_RESTRICT results = results_.data();
    const int64_t* HWY_RESTRICT biases = biases_.data();
    const int width = width_bits(mac_.result_type);
    const int64_t least = lowest(mac_.result_type);
    uint64_t excess_bits = 0;
    for (int64_t channel = 0; channel < count; ++channel) {
      results[channel] = sums[channel] + biases[channel];
      excess_bits |= static_cast<uint64_t>(results[channel] - least) >> width;
    }
    int32_t faults = excess_bits != 0 ? 1 : 0;
    if (mac_.rescale) {
      const WideRescale scaling(mac_.rescale->op);
      const int64_t* HWY_RESTRICT multipliers = multipliers_.data();
      const int64_t* HWY_RESTRICT shifts = shifts_.data();
      for (int64_t channel = 0; channel < count; ++channel)
        results[channel] =
            scaling.apply(results[channel], multipliers[channel], shifts[channel], faults);
    }
    if (mac_.clamp) {
      const int64_t low = mac_.clamp->first.integer;
      const int64_t high = mac_.clamp->second.integer;
      for (int64_t channel = 0; channel < count; ++channel)
        results[channel] = std::min(std::max(results[channel], low), high);
    }
    store_run(mac_.output_type(), results, count, output, mac_.window.output_channel_stride);
    return faults == 0;
  }

  /// False if a channel has a bad scale, or a bias with which a sum could overflow.
  bool prepare_bytes(int64_t largest_sum) {
    const ElementOp& op = mac_.rescale->op;
    groups_.resize(ceil_div(mac_.window.channels, kLanes));
    for (int64_t channel = 0; channel < mac_.window.channels; ++channel) {
      const int64_t bias = mac_.bias ? value_of(*mac_.bias, channel) : 0;
      const int64_t multiplier = value_of(mac_.rescale->multiplier, channel);
      const int64_t shift = value_of(mac_.rescale->shift, channel);
      if (!is_valid_scale(multiplier, shift) || !fits(Type::int32, bias) ||
          std::abs(bias) + largest_sum > INT32_MAX)
        return false;
      ChannelGroup& group = groups_[channel / kLanes];
      group.bias[channel % kLanes] = static_cast<int32_t>(bias);
      for_each_field(group.scale, scale_of(multiplier, shift, op.round),
                     [&](auto& lanes, int32_t field) { lanes[channel % kLanes] = field; });
    }
    zero_point_ = static_cast<int32_t>(op.second.integer);
    low_ = mac_.clamp ? static_cast<int32_t>(mac_.clamp->first.integer) : INT8_MIN;
    high_ = mac_.clamp ? static_cast<int32_t>(mac_.clamp->second.integer) : INT8_MAX;
    return true;
  }

  bool rescale(const int32_t* sums, uint8_t* output) const {
    const hn::ScalableTag<int32_t> tag;
    const hn::Rebind<uint8_t, decltype(tag)> bytes;
    const WordVector zero_point = hn::Set(tag, zero_point_);
    const WordVector low = hn::Set(tag, low_);
    const WordVector high = hn::Set(tag, high_);
    WordVector faults = hn::Zero(tag);
    const ChannelGroup* group = groups_.data();
    for (int64_t left = mac_.window.channels; left > 0; left -= kLanes) {
      Scale<WordVector> scale;
      for_each_field(scale, group->scale, [&](WordVector& field, const auto& lanes) HWY_ATTR {
        field = hn::Load(tag, lanes);
      });
      const WordVector values = hn::Add(hn::LoadU(tag, sums), hn::Load(tag, group->bias));
      check_range(values, scale, faults);
      const WordVector results =
          hn::Min(hn::Max(hn::Add(apply_scale(values, scale), zero_point), low), high);
      const auto narrow = hn::TruncateTo(bytes, hn::BitCast(hn::ScalableTag<uint32_t>(), results));
      if (left >= kLanes) {
        hn::StoreU(narrow, bytes, output);
      } else {
        uint8_t last[kLanes];
        hn::StoreU(narrow, bytes, last);
        std::memcpy(output, last, left);
      }
      sums += kLanes;
      output += kLanes;
      ++group;
    }
    return hn::AllTrue(tag, hn::Eq(faults, hn::Zero(tag)));
  }

  const MacCommand& mac_;
  uint8_t* sram_;
  WindowPosition position_;
  Way way_ = Way::plain;
  std::vector<int32_t> float_biases_;
  // For each channel, of the way of integers.
  std::vector<int64_t> biases_;
  std::vector<int64_t> multipliers_;
  std::vector<int64_t> shifts_;
  std::vector<int64_t> results_;
  // Of the way of bytes.
  std::vector<ChannelGroup> groups_;
  int32_t zero_point_ = 0;
  int32_t low_ = 0;
  int32_t high_ = 0;
};

/// What each kernel of the array is given.
struct MacKernelCall {
  const MacCommand& mac;
  uint8_t* sram;
  const CarriedSums& carried;
  OutputStageKernel& stage;

  /// Sets a row of sums to those that an output position's reduction has come to, or to `start`.
  template <typename Sum>
  HWY_INLINE void resume(int64_t position, const Sum* start, Sum* sums) const {
    const int64_t channels = mac.window.channels;
    if (mac.carry.first) {
      std::copy_n(start, channels, sums);
      return;
    }
    const Scalar* const row = &carried[position * channels];
    for (int64_t channel = 0; channel < channels; ++channel)
      sums[channel] = static_cast<Sum>(row[channel].integer);
  }
};

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
