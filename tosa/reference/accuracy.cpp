#include "tosa/reference/accuracy.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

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
  if (version < TosaVersion::v1_0 && (function == exp || function == log || function == pow))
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
    case cos:
      return std::sqrt(precision(type)) * 2 *
             std::max(function == cos ? 1 : least_normal(type), std::abs(x));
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

/// The dot-product bound for `terms` terms whose sizes add up to `magnitude`.
Expectation of_sum(const Evaluation& evaluation, Type accumulator, double exact, double magnitude,
                   int64_t terms) {
  const Type type = evaluation.output().type;
  const auto units = static_cast<double>(terms);
  double error =
      units * std::max(magnitude * precision(accumulator) / 2, least_normal(accumulator)) +
      ulp_of(type, exact) / 2;
  if (evaluation.graph.version >= TosaVersion::v1_0) {
    // 1.0 counts in the output's precision, since it adds the bias there.
    const double rounded_units =
        std::ceil((units - 1) * std::sqrt(precision(accumulator) / precision(type))) + 1;
    error = 2 * rounded_units * std::max(magnitude * precision(type) / 2, least_normal(type));
  }
  return {exact,
          magnitude + error <= format_of(type).largest ? error : INFINITY};  // A part may overflow.
}

std::vector<Expectation> of_dot_product(const Evaluation& evaluation) {
  const bool is_local = evaluation.op.attributes.local_bound || is_matmul(evaluation.op.kind);
  const double largest = largest_magnitude(factor_of(evaluation, 0));
  const auto same = [](double value) { return value; };
  const auto size = [](double value) { return std::abs(value); };
  const std::vector<double> sums = dot_products_in_fp64(evaluation, same, same);
  const std::vector<double> sizes = dot_products_in_fp64(
      evaluation, [&](double value) { return is_local ? std::abs(value) : largest; }, size);
  const int64_t terms = dot_product_length(evaluation) + 1;
  // MATMUL_T may sum in the type of its result, although tosim sums bf16 in fp32.
  const Type accumulator = evaluation.op.kind == OpKind::matmul_t
                               ? evaluation.output().type
                               : evaluation.op.attributes.accumulator_type;
  std::vector<Expectation> result;
  for (size_t index = 0; index < sums.size(); ++index) {
    const double bias = bias_of(evaluation.op)
                            ? evaluation.inputs[2]
                                  .at(static_cast<int64_t>(index) % evaluation.inputs[2].count())
                                  .real()
                            : 0;
    result.push_back(
        of_sum(evaluation, accumulator, sums[index] + bias, sizes[index] + std::abs(bias), terms));
  }
  return result;
}

std::vector<Expectation> of_reduction(const Evaluation& evaluation) {
  const OpKind kind = evaluation.op.kind;
  if (kind != OpKind::reduce_sum && kind != OpKind::reduce_product && kind != OpKind::avg_pool2d)
    return {};
  const Type type = evaluation.output().type;
  std::vector<Expectation> result;
  std::vector<Scalar> elements;
  for (int64_t index = 0, count = evaluation.output().count(); index < count; ++index) {
    collect_reduced(evaluation, index, elements);
    const auto length = static_cast<double>(elements.size());
    double sum = 0;
    double magnitude = 0;
    double product = 1;
    bool is_in_range = true;
    for (const Scalar element : elements) {
      sum += element.real();
      magnitude += std::abs(element.real());
      product *= element.real();
      is_in_range =
          is_in_range && (element.real() == 0 || (std::abs(product) >= least_normal(type) &&
                                                  std::abs(product) <= format_of(type).largest));
    }
    if (kind == OpKind::reduce_product) {
      result.push_back({product, is_in_range ? std::max(std::abs(product), least_normal(type)) *
                                                   (std::pow(1 + precision(type) / 2, length) - 1)
                                             : INFINITY});
    } else {
      const bool averages = kind == OpKind::avg_pool2d;
      Expectation& total = result.emplace_back(
          of_sum(evaluation, averages ? evaluation.op.attributes.accumulator_type : type, sum,
                 magnitude, std::ssize(elements) + 1));
      if (averages)
        total = {sum / length, total.allowed_error / length + ulp_of(type, sum / length)};
    }
  }
  return result;
}

std::vector<Expectation> of_fourier(const Evaluation& evaluation, size_t output) {
  const Shape& shape = evaluation.inputs[0].shape;
  const int64_t points = shape[1] * shape[2];
  const double turn = (evaluation.op.attributes.inverse ? -2 : 2) * std::numbers::pi;
  std::vector<Expectation> result;
  for (int64_t index = 0, count = evaluation.output().count(); index < count; ++index) {
    const Shape at = position_of(evaluation.output().shape, index);
    double sum = 0;
    double magnitude = 0;
    for (int64_t point = 0; point < points; ++point) {
      const int64_t row = point / shape[2];
      const double angle =
          turn *
          static_cast<double>((row * at[1] * shape[2] + point % shape[2] * at[2] * shape[1]) %
                              points) /
          static_cast<double>(points);
      const double real = evaluation.inputs[0].at(at[0] * points + point).real();
      const double imaginary =
          evaluation.inputs.size() > 1 ? evaluation.inputs[1].at(at[0] * points + point).real() : 0;
      sum += output == 0 ? real * std::cos(angle) + imaginary * std::sin(angle)
                         : imaginary * std::cos(angle) - real * std::sin(angle);
      magnitude += std::abs(real) + std::abs(imaginary);
    }
    result.push_back(
        of_sum(evaluation, Type::fp32, sum, magnitude, points * std::ssize(evaluation.inputs) + 1));
  }
  return result;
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

}  // namespace

std::vector<Expectation> expectations(const Evaluation& evaluation, size_t output) {
  switch (family_of(evaluation.op.kind)) {
    case OpFamily::elementwise:
      return of_elementwise(evaluation);
    case OpFamily::dot_product:
      return of_dot_product(evaluation);
    case OpFamily::pool:
    case OpFamily::reduction:
      return of_reduction(evaluation);
    case OpFamily::fourier:
      return of_fourier(evaluation, output);
    case OpFamily::resize:
      return of_resize(evaluation);
    default:
      return {};
  }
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
