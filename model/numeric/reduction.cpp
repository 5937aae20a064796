#include "model/numeric/reduction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "model/base/error.h"
#include "model/numeric/arithmetic.h"
#include "model/numeric/ranges.h"
#include "model/numeric/unpredictable.h"

namespace tosim {
namespace {

/// The value that any element replaces in a search for the largest, or the smallest.
Scalar extreme(const Reduction& op, bool seeks_largest) {
  const Type type = op.input_type;
  if (!is_float(type)) return {seeks_largest ? lowest(type) : highest(type)};
  if (op.ignore_nan) return rounded(Type::fp32, NAN);
  return Scalar::of_real(seeks_largest ? -INFINITY : INFINITY);
}

Scalar multiply(Type type, Scalar a, Scalar b) {
  if (is_float(type)) return rounded(type, static_cast<double>(a.real()) * b.real());
  const uint64_t product = static_cast<uint64_t>(a.integer) * static_cast<uint64_t>(b.integer);
  return {wrap_to(type, static_cast<int64_t>(product))};
}

/// Of equal elements the first wins, and all NaNs are equal.
bool beats(const Reduction& op, Scalar element, Scalar best) {
  const bool seeks_largest = op.function == ReduceFunction::argmax;
  if (!is_float(op.input_type))
    return seeks_largest ? element.integer > best.integer : element.integer < best.integer;
  const bool element_is_nan = std::isnan(element.real());
  if (element_is_nan != std::isnan(best.real())) return element_is_nan != op.ignore_nan;
  return seeks_largest ? element.real() > best.real() : element.real() < best.real();
}

Scalar divide_by_count(const Reduction& op, const ReduceState& state) {
  if (state.count <= 0) {
    report_unpredictable("the window has no element to average");
    return {0};
  }
  if (is_float(op.output_type)) {
    return rounded(op.output_type, static_cast<double>(state.value.real()) / state.count);
  }
  // The specification's reciprocal_scale.
  const int bits = std::bit_width(static_cast<uint32_t>(state.count - 1));
  const int64_t multiplier = (((int64_t{1} << 30) + 1) << bits) / state.count;
  const int64_t mean = apply_scale_32(state.value.integer, multiplier, 30 + bits, false);
  return {std::clamp(mean + op.output_zero_point, lowest(op.output_type), highest(op.output_type))};
}

}  // namespace

std::string_view name_of(ReduceFunction function) {
  static constexpr std::array<std::string_view, 10> kNames = {
      "sum", "product", "maximum", "minimum", "all",
      "any", "argmax",  "average", "argmin",  "magnitude"};
  return kNames.at(static_cast<size_t>(function));
}

ReduceState start_reduction(const Reduction& op) {
  using enum ReduceFunction;
  switch (op.function) {
    case product:
      return {is_float(op.accumulator_type) ? Scalar::of_real(1) : Scalar{1}};
    case all:
      return {{1}};
    case maximum:
    case argmax:
      return {extreme(op, true)};
    case minimum:
    case argmin:
      return {extreme(op, false)};
    default:
      return {};
  }
}

void reduce(const Reduction& op, ReduceState& state, Scalar element) {
  using enum ReduceFunction;
  switch (op.function) {
    case average:
    case sum:
      if (!is_float(op.input_type)) element.integer -= op.input_zero_point;
      state.value = apply_add(op.accumulator_type, state.value, element);
      break;
    case product:
      state.value = multiply(op.accumulator_type, state.value, element);
      break;
    case maximum:
    case any:
      state.value = apply_max(op.input_type, state.value, element, op.ignore_nan);
      break;
    case minimum:
    case all:
      state.value = apply_min(op.input_type, state.value, element, op.ignore_nan);
      break;
    case magnitude:
      state.value = apply_max(Type::fp32, state.value, Scalar::of_real(std::fabs(element.real())),
                              /*ignore_nan=*/false);
      break;
    case argmax:
    case argmin:
      if (beats(op, element, state.value)) {
        state.value = element;
        state.best_index = state.count;
      }
      break;
  }
  if (state.count < INT32_MAX) ++state.count;
}

Scalar finish_reduction(const Reduction& op, const ReduceState& state) {
  if (gives_index(op.function)) return {state.best_index};
  if (op.function == ReduceFunction::average) return divide_by_count(op, state);
  if (is_float(op.output_type)) return rounded(op.output_type, state.value.real());
  const bool widens_maximum =
      op.function == ReduceFunction::maximum && op.output_type != op.input_type;
  const int64_t offset = widens_maximum ? op.input_zero_point : 0;
  return {require_fit(op.output_type, state.value.integer - offset, "the result")};
}

}  // namespace tosim
