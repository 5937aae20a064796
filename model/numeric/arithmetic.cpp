#include "model/numeric/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "model/base/error.h"
#include "model/numeric/ranges.h"
#include "model/numeric/unpredictable.h"

namespace tosim {
namespace {

/// Gives the shift.
int64_t require_scale(int64_t multiplier, int64_t shift) {
  if (multiplier < 0) {
    report_unpredictable("the multiplier is {}, and must not be negative", multiplier);
  }
  if (shift < 2 || shift > 62) {
    report_unpredictable("the shift is {}, and must be from 2 to 62", shift);
  }
  return std::clamp<int64_t>(shift, 2, 62);
}

/// The larger or smaller of two floats of which one is a NaN.
Scalar compare_nan(Scalar a, Scalar b, bool ignore_nan) {
  if (!ignore_nan) return rounded(Type::fp32, NAN);
  return rounded(Type::fp32, std::isnan(a.real()) ? b.real() : a.real());
}

}  // namespace

std::string to_text(Type type, Scalar value) {
  if (is_float(type)) return fmt::format("{}", value.real());
  if (type == Type::boolean) return value.integer != 0 ? "true" : "false";
  return std::to_string(value.integer);
}

int64_t require_fit(Type type, int64_t value, const char* what) {
  if (!fits(type, value)) {
    report_unpredictable("{} is {}, which overflows {}", what, value, name_of(type));
    return std::clamp(value, lowest(type), highest(type));
  }
  return value;
}

Scalar apply_add(Type type, Scalar a, Scalar b) {
  if (is_float(type)) return rounded(type, static_cast<double>(a.real()) + b.real());
  int64_t sum = 0;
  if (__builtin_add_overflow(a.integer, b.integer, &sum)) {
    report_unpredictable("{} + {} overflows {}", a.integer, b.integer, name_of(type));
    return {b.integer > 0 ? highest(type) : lowest(type)};
  }
  return {require_fit(type, sum, "the sum")};
}

Scalar apply_max(Type type, Scalar a, Scalar b, bool ignore_nan) {
  if (!is_float(type)) return {std::max(a.integer, b.integer)};
  if (std::isunordered(a.real(), b.real())) return compare_nan(a, b, ignore_nan);
  return a.real() >= b.real() ? a : b;
}

Scalar apply_min(Type type, Scalar a, Scalar b, bool ignore_nan) {
  if (!is_float(type)) return {std::min(a.integer, b.integer)};
  if (std::isunordered(a.real(), b.real())) return compare_nan(a, b, ignore_nan);
  return a.real() < b.real() ? a : b;
}

int64_t apply_scale_32(int64_t value, int64_t multiplier, int64_t shift, bool double_round) {
  shift = require_scale(multiplier, shift);
  value = require_fit(Type::int32, value, "the value to scale");
  const int64_t half = int64_t{1} << (shift - 1);
  if (value < -half || value >= half) {
    report_unpredictable("the value to scale is {}, and with a shift of {} must be from {} to {}",
                         value, shift, -half, half - 1);
  }
  int64_t round = half;
  if (double_round && shift > 31) round += value >= 0 ? 1 << 30 : -(1 << 30);
  return (value * require_fit(Type::int32, multiplier, "the multiplier") + round) >> shift;
}

int64_t apply_scale_16(int64_t value, int64_t multiplier, int64_t shift) {
  shift = require_scale(multiplier, shift);
  value = require_fit(Type::int48, value, "the value to scale");
  require_fit(Type::int16, multiplier, "the multiplier");
  const int64_t result = (value * multiplier + (int64_t{1} << (shift - 1))) >> shift;
  return require_fit(Type::int32, result, "the scaled value");
}

}  // namespace tosim
