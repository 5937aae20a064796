#include <algorithm>
#include <cmath>
#include <numbers>

#include "frontends/workloads/layers.h"

namespace tosim::workloads {
namespace {

/// A quantized range ends this many times the root mean square from zero.
constexpr double kReach = 4;

double hard_sigmoid(double x) { return std::clamp(x / 6 + 0.5, 0.0, 1.0); }

double curve(Activation activation, double x) {
  switch (activation) {
    case Activation::hard_swish:
      return x * hard_sigmoid(x);
    case Activation::hard_sigmoid:
      return hard_sigmoid(x);
    case Activation::sigmoid:
      return 1 / (1 + std::exp(-x));
    case Activation::gelu:
      return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2;
    case Activation::silu:
      return x / (1 + std::exp(-x));
    default:
      return std::max(x, 0.0);
  }
}

/// The root mean square of an activation of normally distributed values.
double rms_after(Activation activation, double rms) {
  double squares = 0;
  double weights = 0;
  for (int step = -32; step <= 32; ++step) {
    const double deviation = step / 8.0;
    const double weight = std::exp(-deviation * deviation / 2);
    squares += weight * std::pow(curve(activation, deviation * rms), 2);
    weights += weight;
  }
  return std::sqrt(squares / weights);
}

Shape broadcast(const Value& left, const Value& right) {
  Shape shape = left.shape;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = std::max(shape[axis], right.shape[axis]);
  }
  return shape;
}

/// ADD or SUB. Both sides go to one scale, with 20 bits below the point.
Value combine(QuantizedGraph& network, OpKind kind, const Value& left, const Value& right,
              double rms, Activation activation) {
  const double scale =
      std::ldexp(2 * std::max(left.quantization.scale, right.quantization.scale), -20);
  const TensorId wide_left = network.widen(left, left.quantization.scale / scale);
  const TensorId wide_right = network.widen(right, right.quantization.scale / scale);
  const TensorId wide =
      network.add(kind, {wide_left, wide_right}, Type::int32, broadcast(left, right));
  const Value result = network.narrow(wide, scale, quantization_before(activation, rms), rms);
  return activate(network, result, activation);
}

}  // namespace

Quantization quantization_before(Activation activation, double rms) {
  if (activation == Activation::relu) return covering(0, kReach * rms);
  if (activation == Activation::relu6) return covering(0, 6);
  // Calibration never finds a range that is exactly symmetric, so the zero point is not 0.
  return covering(-0.95 * kReach * rms, kReach * rms);
}

Value activate(QuantizedGraph& network, const Value& input, Activation activation) {
  if (activation == Activation::none) return input;
  Value result = input;
  if (activation == Activation::relu || activation == Activation::relu6) {
    result.id = network.add(OpKind::clamp, {input.id}, Type::int8, input.shape,
                            {.minimum = {input.quantization.zero_point}, .maximum = {127}});
  } else {
    const Quantization range =
        activation == Activation::hard_sigmoid || activation == Activation::sigmoid
            ? covering(0, 1)
            : covering(-0.375, kReach * input.rms);
    result = look_up(network, input, range, [=](double x) { return curve(activation, x); });
  }
  result.rms = rms_after(activation, input.rms);
  return result;
}

Value look_up(QuantizedGraph& network, const Value& input, Quantization quantization,
              const std::function<double(double)>& function) {
  std::vector<double> table;
  for (int64_t entry = -128; entry < 128; ++entry) {
    const double real = function(input.quantization.scale *
                                 static_cast<double>(entry - input.quantization.zero_point));
    table.push_back(std::clamp(
        std::round(real / quantization.scale) + static_cast<double>(quantization.zero_point),
        -128.0, 127.0));
  }
  const TensorId entries = network.integers(Type::int8, {256}, table);
  return {network.add(OpKind::table, {input.id, entries}, Type::int8, input.shape), input.shape,
          quantization, input.rms};
}

Value sum(QuantizedGraph& network, const Value& left, const Value& right, Activation activation) {
  Value result =
      combine(network, OpKind::add, left, right, std::hypot(left.rms, right.rms), activation);
  if (activation == Activation::relu && left.quantization.zero_point == -128) {
    // The left side is rectified already, so the clamp takes less than half of the sum away.
    result.rms = std::hypot(left.rms, 0.8 * right.rms);
  }
  return result;
}

Value difference(QuantizedGraph& network, const Value& left, const Value& right) {
  return combine(network, OpKind::sub, left, right, left.rms, Activation::none);
}

Value product(QuantizedGraph& network, const Value& left, const Value& right) {
  const bool squares = left.id == right.id;
  const TensorId wide_left = network.widen(left);
  const TensorId wide_right = squares ? wide_left : network.widen(right);
  const TensorId shift = network.integers(Type::int8, {1}, {0});
  const TensorId wide =
      network.add(OpKind::mul, {wide_left, wide_right, shift}, Type::int32, broadcast(left, right));
  const double rms = left.rms * right.rms;
  return network.narrow(
      wide, left.quantization.scale * right.quantization.scale,
      squares ? covering(0, kReach * kReach * rms) : quantization_before(Activation::none, rms),
      rms);
}

Value mean(QuantizedGraph& network, const Value& input, const std::vector<int32_t>& axes) {
  TensorId sums = network.widen(input);
  Shape shape = input.shape;
  double scale = input.quantization.scale;
  for (const int32_t axis : axes) {
    scale /= static_cast<double>(shape[axis]);
    shape[axis] = 1;
    sums = network.add(OpKind::reduce_sum, {sums}, Type::int32, shape, {.axis = axis});
  }
  return network.narrow(sums, scale, input.quantization, input.rms);
}

}  // namespace tosim::workloads
