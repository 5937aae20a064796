#pragma once

#include <bit>
#include <cstdint>

#include "model/numeric/type.h"

namespace tosim {

/// One value, whose type the context knows: an integer (a bool is 0 or 1), or a float of any
/// width held exactly as an fp32. All bits zero is zero in both.
struct Scalar {
  int64_t integer = 0;

  static Scalar of_real(float value) { return {std::bit_cast<uint32_t>(value)}; }
  float real() const { return std::bit_cast<float>(static_cast<uint32_t>(integer)); }
  bool operator==(const Scalar&) const = default;
};

Scalar load_scalar(Type type, const uint8_t* bytes);

/// `value` must be one that `type` holds.
void store_scalar(Type type, Scalar value, uint8_t* bytes);

/// The nearest value of a float type, ties to even. Every NaN becomes the one quiet NaN, so that
/// results have the same bits on every host. A type without a NaN saturates, and takes a NaN as 0.
float round_to(Type type, double value);

}  // namespace tosim
