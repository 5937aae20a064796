#include "model/numeric/block_scale.h"

#include <cmath>

#include "model/numeric/arithmetic.h"
#include "model/numeric/ranges.h"

namespace tosim {

ElementOp block_scale_op(Type value_type) {
  const FloatFormat format = format_of(value_type);
  const double last_place = std::ldexp(1, std::ilogb(format.largest) - format.fraction_bits);
  return {.function = ElementFunction::block_scale,
          .input_type = Type::fp32,
          .output_type = Type::fp8_ue8m0,
          .first = rounded(Type::fp32, format.largest + last_place / 2),
          // Only there is the largest value even, so that the tie above it rounds down.
          .round = value_type == Type::fp8_e4m3};
}

Scalar block_scale_for(const ElementOp& op, Scalar largest_magnitude) {
  const double magnitude = largest_magnitude.real();
  if (!std::isfinite(magnitude)) return rounded(Type::fp8_ue8m0, NAN);
  if (magnitude == 0) return rounded(Type::fp8_ue8m0, 0);
  int exponent = 0;
  const bool is_tie = 2 * std::frexp(magnitude / op.first.real(), &exponent) == 1;
  return rounded(Type::fp8_ue8m0, std::ldexp(1, is_tie && op.round ? exponent - 1 : exponent));
}

}  // namespace tosim
