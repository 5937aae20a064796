#include "sim/timing/steps.h"

#include <algorithm>

namespace tosim {

void add_strided(WordCounter& words, int64_t address, const Dims& shape, const Dims& strides,
                 Interval range, int64_t bytes) {
  Dims rows;
  Dims row_strides;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    if (!rows.empty() && row_strides.back() == shape[axis] * strides[axis]) {
      rows.back() *= shape[axis];
      row_strides.back() = strides[axis];
    } else {
      rows.push_back(shape[axis]);
      row_strides.push_back(strides[axis]);
    }
  }
  if (rows.empty()) return words.add_run(address, bytes);
  const int64_t length = rows.back();
  rows.pop_back();
  Dims row = rows;
  for (int64_t rest = range.begin / length, axis = rows.size(); axis-- > 0;
       rest /= rows[static_cast<int>(axis)]) {
    row[static_cast<int>(axis)] = rest % rows[static_cast<int>(axis)];
  }
  for (int64_t column = range.begin % length; range.size > 0; column = 0, advance(row, rows)) {
    const int64_t count = std::min(range.size, length - column);
    words.add_elements(address + dot(row, row_strides) + column * row_strides.back(), count,
                       row_strides.back(), bytes);
    range.size -= count;
  }
}

void add_window_inputs(WordCounter& words, const Window& window, Interval positions, Interval taps,
                       Interval first_channels, Interval channels, Interval last_channels,
                       int64_t bytes) {
  const auto& [z, y, x] = window.axes;
  for (int64_t tap = taps.begin; tap < taps.end(); ++tap) {
    const Interval used = tap == taps.begin       ? first_channels
                          : tap == taps.end() - 1 ? last_channels
                                                  : channels;
    const int64_t first_z = z.origin + tap / x.kernel / y.kernel * z.dilation;
    const int64_t first_y = y.origin + tap / x.kernel % y.kernel * y.dilation;
    const int64_t first_x = x.origin + tap % x.kernel * x.dilation;
    for (int64_t position = positions.begin; position < positions.end();) {
      const int64_t row = position / x.outputs;
      const int64_t begin = position - row * x.outputs;
      const int64_t end = std::min(x.outputs, begin + positions.end() - position);
      position += end - begin;
      const int64_t at_z = first_z + row / y.outputs * z.stride;
      const int64_t at_y = first_y + row % y.outputs * y.stride;
      if (at_z < 0 || at_z >= z.inputs || at_y < 0 || at_y >= y.inputs) continue;
      const int64_t address = window.input_address + at_z * z.input_stride + at_y * y.input_stride +
                              used.begin * window.input_channel_stride;
      for (int64_t column = begin; column < end; ++column) {
        const int64_t at_x = first_x + column * x.stride;
        if (at_x < 0 || at_x >= x.inputs) continue;
        words.add_elements(address + at_x * x.input_stride, used.size, window.input_channel_stride,
                           bytes);
      }
    }
  }
}

}  // namespace tosim
