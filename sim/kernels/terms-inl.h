// Gathers the inputs and weights of a MAC command as rows of terms, which turns a convolution into
// a matrix product. Terms keep the command's order: kernel positions, then input channels. Padding
// becomes a term that adds nothing. Highway includes this once for each instruction set.
#if defined(TOSIM_TERMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOSIM_TERMS_INL_H
#undef TOSIM_TERMS_INL_H
#else
#define TOSIM_TERMS_INL_H
#endif

#include <algorithm>
#include <cstring>

#include "model/isa/weight_format.h"
#include "sim/effects/array_effects.h"
#include "sim/effects/window_position.h"
#include "sim/kernels/words-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// The quad product takes unsigned inputs. Flipping the top bit of an int8 adds this to it.
constexpr uint8_t kUnsignedOffset = 0x80;

/// Terms are uint8 for the quad product, int16 for the pair product, or float.
template <typename Term>
HWY_INLINE Term input_term(const MacCommand& mac, const uint8_t* bytes, int32_t zero_point) {
  if constexpr (std::is_same_v<Term, float>) return load_scalar(mac.input_type, bytes).real();
  if constexpr (std::is_same_v<Term, uint8_t>) return *bytes ^ kUnsignedOffset;
  return static_cast<Term>(static_cast<int8_t>(*bytes) - zero_point);
}

template <typename Term>
HWY_INLINE void copy_inputs(const MacCommand& mac, const uint8_t* HWY_RESTRICT from, int64_t count,
                            Term* HWY_RESTRICT to) {
  const int64_t stride = mac.window.input_channel_stride;
  const int32_t zero_point = mac.input_zero_point;
  if (std::is_same_v<Term, float> && mac.input_type == Type::fp32 && stride == 4) {
    std::memcpy(to, from, count * stride);
  } else if (std::is_same_v<Term, uint8_t> && stride == 1) {
    // Whole vectors run over the end, where the SRAM has slack and later terms will overwrite.
    const hn::ScalableTag<uint8_t> tag;
    for (int64_t index = 0; index < count; index += kWordBytes * kLanes) {
      hn::StoreU(hn::Xor(hn::LoadU(tag, from + index), hn::Set(tag, kUnsignedOffset)), tag,
                 reinterpret_cast<uint8_t*>(to) + index);
    }
  } else if (stride == 1) {
    for (int64_t index = 0; index < count; ++index)
      to[index] = input_term<Term>(mac, from + index, zero_point);
  } else {
    for (int64_t index = 0; index < count; ++index)
      to[index] = input_term<Term>(mac, from + index * stride, zero_point);
  }
}

/// All the terms of one output position.
template <typename Term>
void gather_row(const MacCommand& mac, const uint8_t* sram, const WindowPosition& position,
                Term padding, Term* row) {
  const auto& [z, y, x] = mac.window.axes;
  const int64_t channels = mac.input_channels;
  const int64_t begin = std::min(position.taps(2).begin, x.kernel);
  const int64_t end = std::max(begin, position.taps(2).end);
  const bool are_taps_adjacent =
      x.dilation * x.input_stride == channels * mac.window.input_channel_stride;
  const int64_t taps_in_run = are_taps_adjacent ? end - begin : 1;
  for (int64_t tap_z = 0; tap_z < z.kernel; ++tap_z) {
    for (int64_t tap_y = 0; tap_y < y.kernel; ++tap_y, row += x.kernel * channels) {
      if (tap_z < position.taps(0).begin || tap_z >= position.taps(0).end ||
          tap_y < position.taps(1).begin || tap_y >= position.taps(1).end) {
        std::fill_n(row, x.kernel * channels, padding);
        continue;
      }
      std::fill_n(row, begin * channels, padding);
      const int64_t address = mac.window.input_address + position.input_offset(0, tap_z) +
                              position.input_offset(1, tap_y);
      for (int64_t tap = begin; tap < end; tap += taps_in_run)
        copy_inputs(mac, sram + address + position.input_offset(2, tap), taps_in_run * channels,
                    row + tap * channels);
      std::fill_n(row + end * channels, (x.kernel - end) * channels, padding);
    }
  }
}

/// The weights of all input channels, from their first record on.
template <typename Term>
void unpack_pruned(const MacCommand& mac, const uint8_t* record, Term* terms, int64_t stride) {
  const WeightFormat format = weight_format(mac);
  const int64_t weight_bytes = size_bytes(mac.weight_type);
  const int64_t slots = format.record_weights / kPruningGroup * kKeptOfGroup;
  for (int64_t input = 0; input < mac.input_channels; ++input) terms[input * stride] = 0;
  for (int64_t first = 0; first < mac.input_channels; first += format.record_weights) {
    for (int64_t slot = 0; slot < slots; ++slot) {
      Term& term = terms[(first + place_of_slot(record[format.record_bytes - 1], slot)) * stride];
      if constexpr (std::is_same_v<Term, float>) {
        term = load_scalar(mac.weight_type, record + slot * weight_bytes).real();
      } else {
        term = static_cast<Term>(static_cast<int8_t>(record[slot]));
      }
    }
    record += format.record_bytes;
  }
}

/// Writes each channel's weights as terms, `channel_stride` apart and their own `term_stride`
/// apart.
template <typename Term>
void gather_weights(const MacCommand& mac, const uint8_t* sram, Term* HWY_RESTRICT terms,
                    int64_t channel_stride, int64_t term_stride) {
  const auto& [z, y, x] = mac.window.axes;
  const bool is_bytes = !std::is_same_v<Term, float> && weight_format(mac).is_plain();
  const auto* HWY_RESTRICT bytes = reinterpret_cast<const int8_t*>(sram + mac.weight_address);
  const int32_t zero_point = mac.weight_zero_point;
  const int64_t count = mac.input_channels;
  const int64_t stride = mac.weight_input_stride;
  for (int64_t tap = 0; tap < kernel_size(mac.window); ++tap) {
    const int64_t tap_offset = tap / x.kernel / y.kernel * mac.weight_kernel_strides[0] +
                               tap / x.kernel % y.kernel * mac.weight_kernel_strides[1] +
                               tap % x.kernel * mac.weight_kernel_strides[2];
    for (int64_t channel = 0; channel < mac.window.channels; ++channel) {
      const int64_t offset = tap_offset + channel * mac.weight_output_stride;
      Term* HWY_RESTRICT to = terms + channel * channel_stride + tap * count * term_stride;
      if (mac.sparse_group > 0) {
        unpack_pruned(mac, sram + mac.weight_address + weight_format(mac).bytes_of(offset), to,
                      term_stride);
        continue;
      }
      if (is_bytes && stride == 1 && term_stride == 1) {
        for (int64_t input = 0; input < count; ++input)
          to[input] = static_cast<Term>(bytes[offset + input] - zero_point);
        continue;
      }
      for (int64_t input = 0; input < count; ++input) {
        const int64_t at = offset + input * stride;
        if constexpr (std::is_same_v<Term, float>) {
          to[input * term_stride] = weight_at(mac, sram, at).real();
        } else {
          to[input * term_stride] = static_cast<Term>(is_bytes ? bytes[at] - zero_point
                                                               : weight_at(mac, sram, at).integer);
        }
      }
    }
  }
}

/// Multiplies `terms`, which are in the order of the command's, by the scales of their blocks.
/// `scale_of(tap, input)` gives those, and none for a tap that meets padding.
template <typename ScaleOf>
void apply_scales(const MacCommand& mac, float* terms, const ScaleOf& scale_of) {
  const auto& [z, y, x] = mac.window.axes;
  for (int64_t number = 0; number < kernel_size(mac.window); ++number) {
    const KernelTap tap = {number / x.kernel / y.kernel, number / x.kernel % y.kernel,
                           number % x.kernel};
    for (int64_t input = 0; input < mac.input_channels;
         input += kScaleBlock, terms += kScaleBlock) {
      const std::optional<Scalar> scale = scale_of(tap, input);
      if (!scale) continue;
      for (int64_t index = 0; index < kScaleBlock; ++index) terms[index] *= scale->real();
    }
  }
}

inline void scale_row(const MacCommand& mac, const uint8_t* sram, const WindowPosition& position,
                      float* row) {
  apply_scales(mac, row, [&](const KernelTap& tap, int64_t input) -> std::optional<Scalar> {
    for (int axis = 0; axis < 3; ++axis) {
      if (tap[axis] < position.taps(axis).begin || tap[axis] >= position.taps(axis).end)
        return std::nullopt;
    }
    return input_scale(mac, sram, position, tap, input);
  });
}

/// For what gather_weights() has written with a `term_stride` of 1.
inline void scale_weights(const MacCommand& mac, const uint8_t* sram, float* terms,
                          int64_t channel_stride) {
  for (int64_t channel = 0; channel < mac.window.channels; ++channel) {
    apply_scales(mac, terms + channel * channel_stride, [&](const KernelTap& tap, int64_t input) {
      return std::optional(weight_scale(mac, sram, channel, tap, input));
    });
  }
}

/// Whether each channel's weights lie in the SRAM as one run, in the order of the terms.
inline bool has_plain_weights(const MacCommand& mac) {
  int64_t run = mac.input_channels;
  for (int axis = 2; axis >= 0; --axis) {
    const int64_t kernel = mac.window.axes[axis].kernel;
    if (kernel > 1 && mac.weight_kernel_strides[axis] != run) return false;
    run *= kernel;
  }
  if (mac.weight_scales) return false;
  return weight_format(mac).is_plain() && (mac.input_channels == 1 || mac.weight_input_stride == 1);
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
