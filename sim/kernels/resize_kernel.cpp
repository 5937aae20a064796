// RESIZE, with the lanes along a pixel's channels.
#include <algorithm>
#include <array>

#include "sim/kernels/instruction_set.h"
#include "sim/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/resize_kernel.cpp"
#include <hwy/foreach_target.h>

#include "sim/kernels/runs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {
#ifndef TOSIM_HAS_WORDS
bool run_resize(const ResizeCommand& /*resize*/, uint8_t* /*sram*/) { return false; }
#else
namespace {

/// At (low, low), (low, high), (high, low) and (high, high) of (y, x).
using Corners = std::array<Strip, 4>;

/// The weights and the order of the arithmetic are those of resample().
template <typename Number, typename Read, typename Write>
HWY_INLINE void blend(const Corners& corners, int64_t count, std::array<Number, 2> y_weights,
                      std::array<Number, 2> x_weights, const Read& read, const Write& write) {
  for (int64_t lane = 0; lane < count; ++lane) {
    const auto term = [&](int row, int column) {
      return read(corners[2 * row + column].values[lane]) * y_weights[row] * x_weights[column];
    };
    write(lane, term(0, 0) + term(0, 1) + term(1, 0) + term(1, 1));
  }
}

void store_blend(const Resampling& op, const ResizeTaps& y, const ResizeTaps& x, Corners& corners,
                 int64_t count, uint8_t* output, int64_t stride) {
  if (!is_float(op.input_type)) {
    std::array<int64_t, kStrip> sums;
    blend<int64_t>(
        corners, count, {op.y.numerator - y.distance, y.distance},
        {op.x.numerator - x.distance, x.distance}, [](int32_t word) { return int64_t{word}; },
        [&](int64_t lane, int64_t sum) { sums[lane] = sum; });
    return store_run(op.output_type, sums.data(), count, output, stride);
  }
  for (Strip& corner : corners) decode_floats(op.input_type, corner.values, count);
  const double dy = static_cast<double>(y.distance) / static_cast<double>(op.y.numerator);
  const double dx = static_cast<double>(x.distance) / static_cast<double>(op.x.numerator);
  std::array<double, kStrip> sums;
  blend<double>(
      corners, count, {1 - dy, dy}, {1 - dx, dx},
      [](int32_t word) { return double{std::bit_cast<float>(word)}; },
      [&](int64_t lane, double sum) { sums[lane] = sum; });
  int32_t* const words = corners[0].values;
  if (op.output_type == Type::fp32) {
    for (int64_t lane = 0; lane < count; ++lane)
      words[lane] = std::bit_cast<int32_t>(static_cast<float>(sums[lane]));
    round_floats(Type::fp32, words, count);
  } else {
    for (int64_t lane = 0; lane < count; ++lane)
      words[lane] = std::bit_cast<int32_t>(round_to(op.output_type, sums[lane]));
  }
  encode_floats(op.output_type, words, count);
  store_run(op.output_type, words, count, output, stride);
}

void resize_pixel(const ResizeCommand& resize, const ResizeTaps& y, const ResizeTaps& x,
                  const uint8_t* sram, uint8_t* output) {
  thread_local Corners corners;
  const Resampling& op = resize.op;
  for (int64_t channel = 0; channel < resize.channels; channel += kStrip) {
    const int64_t count = std::min(kStrip, resize.channels - channel);
    const auto load = [&](bool is_low_row, bool is_low_column, Strip& corner) HWY_ATTR {
      const int64_t row = (is_low_row ? y.low : y.high) - resize.y.input_origin;
      const int64_t column = (is_low_column ? x.low : x.high) - resize.x.input_origin;
      const int64_t address = resize.input_address + row * resize.y.input_stride +
                              column * resize.x.input_stride +
                              channel * resize.input_channel_stride;
      load_run(op.input_type, sram + address, resize.input_channel_stride, count, corner.values);
    };
    uint8_t* const first = output + channel * resize.output_channel_stride;
    if (op.bilinear) {
      for (size_t corner = 0; corner < corners.size(); ++corner)
        load(corner < 2, corner % 2 == 0, corners[corner]);
      store_blend(op, y, x, corners, count, first, resize.output_channel_stride);
    } else {
      load(2 * y.distance < op.y.numerator, 2 * x.distance < op.x.numerator, corners[0]);
      store_run(op.output_type, corners[0].values, count, first, resize.output_channel_stride);
    }
  }
}

}  // namespace

bool run_resize(const ResizeCommand& resize, uint8_t* sram) {
  const Resampling& op = resize.op;
  const bool blends_integers = op.bilinear && !is_float(op.input_type) && !is_float(op.output_type);
  if (!fits_word(op.input_type) || (op.output_type != op.input_type && !blends_integers))
    return false;
  for (int64_t row = 0; row < resize.y.outputs; ++row) {
    const ResizeTaps y = resize_taps(op.y, resize.y.output_origin + row);
    for (int64_t column = 0; column < resize.x.outputs; ++column) {
      const ResizeTaps x = resize_taps(op.x, resize.x.output_origin + column);
      const int64_t output =
          resize.output_address + row * resize.y.output_stride + column * resize.x.output_stride;
      resize_pixel(resize, y, x, sram, sram + output);
    }
  }
  return true;
}
#endif
}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tosim {

bool run_resize_tuned(const ResizeCommand& resize, uint8_t* sram) {
  return run_or_decline(TOSIM_DISPATCH(run_resize), resize, sram);
}

}  // namespace tosim
#endif
