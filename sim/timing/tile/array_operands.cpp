#include "sim/timing/tile/array_operands.h"

#include <algorithm>
#include <variant>

#include "model/isa/weight_format.h"

namespace tosim {
namespace {

/// A depthwise command's terms are its kernel positions, and its output channels say which input
/// channels it reads.
WindowReads depthwise_reads(const MacCommand& mac, Interval positions, Interval terms,
                            Interval channels) {
  const int64_t first = (mac.depth_phase + channels.begin) / mac.depth_multiplier;
  const int64_t last = (mac.depth_phase + channels.end() - 1) / mac.depth_multiplier;
  const Interval input_channels{.begin = first, .size = last - first + 1};
  return {.positions = positions,
          .kernel_positions = terms,
          .first_channels = input_channels,
          .middle_channels = input_channels,
          .last_channels = input_channels};
}

/// Any other's terms are the input channels of one kernel position after another.
WindowReads dense_reads(const MacCommand& mac, Interval positions, Interval terms) {
  const int64_t depth = mac.input_channels;
  const int64_t first = terms.begin / depth;
  const int64_t last = (terms.end() - 1) / depth;
  const int64_t skipped = terms.begin - first * depth;
  return {.positions = positions,
          .kernel_positions = {.begin = first, .size = last - first + 1},
          .first_channels = {.begin = skipped, .size = std::min(terms.size, depth - skipped)},
          .middle_channels = {.size = depth},
          .last_channels = {.size = terms.end() - last * depth}};
}

/// From the first kernel position, in the unit of the strides.
int64_t tap_offset(const MacCommand& mac, int64_t kernel_position,
                   const std::array<int64_t, 3>& strides) {
  const auto& [z, y, x] = mac.window.axes;
  return kernel_position / x.kernel / y.kernel * strides[0] +
         kernel_position / x.kernel % y.kernel * strides[1] +
         kernel_position % x.kernel * strides[2];
}

/// The blocks of scales that some input channels need.
Interval blocks_of(Interval channels) {
  const int64_t first = channels.begin / kScaleBlock;
  return {.begin = first, .size = ceil_div(channels.end(), kScaleBlock) - first};
}

}  // namespace

ArrayOperands::ArrayOperands(const Operation& operation, WordCounter& words)
    : mac_(std::get_if<MacCommand>(&operation)),
      fourier_(std::get_if<FourierCommand>(&operation)),
      words_(words) {}

bool ArrayOperands::ends_reduction() const {
  return mac_ != nullptr ? mac_->carry.last : fourier_->carry.last;
}

void ArrayOperands::count_plane(const Plane& plane, FourierPoint extent, Interval points,
                                BankLoad& load) {
  words_.add_strided(plane.address, {extent.y, extent.x}, {plane.row_stride, plane.column_stride},
                     points, size_bytes(Type::fp32));
  words_.count_into(load);
}

void ArrayOperands::count_inputs(Interval positions, Interval terms, Interval channels,
                                 BankLoad& load) {
  if (fourier_ != nullptr) {
    count_plane(fourier_->real, fourier_->input_extent, terms, load);
    if (!fourier_->transform.real_input)
      count_plane(fourier_->imaginary, fourier_->input_extent, terms, load);
    return;
  }
  const WindowReads reads = mac_->depth_multiplier > 0
                                ? depthwise_reads(*mac_, positions, terms, channels)
                                : dense_reads(*mac_, positions, terms);
  words_.add_window_inputs(mac_->window, reads, size_bytes(mac_->input_type));
  if (mac_->input_scales) {
    WindowReads blocks = reads;
    for (Interval* each : {&blocks.first_channels, &blocks.middle_channels, &blocks.last_channels})
      *each = blocks_of(*each);
    words_.add_window_inputs(scale_window(*mac_), blocks, size_bytes(Type::fp8_ue8m0));
  }
  words_.count_into(load);
}

void ArrayOperands::add_weights(int64_t first, const Repeats& rows, const Repeats& columns) {
  const WeightFormat format = weight_format(*mac_);
  if (format.is_plain()) {
    const int64_t bytes = size_bytes(mac_->weight_type);
    return words_.add_rows(mac_->weight_address + first * bytes,
                           {.count = rows.count, .stride = rows.stride * bytes},
                           {.count = columns.count, .stride = columns.stride * bytes}, bytes);
  }
  const auto record_address = [&](int64_t weight) {
    return mac_->weight_address + floor_div(weight, format.record_weights) * format.record_bytes;
  };
  const int64_t at_once = columns.stride == 1 ? columns.count : 1;
  for (int64_t row = 0; row < rows.count; ++row) {
    for (int64_t column = 0; column < columns.count; column += at_once) {
      const int64_t weight = first + row * rows.stride + column * columns.stride;
      const int64_t begin = record_address(weight);
      const int64_t last = record_address(weight + at_once - 1);
      words_.add_run(begin, last + format.record_bytes - begin);
    }
  }
}

void ArrayOperands::add_weight_scales(int64_t kernel_position, Interval inputs, Interval channels) {
  const BlockScales& scales = *mac_->weight_scales;
  const Interval blocks = blocks_of(inputs);
  const int64_t first = scales.address + tap_offset(*mac_, kernel_position, scales.strides) +
                        blocks.begin * scales.block_stride;
  for (int64_t channel = channels.begin; channel < channels.end(); ++channel) {
    words_.add_elements(first + channel * scales.output_stride, blocks.size, scales.block_stride,
                        size_bytes(Type::fp8_ue8m0));
  }
}

void ArrayOperands::count_weights(Interval terms, Interval channels, BankLoad& load) {
  const int64_t depth = mac_->input_channels;
  const int64_t input_stride = mac_->weight_input_stride;
  const int64_t output_stride = mac_->weight_output_stride;
  int64_t term = terms.begin;
  while (term < terms.end()) {
    const int64_t kernel_position = term / depth;
    const int64_t first_input = term - kernel_position * depth;
    const int64_t inputs = std::min(terms.end() - term, depth - first_input);
    const int64_t first = tap_offset(*mac_, kernel_position, mac_->weight_kernel_strides) +
                          first_input * input_stride + channels.begin * output_stride;
    const Repeats along_inputs{.count = inputs, .stride = input_stride};
    const Repeats along_outputs{.count = channels.size, .stride = output_stride};
    // Either way gives the same words; going along the dense axis gives them in fewer runs.
    if (std::abs(output_stride) == 1) {
      add_weights(first, along_inputs, along_outputs);
    } else {
      add_weights(first, along_outputs, along_inputs);
    }
    if (mac_->weight_scales)
      add_weight_scales(kernel_position, {.begin = first_input, .size = inputs}, channels);
    term += inputs;
  }
  words_.count_into(load);
}

void ArrayOperands::count_outputs(Interval positions, Interval channels, BankLoad& load) {
  if (fourier_ != nullptr)
    return count_plane(fourier_->output, fourier_->output_extent, channels, load);
  const Window& window = mac_->window;
  const auto& [z, y, x] = window.axes;
  const Dims shape = {z.outputs, y.outputs, x.outputs, channels.size};
  const Dims strides = {z.output_stride, y.output_stride, x.output_stride,
                        window.output_channel_stride};
  const Interval elements{.begin = positions.begin * channels.size,
                          .size = positions.size * channels.size};
  words_.add_strided(window.output_address + channels.begin * window.output_channel_stride, shape,
                     strides, elements, size_bytes(mac_->output_type()));
  words_.count_into(load);
}

void ArrayOperands::count_parameters(Interval channels, BankLoad& load) {
  const auto count = [&](const ChannelValues& values) {
    words_.add_elements(values.address + channels.begin * values.stride, channels.size,
                        values.stride, size_bytes(values.type));
    words_.count_into(load);
  };
  if (mac_->bias) count(*mac_->bias);
  if (mac_->rescale) {
    count(mac_->rescale->multiplier);
    count(mac_->rescale->shift);
  }
}

}  // namespace tosim
