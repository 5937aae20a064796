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
#include "sim/kernels/runs-inl.h"

#ifdef TOSIM_HAS_WORDS
HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// The quad product takes unsigned inputs. Flipping the top bit of an int8 adds this to it.
constexpr uint8_t kUnsignedOffset = 0x80;

/// Terms are uint8 for the quad product, int16 for the pair product, or else the codes of floats.
using FloatCode = int32_t;
template <typename Term>
constexpr bool kIsFloat = std::is_same_v<Term, FloatCode>;

/// Reads no byte past the last input, since another thread may be writing there.
template <typename Term>
HWY_INLINE void copy_inputs(const MacCommand& mac, const uint8_t* HWY_RESTRICT from, int64_t count,
                            Term* HWY_RESTRICT to) {
  const int64_t stride = mac.window.input_channel_stride;
  int64_t index = 0;
  if constexpr (kIsFloat<Term>) {
    load_run(mac.input_type, from, stride, count, to);
  } else if constexpr (std::is_same_v<Term, uint8_t>) {
    const hn::ScalableTag<uint8_t> tag;
    const auto offset = hn::Set(tag, kUnsignedOffset);
    constexpr int64_t kVectorInputs = kWordBytes * kLanes;
    for (; stride == 1 && index + kVectorInputs <= count; index += kVectorInputs)
      hn::StoreU(hn::Xor(hn::LoadU(tag, from + index), offset), tag, to + index);
#if !HWY_MEM_OPS_MIGHT_FAULT
    if (stride == 1 && index < count) {
      // The vector runs over the end of the terms, where later ones will overwrite it.
      const auto rest = hn::MaskedLoad(hn::FirstN(tag, count - index), tag, from + index);
      return hn::StoreU(hn::Xor(rest, offset), tag, to + index);
    }
#endif
    for (; index < count; ++index) to[index] = from[index * stride] ^ kUnsignedOffset;
  } else if (mac.input_type == Type::int16) {
    load_elements<int16_t>(from, stride, count, to);
  } else {
    const hn::ScalableTag<int16_t> tag;
    const hn::Rebind<int8_t, decltype(tag)> bytes;
    const auto* const inputs = reinterpret_cast<const int8_t*>(from);
    const auto zero_point = static_cast<int16_t>(mac.input_zero_point);
    constexpr int64_t kVectorInputs = 2 * kLanes;
    for (; stride == 1 && index + kVectorInputs <= count; index += kVectorInputs) {
      const auto values = hn::PromoteTo(tag, hn::LoadU(bytes, inputs + index));
      hn::StoreU(hn::Sub(values, hn::Set(tag, zero_point)), tag, to + index);
    }
    for (; index < count; ++index)
      to[index] = static_cast<Term>(inputs[index * stride] - zero_point);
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
void unpack_pruned(const MacCommand& mac, const uint8_t* record, Term* terms) {
  const WeightFormat format = weight_format(mac);
  const int64_t weight_bytes = size_bytes(mac.weight_type);
  const int64_t slots = format.record_weights / kPruningGroup * kKeptOfGroup;
  std::fill_n(terms, mac.input_channels, 0);
  for (int64_t first = 0; first < mac.input_channels; first += format.record_weights) {
    for (int64_t slot = 0; slot < slots; ++slot) {
      Term& term = terms[first + place_of_slot(record[format.record_bytes - 1], slot)];
      const uint8_t* const bytes = record + slot * weight_bytes;
      if (weight_bytes == 1) {
        term = static_cast<Term>(static_cast<int8_t>(*bytes));
      } else if (weight_bytes == 2) {
        load_elements<int16_t>(bytes, 0, 1, &term);
      } else {
        load_elements<int32_t>(bytes, 0, 1, &term);
      }
    }
    record += format.record_bytes;
  }
}

/// Weights of 4 or 6 bits, from the one that lies `offset` after the first. Their sign is extended,
/// which a float's code ignores.
template <typename Term>
HWY_INLINE void unpack_bits(const MacCommand& mac, const uint8_t* HWY_RESTRICT packed,
                            int64_t offset, int64_t stride, int64_t count, Term* HWY_RESTRICT to) {
  const int bits = width_bits(mac.weight_type);
  int64_t index = 0;
  if (bits == 4 && stride == 1 && offset % 2 == 0) {
    const auto* const pairs = reinterpret_cast<const int8_t*>(packed + offset / 2);
    for (int64_t pair = 0; pair < count / 2; ++pair) {
      to[2 * pair] = static_cast<Term>(static_cast<int8_t>(pairs[pair] << 4) >> 4);
      to[2 * pair + 1] = static_cast<Term>(pairs[pair] >> 4);
    }
    index = count / 2 * 2;
  }
  for (; index < count; ++index) {
    const int64_t bit = (offset + index * stride) * bits;
    const uint8_t* const bytes = packed + (bit >> 3);
    const int end = static_cast<int>(bit & 7) + bits;
    const int32_t both = end > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
    to[index] = static_cast<Term>((both << (32 - end)) >> (32 - bits));
  }
}

/// `count` weights that are not pruned, `stride` apart from the one at `offset`.
template <typename Term>
HWY_INLINE void copy_weights(const MacCommand& mac, const uint8_t* sram, int64_t offset,
                             int64_t stride, int64_t count, Term* HWY_RESTRICT to) {
  const uint8_t* const weights = sram + mac.weight_address;
  const int64_t bytes = size_bytes(mac.weight_type);
  if (mac.packed_weights) {
    unpack_bits(mac, weights, offset, stride, count, to);
  } else if constexpr (kIsFloat<Term>) {
    load_run(mac.weight_type, weights + offset * bytes, stride * bytes, count, to);
  } else if (bytes == 1) {
    load_elements<int8_t>(weights + offset, stride, count, to);
  } else {
    load_elements<int16_t>(weights + offset * bytes, stride * bytes, count, to);
  }
  const int32_t zero_point = mac.weight_zero_point;
  if (kIsFloat<Term> || zero_point == 0) return;
  for (int64_t index = 0; index < count; ++index)
    to[index] = static_cast<Term>(to[index] - zero_point);
}

/// Where the weights of a kernel position start, by its number in row-major order.
inline int64_t weight_offset(const MacCommand& mac, int64_t tap) {
  const auto& [z, y, x] = mac.window.axes;
  return tap / x.kernel / y.kernel * mac.weight_kernel_strides[0] +
         tap / x.kernel % y.kernel * mac.weight_kernel_strides[1] +
         tap % x.kernel * mac.weight_kernel_strides[2];
}

/// Writes each channel's weights as a row of terms. The rows are `channel_stride` apart.
template <typename Term>
void gather_weights(const MacCommand& mac, const uint8_t* sram, Term* terms,
                    int64_t channel_stride) {
  const int64_t count = mac.input_channels;
  for (int64_t tap = 0; tap < kernel_size(mac.window); ++tap) {
    const int64_t tap_offset = weight_offset(mac, tap);
    for (int64_t channel = 0; channel < mac.window.channels; ++channel) {
      const int64_t offset = tap_offset + channel * mac.weight_output_stride;
      Term* const to = terms + channel * channel_stride + tap * count;
      if (mac.sparse_group > 0) {
        unpack_pruned(mac, sram + mac.weight_address + weight_format(mac).bytes_of(offset), to);
      } else {
        copy_weights(mac, sram, offset, mac.weight_input_stride, count, to);
      }
    }
  }
}

/// Multiplies `terms`, which are in the order of the command's, by the scales of their blocks.
/// `scale_of(tap, input)` gives those, and none for a tap that meets padding.
template <typename ScaleOf>
void apply_scales(const MacCommand& mac, int32_t* terms, const ScaleOf& scale_of) {
  const auto& [z, y, x] = mac.window.axes;
  for (int64_t number = 0; number < kernel_size(mac.window); ++number) {
    const KernelTap tap = {number / x.kernel / y.kernel, number / x.kernel % y.kernel,
                           number % x.kernel};
    for (int64_t input = 0; input < mac.input_channels;
         input += kScaleBlock, terms += kScaleBlock) {
      const std::optional<Scalar> scale = scale_of(tap, input);
      if (!scale) continue;
      const RealVector factor = all_reals(scale->real());
      map_words(terms, kScaleBlock, [factor](WordVector values) HWY_ATTR {
        return as_words(hn::Mul(as_reals(values), factor));
      });
    }
  }
}

inline void scale_row(const MacCommand& mac, const uint8_t* sram, const WindowPosition& position,
                      int32_t* row) {
  apply_scales(mac, row, [&](const KernelTap& tap, int64_t input) -> std::optional<Scalar> {
    for (int axis = 0; axis < 3; ++axis) {
      if (tap[axis] < position.taps(axis).begin || tap[axis] >= position.taps(axis).end)
        return std::nullopt;
    }
    return input_scale(mac, sram, position, tap, input);
  });
}

/// For what gather_weights() has written and decode_floats() has turned into values.
inline void scale_weights(const MacCommand& mac, const uint8_t* sram, int32_t* terms,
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
