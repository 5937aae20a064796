#pragma once

#include <cstdint>
#include <string>

#include "model/numeric/scalar.h"

/// The helper functions of the specification's pseudocode. A failed REQUIRE throws
/// Failure::unpredictable, but see unpredictable.h.
namespace tosim {

inline Scalar rounded(Type type, double value) { return Scalar::of_real(round_to(type, value)); }

/// A value of any type as a number. Only a shape or an int64 can be too large to be exact.
inline double number_of(Type type, Scalar value) {
  return is_float(type) ? value.real() : static_cast<double>(value.integer);
}

/// The shortest text that reads back as the value.
std::string to_text(Type type, Scalar value);

/// `value`, which must fit `type`. `what` names it in the failure: "the sum".
int64_t require_fit(Type type, int64_t value, const char* what);

/// apply_add_s, apply_max_s and apply_min_s.
Scalar apply_add(Type type, Scalar a, Scalar b);
Scalar apply_max(Type type, Scalar a, Scalar b, bool ignore_nan);
Scalar apply_min(Type type, Scalar a, Scalar b, bool ignore_nan);

int64_t apply_scale_32(int64_t value, int64_t multiplier, int64_t shift, bool double_round);
int64_t apply_scale_16(int64_t value, int64_t multiplier, int64_t shift);

}  // namespace tosim
