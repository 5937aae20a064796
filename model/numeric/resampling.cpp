#include "model/numeric/resampling.h"

#include "model/numeric/arithmetic.h"

namespace tosim {
namespace {

/// The corners, each weighted by the area opposite it in a cell of `height` by `width`.
template <typename Number>
Number blend(const std::array<Number, 4>& corners, Number dy, Number height, Number dx,
             Number width) {
  return corners[0] * (height - dy) * (width - dx) + corners[1] * (height - dy) * dx +
         corners[2] * dy * (width - dx) + corners[3] * dy * dx;
}

}  // namespace

double interpolate(const Resampling& op, const ResizeTaps& y, const ResizeTaps& x,
                   const std::array<Scalar, 4>& corners) {
  return blend<double>({corners[0].real(), corners[1].real(), corners[2].real(), corners[3].real()},
                       static_cast<double>(y.distance) / static_cast<double>(op.y.numerator), 1,
                       static_cast<double>(x.distance) / static_cast<double>(op.x.numerator), 1);
}

Scalar resample(const Resampling& op, const ResizeTaps& y, const ResizeTaps& x,
                const std::array<Scalar, 4>& corners) {
  if (!op.bilinear) {
    const int row = 2 * y.distance >= op.y.numerator ? 2 : 0;
    const int column = 2 * x.distance >= op.x.numerator ? 1 : 0;
    return corners[row + column];
  }
  if (is_float(op.input_type)) return rounded(op.output_type, interpolate(op, y, x, corners));
  return {blend<int64_t>(
      {corners[0].integer, corners[1].integer, corners[2].integer, corners[3].integer}, y.distance,
      op.y.numerator, x.distance, op.x.numerator)};
}

}  // namespace tosim
