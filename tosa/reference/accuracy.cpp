#include "tosa/reference/accuracy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include "model/numeric/arithmetic.h"
#include "model/numeric/ranges.h"
#include "model/numeric/real_function.h"
#include "tosa/graph/operator_table.h"
#include "tosa/reference/dot_products.h"
#include "tosa/reference/elementwise.h"
#include "tosa/reference/reductions.h"
#include "tosa/reference/resize.h"

namespace tosim {
namespace {

double least_normal(Type type) { return std::ldexp(1, format_of(type).least_exponent); }
double precision(Type type) { return std::ldexp(1, -format_of(type).fraction_bits); }

/// The specification's calcAbsErrorBound.
double scaled_bound(Type type, double magnitude, double units, double least = 0) {
  return precision(type) *
         std::max(least, units * std::max(std::abs(magnitude), least_normal(type)));
}

double largest_magnitude(const Tensor& tensor) {
  double largest = 0;
  for (int64_t index = 0, count = tensor.count(); index < count; ++index)
    largest = std::max<double>(largest, std::abs(tensor.at(index).real()));
  return largest;
}

double function_bound(ElementFunction function, Type type, TosaVersion version, double x, double y,
                      double exact) {
  using enum ElementFunction;
  const double base = type == Type::fp32 ? 3 : 1;
  if (version < TosaVersion::v1_0 && function == log) return 5 * ulp_of(type, exact);
  if (version < TosaVersion::v0_90 && (function == exp || function == pow))
    return 5 * ulp_of(type, exact);
  switch (function) {
    case reciprocal:
      return ulp_of(type, exact);
    case rsqrt:
      return 2 * ulp_of(type, exact);
    case erf:
      return 5 * ulp_of(type, exact);
    case exp:
      return scaled_bound(type, exact, base + 2 * std::abs(x));
    case log:
      return scaled_bound(type, exact, 5, 0.5);
    case sigmoid:
      return scaled_bound(type, exact, 2 * (1 + std::abs(x)));
    case tanh:
      return scaled_bound(type, exact, 4 * (base + 2 * std::abs(x)), 0.5);
    case sin:
      return std::max(std::sqrt(precision(type)) * 2 * std::max(std::abs(x), least_normal(type)),
                      std::numbers::pi * least_normal(type));
    case cos:
      return std::sqrt(precision(type)) * (1 + std::abs(x));
    case pow: {
      const double exponent = y * std::log(x);
      const double product_error = scaled_bound(type, exponent, 5.5, std::abs(0.55 * y));
      return std::abs(exact) * std::expm1(product_error) +
             scaled_bound(type, exact, base + 2 * std::abs(exponent + product_error));
    }
    default:
      return ulp_of(type, exact) / 2;
  }
}

std::vector<Expectation> of_elementwise(const Evaluation& evaluation) {
  using enum ElementFunction;
  const ElementOp op = element_op_of(evaluation.graph, evaluation.op);
  for (const ElementFunction exact : {select, maximum, minimum, clamp, abs, negate, ceil, floor}) {
    if (op.function == exact) return {};
  }
  BroadcastArguments arguments(evaluation);
  std::vector<Expectation> result(evaluation.output().count());
  for (Expectation& each : result) {
    const std::array<Scalar, 3> values = arguments.next();
    double x = number_of(op.input_type, values[0]);
    if (op.input_unsigned && x < 0) x += std::ldexp(1, width_bits(op.input_type));
    each.value = op.function == cast ? x : real_function(op.function, x, values[1].real());
    each.allowed_error = function_bound(op.function, op.output_type, evaluation.graph.version, x,
                                        values[1].real(), each.value);
  }
  return result;
}

/// The specification's tosa_reference_check_dotproduct, for sums of `terms` terms.
class DotProductBounds {
 public:
  DotProductBounds(const Evaluation& evaluation, Type accumulator, int64_t terms, bool has_bias)
      : type_(evaluation.output().type),
        has_floors_(evaluation.graph.version >= TosaVersion::v1_0),
        // From 1.0 on, errors count in the output's precision, since the bias is added there.
        counted_type_(has_floors_ ? type_ : accumulator) {
    constexpr double kRoundingVariance = 0.4;  // Of an even spread from -1 to 1, rounded up.
    const int spare_bits =
        format_of(accumulator).fraction_bits - format_of(counted_type_).fraction_bits;
    const double roundings =
        std::ceil(std::ldexp(terms, -spare_bits / 2)) + (has_bias || has_floors_ ? 1 : 0);
    const double for_any_mode = has_floors_ ? 2 : 1;  // Rounding towards zero errs twice as far.
    units_ = for_any_mode * roundings;
    result_.variance_bound = for_any_mode * for_any_mode * kRoundingVariance * roundings;
    if (evaluation.graph.version < TosaVersion::v1_1) return;
    const Type input = evaluation.inputs[0].type;
    if (input == Type::fp32) units_ *= 3;  // It may be computed as three products of bf16.
    if (size_bytes(input) == 1 && accumulator == Type::fp32) {
      // Runs of up to 64 terms may be summed with 10 bits less.
      const double run = std::min(roundings, 64.0);
      units_ = 2 * std::max(roundings, std::ldexp(run, 10));
      result_.variance_bound = 4 * kRoundingVariance * std::max(roundings, std::ldexp(run, 20));
    }
  }

  /// What an operand counts for in the sum of the terms' sizes.
  double size_of(Type type, double value) const {
    return std::max(std::abs(value), has_floors_ ? least_normal(type) : 0);
  }

  /// `magnitude` is the sum of the terms' sizes.
  void add(double exact, double magnitude) {
    const double unit =
        std::max(magnitude * precision(counted_type_) / 2, least_normal(counted_type_));
    const double narrowing = counted_type_ == type_ ? 0 : ulp_of(type_, exact) / 2;
    const double error = magnitude == 0 ? 0 : units_ * unit + narrowing;
    const bool may_overflow = !(magnitude + error <= format_of(type_).largest);
    result_.elements.push_back({.value = exact,
                                .allowed_error = may_overflow ? INFINITY : error,
                                .error_unit = may_overflow ? 0 : unit,
                                .narrowing_error = narrowing});
  }

  Expectations take() { return std::move(result_); }

 private:
  Type type_;
  bool has_floors_;
  Type counted_type_;
  double units_ = 0;  // The specification's ABS_BOUND.
  Expectations result_;
};

Expectations of_dot_product(const Evaluation& evaluation) {
  const Tensor* const bias = bias_of(evaluation.op) ? &evaluation.inputs[2] : nullptr;
  // MATMUL_T may sum in the type of its result, although tosim sums bf16 in fp32.
  const Type accumulator = evaluation.op.kind == OpKind::matmul_t
                               ? evaluation.output().type
                               : evaluation.op.attributes.accumulator_type;
  DotProductBounds bounds(evaluation, accumulator, dot_product_length(evaluation),
                          bias != nullptr && largest_magnitude(*bias) > 0);
  const bool is_local = evaluation.op.attributes.local_bound || is_matmul(evaluation.op.kind);
  const Tensor input = factor_of(evaluation, 0);
  const Type weight_type = factor_of(evaluation, 1).type;
  const double largest = largest_magnitude(input);
  const auto same = [](double value) { return value; };
  const std::vector<double> sums = dot_products_in_fp64(evaluation, same, same);
  const std::vector<double> sizes = dot_products_in_fp64(
      evaluation,
      [&](double value) { return bounds.size_of(input.type, is_local ? value : largest); },
      [&](double value) { return bounds.size_of(weight_type, value); });
  for (int64_t index = 0; index < std::ssize(sums); ++index) {
    const double added = bias != nullptr ? bias->at(index % bias->count()).real() : 0;
    bounds.add(sums[index] + added, sizes[index] + bounds.size_of(evaluation.output().type, added));
  }
  return bounds.take();
}

/// REDUCE_SUM or AVG_POOL2D, as a dot product with weights that are all the same.
Expectations of_sum(const Evaluation& evaluation) {
  const Type type = evaluation.output().type;
  const Attributes& attributes = evaluation.op.attributes;
  const bool averages = evaluation.op.kind == OpKind::avg_pool2d;
  DotProductBounds bounds(
      evaluation, averages ? attributes.accumulator_type : type,
      averages ? element_count(attributes.kernel) : evaluation.inputs[0].shape[attributes.axis],
      /*has_bias=*/false);
  std::vector<Scalar> elements;
  for (int64_t index = 0, count = evaluation.output().count(); index < count; ++index) {
    collect_reduced(evaluation, index, elements);
    double sum = 0;
    double magnitude = 0;
    for (const Scalar element : elements) {
      sum += element.real();
      magnitude += bounds.size_of(type, element.real());
    }
    const double divisor = averages ? static_cast<double>(elements.size()) : 1;
    bounds.add(sum / divisor, magnitude / divisor);
  }
  return bounds.take();
}

std::vector<Expectation> of_product(const Evaluation& evaluation) {
  const Type type = evaluation.output().type;
  std::vector<Expectation> result;
  std::vector<Scalar> elements;
  for (int64_t index = 0, count = evaluation.output().count(); index < count; ++index) {
    collect_reduced(evaluation, index, elements);
    double product = 1;
    bool is_in_range = true;
    for (const Scalar element : elements) {
      product *= element.real();
      const bool is_normal =
          std::abs(product) >= least_normal(type) && std::abs(product) <= format_of(type).largest;
      is_in_range = is_in_range && (element.real() == 0 || is_normal);
    }
    const double growth =
        std::pow(1 + precision(type) / 2, static_cast<double>(elements.size())) - 1;
    result.push_back(
        {.value = product,
         .allowed_error =
             is_in_range ? std::max(std::abs(product), least_normal(type)) * growth : INFINITY});
  }
  return result;
}

/// Each coefficient counts as 1 in the sum of the terms' sizes.
Expectations of_fourier(const Evaluation& evaluation, size_t output) {
  const Shape& shape = evaluation.inputs[0].shape;
  const int64_t points = shape[1] * shape[2];
  const bool is_complex = evaluation.inputs.size() > 1;
  const double turn = (evaluation.op.attributes.inverse ? -2 : 2) * std::numbers::pi;
  DotProductBounds bounds(evaluation, Type::fp32, points * std::ssize(evaluation.inputs),
                          /*has_bias=*/false);
  double least_size = 0;
  for (const Tensor& input : evaluation.inputs) {
    if (!evaluation.op.attributes.local_bound)
      least_size = std::max(least_size, largest_magnitude(input));
  }
  const auto size_of = [&](double value) {
    return std::max(least_size, bounds.size_of(Type::fp32, value));
  };
  for (int64_t index = 0, count = evaluation.output().count(); index < count; ++index) {
    const Shape at = position_of(evaluation.output().shape, index);
    double sum = 0;
    double magnitude = 0;
    for (int64_t point = 0; point < points; ++point) {
      const int64_t row = point / shape[2];
      const int64_t phase = (row * at[1] * shape[2] + point % shape[2] * at[2] * shape[1]) % points;
      const double angle = turn * static_cast<double>(phase) / static_cast<double>(points);
      const double real = evaluation.inputs[0].at(at[0] * points + point).real();
      const double imaginary =
          is_complex ? evaluation.inputs[1].at(at[0] * points + point).real() : 0;
      sum += output == 0 ? real * std::cos(angle) + imaginary * std::sin(angle)
                         : imaginary * std::cos(angle) - real * std::sin(angle);
      magnitude += size_of(real) + (is_complex ? size_of(imaginary) : 0);
    }
    bounds.add(sum, magnitude);
  }
  return bounds.take();
}

std::vector<Expectation> of_resize(const Evaluation& evaluation) {
  const Resampling op = resampling_of(evaluation.graph, evaluation.op);
  if (!op.bilinear) return {};
  const double largest = largest_magnitude(evaluation.inputs[0]);
  const double error = std::max(scaled_bound(op.output_type, largest, 20), largest * 0.006);
  std::vector<Expectation> result;
  for (int64_t index = 0, count = evaluation.output().count(); index < count; ++index) {
    const ResizeCell cell = resize_cell(evaluation, op, index);
    result.push_back({interpolate(op, cell.y, cell.x, cell.corners), error});
  }
  return result;
}

/// Fewer say nothing of a variance: the specification's MIN_DOT_PRODUCTS.
bool has_enough_values(std::span<const Expectation> elements) {
  constexpr size_t kLeastDotProducts = 1000;
  std::set<double> values;
  for (const Expectation& element : elements) {
    if (std::isfinite(element.value)) values.insert(element.value);
    if (values.size() == kLeastDotProducts) return true;
  }
  return false;
}

}  // namespace

Expectations expectations(const Evaluation& evaluation, size_t output) {
  const OpKind kind = evaluation.op.kind;
  if (kind == OpKind::reduce_sum || kind == OpKind::avg_pool2d) return of_sum(evaluation);
  if (kind == OpKind::reduce_product) return {.elements = of_product(evaluation)};
  switch (family_of(kind)) {
    case OpFamily::elementwise:
      return {.elements = of_elementwise(evaluation)};
    case OpFamily::dot_product:
      return of_dot_product(evaluation);
    case OpFamily::fourier:
      return of_fourier(evaluation, output);
    case OpFamily::resize:
      return {.elements = of_resize(evaluation)};
    default:
      return {};
  }
}

std::string describe_error_statistics(const Tensor& result, const Expectations& expected,
                                      std::optional<int64_t> data_set) {
  constexpr int64_t kFirstUnbiasedSet = 3;
  constexpr int64_t kLastUnbiasedSet = 5;
  constexpr double kSumFactor = 10;  // Allows four standard deviations.
  if (expected.variance_bound == 0 || !(data_set || has_enough_values(expected.elements)))
    return {};
  double sum = 0;
  double squares = 0;
  for (int64_t index = 0; index < std::ssize(expected.elements); ++index) {
    const Expectation& element = expected.elements[index];
    const double error = result.at(index).real() - element.value;
    if (element.error_unit == 0 || !std::isfinite(error)) continue;
    const double units =
        std::max(std::abs(error) - element.narrowing_error, 0.0) / element.error_unit;
    sum += std::copysign(units, error);
    squares += units * units;
  }
  const auto count = static_cast<double>(expected.elements.size());
  if (squares > expected.variance_bound * count) {
    return fmt::format("the variance of its errors is {:.4g}, and may be {:.4g}", squares / count,
                       expected.variance_bound);
  }
  const bool is_unbiased = data_set >= kFirstUnbiasedSet && data_set <= kLastUnbiasedSet;
  const double sum_bound = std::sqrt(kSumFactor * expected.variance_bound * count);
  if (!is_unbiased || std::abs(sum) <= sum_bound) return {};
  return fmt::format("the sum of its errors is {:.4g}, and may be {:.4g} in either direction", sum,
                     sum_bound);
}

double ulp_of(Type type, double value) {
  if (!std::isfinite(value) || value == 0) return 0;
  return std::ldexp(precision(type), std::max(std::ilogb(value), format_of(type).least_exponent));
}

bool meets(Type type, double result, const Expectation& expected) {
  if (std::isinf(expected.allowed_error) && !std::isinf(expected.value)) return true;
  if (std::isnan(expected.value) || std::isnan(result)) {
    const bool overflows =
        type == Type::fp8_e4m3 &&
        std::abs(expected.value) + expected.allowed_error > format_of(type).largest;
    return std::isnan(result) ? std::isnan(expected.value) || overflows : false;
  }
  if (result == expected.value || !std::isfinite(expected.allowed_error)) return true;
  if (expected.value < 0) result = -result;
  const double low = std::abs(expected.value) - expected.allowed_error;
  const double high = std::abs(expected.value) + expected.allowed_error;
  if (result == 0 && size_bytes(type) > 1) return low < least_normal(type);
  return result >= low && (result <= high || high > format_of(type).largest);
}

}  // namespace tosim
