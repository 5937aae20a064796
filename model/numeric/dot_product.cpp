#include "model/numeric/dot_product.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "model/numeric/arithmetic.h"

namespace tosim {
namespace {

struct Twiddle {
  float cosine;
  float sine;
};

/// Every angle of a transform is a whole number of steps, of which this many make a turn.
int64_t steps_in_turn(const FourierTransform& transform) {
  return std::lcm(transform.height, transform.width);
}

int64_t angle_steps(const FourierTransform& transform, int64_t turn, FourierPoint output,
                    FourierPoint input) {
  return (output.y * input.y * (turn / transform.height) +
          output.x * input.x * (turn / transform.width)) %
         turn;
}

/// Quarter turns are taken out first, so that they give exact zeros and ones.
Twiddle twiddle(int64_t steps, int64_t turn) {
  const double angle =
      std::numbers::pi / 2 * static_cast<double>(4 * steps % turn) / static_cast<double>(turn);
  Twiddle result{static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
  for (int64_t quarter = 0; quarter < 4 * steps / turn; ++quarter) {
    result = {-result.sine, result.cosine};
  }
  return result;
}

/// The specification's RFFT2D leaves out the imaginary terms whose angles are half turns.
bool is_left_out(const FourierTransform& transform, FourierPoint output, FourierPoint input) {
  return transform.real_input && transform.imaginary_part &&
         2 * output.y * input.y % transform.height == 0 &&
         2 * output.x * input.x % transform.width == 0;
}

float add_twiddled(const FourierTransform& transform, float sum, Twiddle factor, float real,
                   float imaginary) {
  const float sine = transform.inverse ? -factor.sine : factor.sine;
  float term = transform.imaginary_part ? -real * sine : real * factor.cosine;
  if (!transform.real_input) term += imaginary * (transform.imaginary_part ? factor.cosine : sine);
  return round_to(Type::fp32, sum + term);
}

}  // namespace

Scalar multiply_accumulate(Type accumulator_type, Scalar sum, Scalar a, Scalar b) {
  const Scalar product = is_float(accumulator_type)
                             ? rounded(accumulator_type, static_cast<double>(a.real()) * b.real())
                             : Scalar{a.integer * b.integer};
  return apply_add(accumulator_type, sum, product);
}

Scalar add_bias(Type type, Scalar sum, Scalar bias) { return apply_add(type, sum, bias); }

Scalar narrow_sum(Type result_type, Scalar sum) {
  if (is_float(result_type)) return rounded(result_type, sum.real());
  return {require_fit(result_type, sum.integer, "the sum")};
}

FourierTable::FourierTable(const FourierTransform& transform) : transform_(transform) {
  const int64_t turn = steps_in_turn(transform);
  for (int64_t steps = 0; steps < turn; ++steps) {
    const Twiddle factor = twiddle(steps, turn);
    cosines_.push_back(factor.cosine);
    sines_.push_back(factor.sine);
  }
}

float FourierTable::add_term(float sum, FourierPoint output, FourierPoint input, float real,
                             float imaginary) const {
  if (is_left_out(transform_, output, input)) return sum;
  const int64_t steps = angle_steps(transform_, std::ssize(sines_), output, input);
  return add_twiddled(transform_, sum, {cosines_[steps], sines_[steps]}, real, imaginary);
}

}  // namespace tosim
