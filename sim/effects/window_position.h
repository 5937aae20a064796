// Walks the windows of a convolution or a pool, for the effects and the kernels. Output positions
// come in row-major order, and so do the taps of each: its kernel positions. The taps that miss the
// padding form one range along each axis, so no inner loop has to test for it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "model/base/rounding.h"
#include "model/isa/compute_commands.h"

namespace tosim {

/// A kernel position along each of a window's axes.
using KernelTap = std::array<int64_t, 3>;

inline int64_t position_count(const Window& window) {
  return window.axes[0].outputs * window.axes[1].outputs * window.axes[2].outputs;
}

inline int64_t kernel_size(const Window& window) {
  return window.axes[0].kernel * window.axes[1].kernel * window.axes[2].kernel;
}

/// Steps through the output positions of a window in row-major order.
class WindowPosition {
 public:
  /// The kernel positions along one axis that do not fall in the padding.
  struct Taps {
    int64_t begin = 0;
    int64_t end = 0;
    int64_t first_input = 0;  ///< The coordinate that kernel position 0 would read.
  };

  explicit WindowPosition(const Window& window) : window_(window) {
    for (int axis = 0; axis < 3; ++axis) find_taps(axis);
  }

  /// After the last position comes the first.
  void advance() {
    for (int axis = 2; axis >= 0; --axis) {
      ++output_[axis];
      const bool wraps = output_[axis] == window_.axes[axis].outputs;
      if (wraps) output_[axis] = 0;
      find_taps(axis);
      if (!wraps) return;
    }
  }

  const Taps& taps(int axis) const { return taps_[axis]; }

  /// Of channel 0.
  int64_t output_address() const {
    const auto& [z, y, x] = window_.axes;
    return window_.output_address + output_[0] * z.output_stride + output_[1] * y.output_stride +
           output_[2] * x.output_stride;
  }

  /// Which input a kernel position along one axis reads.
  int64_t input_coordinate(int axis, int64_t kernel_position) const {
    return taps_[axis].first_input + kernel_position * window_.axes[axis].dilation;
  }

  /// How far that is from the window's input address.
  int64_t input_offset(int axis, int64_t kernel_position) const {
    return input_coordinate(axis, kernel_position) * window_.axes[axis].input_stride;
  }

  /// Calls `visit(kernel position, address of input channel 0)` in row-major order, leaving out the
  /// padding.
  template <typename Visit>
  void for_each_tap(Visit visit) const {
    if (taps_[1].begin >= taps_[1].end || taps_[2].begin >= taps_[2].end) return;
    for (int64_t z = taps_[0].begin; z < taps_[0].end; ++z) {
      for (int64_t y = taps_[1].begin; y < taps_[1].end; ++y) {
        const int64_t row = window_.input_address + input_offset(0, z) + input_offset(1, y);
        for (int64_t x = taps_[2].begin; x < taps_[2].end; ++x) {
          visit(std::array{z, y, x}, row + input_offset(2, x));
        }
      }
    }
  }

  /// The same for every kernel position, with no address for padding.
  template <typename Visit>
  void for_each_tap_or_padding(Visit visit) const {
    const auto is_inside = [&](int axis, int64_t tap) {
      return tap >= taps_[axis].begin && tap < taps_[axis].end;
    };
    for (int64_t z = 0; z < window_.axes[0].kernel; ++z) {
      for (int64_t y = 0; y < window_.axes[1].kernel; ++y) {
        for (int64_t x = 0; x < window_.axes[2].kernel; ++x) {
          std::optional<int64_t> address;
          if (is_inside(0, z) && is_inside(1, y) && is_inside(2, x))
            address = window_.input_address + input_offset(0, z) + input_offset(1, y) +
                      input_offset(2, x);
          visit(std::array{z, y, x}, address);
        }
      }
    }
  }

 private:
  void find_taps(int axis) {
    const WindowAxis& along = window_.axes[axis];
    const int64_t first = along.origin + output_[axis] * along.stride;
    // Mirrored if need be, so that the coordinates rise with the kernel position.
    const int64_t start = along.dilation < 0 ? along.inputs - 1 - first : first;
    const int64_t step = std::max<int64_t>(1, std::abs(along.dilation));
    const bool overruns = start + (along.kernel - 1) * step >= along.inputs;
    taps_[axis] = {.begin = start < 0 ? ceil_div(-start, step) : 0,
                   .end = overruns ? ceil_div(along.inputs - start, step) : along.kernel,
                   .first_input = first};
  }

  const Window& window_;
  std::array<int64_t, 3> output_{};
  std::array<Taps, 3> taps_;
};

}  // namespace tosim
