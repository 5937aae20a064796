#include "sim/effects/array_effects.h"

#include "model/base/rounding.h"
#include "model/isa/weight_format.h"
#include "model/numeric/bit_packing.h"
#include "model/numeric/block_scale.h"
#include "sim/effects/window_position.h"

namespace tosim {
namespace {

Scalar without_zero_point(Type type, Scalar value, int32_t zero_point) {
  return is_float(type) ? value : Scalar{value.integer - zero_point};
}

Scalar value_of(const ChannelValues& values, const uint8_t* sram, int64_t channel) {
  return load_scalar(values.type, sram + values.address + channel * values.stride);
}

Scalar add_terms(const MacCommand& mac, const uint8_t* sram, const WindowPosition& position,
                 int64_t channel, Scalar sum) {
  const int64_t first_input =
      mac.depth_multiplier > 0 ? (mac.depth_phase + channel) / mac.depth_multiplier : 0;
  const auto add_tap = [&](const KernelTap& tap, std::optional<int64_t> address) {
    int64_t weights = channel * mac.weight_output_stride;
    for (int axis = 0; axis < 3; ++axis) weights += tap[axis] * mac.weight_kernel_strides[axis];
    for (int64_t input = 0; input < mac.input_channels; ++input) {
      Scalar value;
      if (address) {
        value =
            load_scalar(mac.input_type,
                        sram + *address + (first_input + input) * mac.window.input_channel_stride);
        value = without_zero_point(mac.input_type, value, mac.input_zero_point);
        if (mac.input_scales) value = scaled(value, input_scale(mac, sram, position, tap, input));
      }
      Scalar weight = weight_at(mac, sram, weights + input * mac.weight_input_stride);
      if (mac.weight_scales) weight = scaled(weight, weight_scale(mac, sram, channel, tap, input));
      sum = multiply_accumulate(mac.accumulator_type, sum, value, weight);
    }
  };
  if (mac.pads_with_zeros) {
    position.for_each_tap_or_padding(add_tap);
  } else {
    position.for_each_tap(add_tap);
  }
  return sum;
}

int64_t address_of(const Plane& plane, int64_t y, int64_t x) {
  return plane.address + y * plane.row_stride + x * plane.column_stride;
}

float add_terms(const FourierCommand& fourier, const FourierTable& table, const uint8_t* sram,
                FourierPoint output, float sum) {
  for (int64_t y = 0; y < fourier.input_extent.y; ++y) {
    for (int64_t x = 0; x < fourier.input_extent.x; ++x) {
      const auto part = [&](const Plane& plane) {
        return load_scalar(Type::fp32, sram + address_of(plane, y, x)).real();
      };
      const FourierPoint input{.y = fourier.input_origin.y + y, .x = fourier.input_origin.x + x};
      const float imaginary = fourier.transform.real_input ? 0.0F : part(fourier.imaginary);
      sum = table.add_term(sum, output, input, part(fourier.real), imaginary);
    }
  }
  return sum;
}

}  // namespace

Scalar weight_at(const MacCommand& mac, const uint8_t* sram, int64_t offset) {
  const uint8_t* const weights = sram + mac.weight_address;
  if (mac.sparse_group > 0) {
    const int64_t record = floor_div(offset, mac.sparse_group);
    return pruned_weight(mac, weights + record * weight_format(mac).record_bytes,
                         offset - record * mac.sparse_group);
  }
  const Scalar weight =
      mac.packed_weights
          ? packed_element(mac.weight_type, weights, offset)
          : load_scalar(mac.weight_type, weights + offset * size_bytes(mac.weight_type));
  return without_zero_point(mac.weight_type, weight, mac.weight_zero_point);
}

Scalar input_scale(const MacCommand& mac, const uint8_t* sram, const WindowPosition& position,
                   const KernelTap& tap, int64_t input) {
  const BlockScales& scales = *mac.input_scales;
  int64_t address = scales.address + input / kScaleBlock * scales.block_stride;
  for (int axis = 0; axis < 3; ++axis)
    address += position.input_coordinate(axis, tap[axis]) * scales.strides[axis];
  return load_scalar(Type::fp8_ue8m0, sram + address);
}

Scalar weight_scale(const MacCommand& mac, const uint8_t* sram, int64_t channel,
                    const KernelTap& tap, int64_t input) {
  const BlockScales& scales = *mac.weight_scales;
  int64_t address = scales.address + input / kScaleBlock * scales.block_stride;
  for (int axis = 0; axis < 3; ++axis) address += tap[axis] * scales.strides[axis];
  return load_scalar(Type::fp8_ue8m0, sram + address + channel * scales.output_stride);
}

Scalar start_sum(const MacCommand& mac, const uint8_t* sram, int64_t channel) {
  return mac.bias && mac.starts_from_bias() ? value_of(*mac.bias, sram, channel) : Scalar{};
}

Scalar finish_sum(const MacCommand& mac, const uint8_t* sram, int64_t channel, Scalar sum) {
  if (mac.narrows_before_bias) sum = narrow_sum(mac.result_type, sum);
  if (mac.bias && !mac.starts_from_bias()) {
    const Type type = mac.narrows_before_bias ? mac.result_type : mac.accumulator_type;
    sum = add_bias(type, sum, value_of(*mac.bias, sram, channel));
  }
  Scalar result = narrow_sum(mac.result_type, sum);
  if (mac.rescale) {
    result = evaluate(mac.rescale->op, result, value_of(mac.rescale->multiplier, sram, channel),
                      value_of(mac.rescale->shift, sram, channel));
  }
  return mac.clamp ? evaluate(*mac.clamp, result) : result;
}

void run_mac(const MacCommand& mac, uint8_t* sram, CarriedSums& carried, int64_t& element) {
  const Window& window = mac.window;
  const int64_t count = position_count(window) * window.channels;
  if (!mac.carry.last) carried.resize(count);
  element = 0;
  for (WindowPosition position(window); element < count; position.advance()) {
    for (int64_t channel = 0; channel < window.channels; ++channel, ++element) {
      const Scalar start = mac.carry.first ? start_sum(mac, sram, channel) : carried[element];
      const Scalar sum = add_terms(mac, sram, position, channel, start);
      if (mac.carry.last) {
        store_scalar(mac.output_type(), finish_sum(mac, sram, channel, sum),
                     sram + position.output_address() + channel * window.output_channel_stride);
      } else {
        carried[element] = sum;
      }
    }
  }
}

void run_fourier(const FourierCommand& fourier, uint8_t* sram, CarriedSums& carried) {
  const FourierTable table(fourier.transform);
  const auto [rows, columns] = fourier.output_extent;
  if (fourier.carry.first) carried.assign(rows * columns, Scalar{});
  for (int64_t y = 0; y < rows; ++y) {
    for (int64_t x = 0; x < columns; ++x) {
      Scalar& sum = carried[y * columns + x];
      const FourierPoint output{.y = fourier.output_origin.y + y, .x = fourier.output_origin.x + x};
      sum = Scalar::of_real(add_terms(fourier, table, sram, output, sum.real()));
      if (fourier.carry.last)
        store_scalar(Type::fp32, sum, sram + address_of(fourier.output, y, x));
    }
  }
}

}  // namespace tosim
