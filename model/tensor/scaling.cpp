#include "model/tensor/scaling.h"

#include <algorithm>
#include <cmath>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/numeric/arithmetic.h"
#include "model/numeric/ranges.h"
#include "model/tensor/elements.h"

namespace tosim {

Tensor quantized(const Tensor& reals, const Tensor& declared, const Scaling& scaling) {
  return with_elements(declared, [&](int64_t index) {
    const float real = reals.at(index).real();
    if (std::isnan(real))
      fail(Failure::bad_input, "element {} for {} is a NaN, which cannot be quantised",
           to_text(position_of(declared.shape, index)), quote(declared.name));
    // The frameworks divide in fp32.
    const double steps = std::nearbyint(real / static_cast<float>(scaling.scale));
    const double integer = std::clamp(steps + static_cast<double>(scaling.zero_point),
                                      static_cast<double>(lowest(declared.type)),
                                      static_cast<double>(highest(declared.type)));
    return Scalar{static_cast<int64_t>(integer)};
  });
}

Tensor dequantized(const Tensor& integers, const Scaling& scaling) {
  return with_elements({integers.name, Type::fp32, integers.shape}, [&](int64_t index) {
    const int64_t steps = integers.at(index).integer - scaling.zero_point;
    return rounded(Type::fp32, scaling.scale * static_cast<double>(steps));
  });
}

}  // namespace tosim
