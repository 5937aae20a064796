#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/base/rounding.h"
#include "model/numeric/scalar.h"

/// The arithmetic of RESIZE.
namespace tosim {

struct ResizeScale {
  int64_t numerator = 1;
  int64_t denominator = 1;
  int64_t offset = 0;
  int64_t input_extent = 1;

  bool operator==(const ResizeScale&) const = default;
};

/// The two input coordinates around an output coordinate, and its distance from the lower one in
/// units of 1 / numerator.
struct ResizeTaps {
  int64_t low = 0;
  int64_t high = 0;
  int64_t distance = 0;
};

inline ResizeTaps resize_taps(const ResizeScale& scale, int64_t output) {
  const int64_t position = output * scale.denominator + scale.offset;
  const int64_t whole = floor_div(position, scale.numerator);
  const int64_t last = scale.input_extent - 1;
  return {std::clamp<int64_t>(whole, 0, last), std::clamp<int64_t>(whole + 1, 0, last),
          position - whole * scale.numerator};
}

struct Resampling {
  bool bilinear = false;
  Type input_type = Type::int8;
  Type output_type = Type::int8;
  ResizeScale y;
  ResizeScale x;

  bool operator==(const Resampling&) const = default;
};

/// `corners` are the inputs at (low, low), (low, high), (high, low) and (high, high) of (y, x).
Scalar resample(const Resampling& op, const ResizeTaps& y, const ResizeTaps& x,
                const std::array<Scalar, 4>& corners);

/// Bilinear resample() of floats, in fp64 and before its one rounding.
double interpolate(const Resampling& op, const ResizeTaps& y, const ResizeTaps& x,
                   const std::array<Scalar, 4>& corners);

}  // namespace tosim
