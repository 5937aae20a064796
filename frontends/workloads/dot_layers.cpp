#include <algorithm>
#include <cmath>

#include "frontends/workloads/layers.h"
#include "model/base/error.h"
#include "model/base/rounding.h"

namespace tosim::workloads {
namespace {

/// Where a window stands on an image.
struct Placement {
  Value input;
  Shape shape;  ///< Of the result, with the input's channels.
  Attributes attributes;
  double taps = 1;  ///< How many of a window's positions lie inside the image, on average.
};

int64_t output_extent(int64_t extent, int axis, const FilterWindow& window) {
  const int64_t stride = window.stride_along(axis);
  const int64_t span = window.span_along(axis);
  if (window.padding == Padding::same) return ceil_div(extent, stride);
  if (window.padding == Padding::cover) return ceil_div(extent - span, stride) + 1;
  return (window.margin_before(axis) + extent + window.margin_after(axis) - span) / stride + 1;
}

/// TOSA wants the windows to end exactly at the padded edge, so what they do not reach is cut off.
Placement place(QuantizedGraph& network, const Value& input, const FilterWindow& window) {
  Placement placement{.shape = input.shape};
  Shape reached = input.shape;
  for (const int axis : {1, 2}) {
    const int64_t extent = input.shape[axis];
    const int64_t outputs = output_extent(extent, axis, window);
    const int64_t needed = (outputs - 1) * window.stride_along(axis) + window.span_along(axis);
    const int64_t before = window.padding == Padding::same
                               ? std::max<int64_t>(needed - extent, 0) / 2
                               : window.margin_before(axis);
    const int64_t after = std::max<int64_t>(needed - before - extent, 0);
    const int64_t padding = before + after;
    placement.shape[axis] = outputs;
    placement.attributes.pad.push_back(before);
    placement.attributes.pad.push_back(after);
    reached[axis] = needed - padding;
    if (reached[axis] < 1) fail(Failure::bad_input, "every window lies wholly in the padding");
    const double outside = static_cast<double>(padding) * static_cast<double>(padding + 2) /
                           static_cast<double>(4 * extent * window.dilation_along(axis));
    placement.taps *= std::max(static_cast<double>(window.size_along(axis)) - outside, 1.0);
  }
  placement.attributes.stride = {window.stride_along(1), window.stride_along(2)};
  placement.input = slice(network, input, {0, 0, 0, 0}, reached);
  return placement;
}

struct WeightedLayer {
  OpKind kind = OpKind::conv2d;
  Shape weight_shape;
  Shape output_shape;
  Attributes attributes;
  double terms = 1;  ///< Of each dot product.
  Activation activation = Activation::none;
  double rms = 1;  ///< Before the activation.
};

/// Sums int16 in int48, and rescales those to int16.
TensorId int16_product(QuantizedGraph& network, const Value& input, const WeightedLayer& layer) {
  constexpr double kMultiplier = 1 << 14;
  const TensorId weights = network.weights(layer.weight_shape);
  const TensorId bias = network.integers(Type::int48, {1}, {0});
  const TensorId sums = network.add(layer.kind, {input.id, weights, bias}, Type::int48,
                                    layer.output_shape, layer.attributes);
  // It leaves a result of about half the size of an input.
  const double shift =
      std::round(std::log2(2 * kMultiplier * std::sqrt(layer.terms) * kUniformRms));
  const std::vector operands = {sums, network.integers(Type::int16, {1}, {kMultiplier}),
                                network.integers(Type::int8, {1}, {shift})};
  return network.add(OpKind::rescale, operands, Type::int16, layer.output_shape);
}

/// Sums in fp32, but for fp8, which TOSA sums in fp16 and leaves so.
TensorId float_product(QuantizedGraph& network, const Value& input, WeightedLayer layer) {
  const bool is_fp8 = size_bytes(network.format().type) == 1;
  const Type result_type = is_fp8 ? Type::fp16 : network.format().type;
  layer.attributes.accumulator_type = is_fp8 ? Type::fp16 : Type::fp32;
  const TensorId weights = network.weights(layer.weight_shape);
  const TensorId bias = network.integers(result_type, {1}, {0});
  return network.add(layer.kind, {input.id, weights, bias}, result_type, layer.output_shape,
                     layer.attributes);
}

/// No version of TOSA has both FULLY_CONNECTED and fp8, so it is a convolution of a column of
/// pixels.
TensorId fp8_dense_product(QuantizedGraph& network, const Value& input,
                           const WeightedLayer& layer) {
  const int64_t rows = input.shape[0];
  const int64_t outputs = layer.output_shape[1];
  const WeightedLayer pointwise{
      .weight_shape = {outputs, 1, 1, input.shape[1]},
      .output_shape = {1, rows, 1, outputs},
      .attributes = {.stride = {1, 1}, .dilation = {1, 1}, .pad = {0, 0, 0, 0}}};
  const TensorId sums =
      float_product(network, reshape(network, input, {1, rows, 1, input.shape[1]}), pointwise);
  return network.add(OpKind::reshape, {sums}, Type::fp16, layer.output_shape);
}

/// In another type than int8, which has no activation.
Value apply_typed_weights(QuantizedGraph& network, const Value& input, WeightedLayer layer) {
  if (network.format().type == Type::fp8_e4m3 && layer.kind == OpKind::fully_connected)
    return {.id = fp8_dense_product(network, input, layer), .shape = layer.output_shape};
  if (is_float(network.format().type))
    return {.id = float_product(network, input, layer), .shape = layer.output_shape};
  layer.attributes.accumulator_type = Type::int48;
  return {.id = int16_product(network, input, layer), .shape = layer.output_shape};
}

/// The operator, its RESCALE and its activation. The weights' scales are those that give `rms`.
Value apply_weights(QuantizedGraph& network, const Value& input, WeightedLayer layer) {
  if (network.format().type != Type::int8) return apply_typed_weights(network, input, layer);
  const int64_t channels = layer.output_shape.back();
  const double sum_rms =
      std::sqrt(layer.terms) * kUniformRms * input.rms / input.quantization.scale;
  const TensorId weights = network.weights(layer.weight_shape);
  std::vector<double> biases(channels);
  for (double& bias : biases) bias = std::round(network.draw(-0.1, 0.1) * sum_rms);
  layer.attributes.input_zp = input.quantization.zero_point;
  const TensorId sums = network.add(
      layer.kind, {input.id, weights, network.integers(Type::int32, {channels}, biases)},
      Type::int32, layer.output_shape, layer.attributes);

  const Quantization quantization = quantization_before(layer.activation, layer.rms);
  std::vector<double> factors(layer.kind == OpKind::fully_connected ? 1 : channels,
                              layer.rms / sum_rms / quantization.scale);
  if (factors.size() > 1) {
    for (double& factor : factors) factor *= network.draw(0.85, 1.15);
  }
  const TensorId result = network.rescale(sums, factors, 0, Type::int8, quantization.zero_point);
  return activate(network, {result, layer.output_shape, quantization, layer.rms}, layer.activation);
}

/// Wide enough for the curved activations to be used on both sides of their bends.
double rms_before(Activation activation) {
  return activation == Activation::none || activation == Activation::relu ? 1 : 2;
}

}  // namespace

Value convolution(QuantizedGraph& network, const std::string& name, const Value& input,
                  int64_t filters, const FilterWindow& window, Activation activation) {
  network.begin_layer(name + "/crop");
  Placement placement = place(network, input, window);
  network.begin_layer(name);
  placement.shape[3] = filters;
  placement.attributes.dilation = {window.dilation_along(1), window.dilation_along(2)};
  return apply_weights(network, placement.input,
                       {OpKind::conv2d,
                        {filters, window.height, window.width, input.shape[3]},
                        placement.shape,
                        placement.attributes,
                        placement.taps * static_cast<double>(input.shape[3]),
                        activation,
                        rms_before(activation)});
}

Value depthwise(QuantizedGraph& network, const std::string& name, const Value& input,
                const FilterWindow& window, Activation activation, int64_t multiplier) {
  network.begin_layer(name + "/crop");
  Placement placement = place(network, input, window);
  network.begin_layer(name);
  placement.shape[3] *= multiplier;
  placement.attributes.dilation = {window.dilation_along(1), window.dilation_along(2)};
  return apply_weights(network, placement.input,
                       {OpKind::depthwise_conv2d,
                        {window.height, window.width, input.shape[3], multiplier},
                        placement.shape,
                        placement.attributes,
                        placement.taps,
                        activation,
                        rms_before(activation)});
}

Value up_convolution(QuantizedGraph& network, const std::string& name, const Value& input,
                     int64_t filters) {
  network.begin_layer(name);
  const Shape& shape = input.shape;
  return apply_weights(network, input,
                       {OpKind::transpose_conv2d,
                        {filters, 2, 2, shape[3]},
                        {shape[0], 2 * shape[1], 2 * shape[2], filters},
                        {.stride = {2, 2}, .pad = {0, 0, 0, 0}},
                        static_cast<double>(shape[3])});
}

Value dense(QuantizedGraph& network, const std::string& name, const Value& input, int64_t outputs,
            Activation activation, double rms) {
  network.begin_layer(name);
  return apply_weights(network, input,
                       {OpKind::fully_connected,
                        {outputs, input.shape[1]},
                        {input.shape[0], outputs},
                        {},
                        static_cast<double>(input.shape[1]),
                        activation,
                        rms});
}

Value matmul(QuantizedGraph& network, const std::string& name, const Value& left,
             const Value& right, double gain, double rms) {
  network.begin_layer(name);
  const TensorId sums = network.add(
      OpKind::matmul, {left.id, right.id}, Type::int32,
      {left.shape[0], left.shape[1], right.shape[2]},
      {.input_zp = left.quantization.zero_point, .weight_zp = right.quantization.zero_point});
  return network.narrow(sums, gain * left.quantization.scale * right.quantization.scale,
                        quantization_before(Activation::none, rms), rms);
}

Value max_pool(QuantizedGraph& network, const std::string& name, const Value& input,
               const FilterWindow& window) {
  network.begin_layer(name);
  Placement placement = place(network, input, window);
  placement.attributes.kernel = {window.height, window.width};
  // How much the largest of a few rectified values exceeds a typical one.
  const double growth = std::pow(placement.taps, 0.3);
  return {network.add(OpKind::max_pool2d, {placement.input.id}, Type::int8, placement.shape,
                      placement.attributes),
          placement.shape, input.quantization, input.rms * growth};
}

Value average_pool(QuantizedGraph& network, const std::string& name, const Value& input) {
  network.begin_layer(name);
  const int64_t zero_point = input.quantization.zero_point;
  Value result = input;
  result.shape = {input.shape[0], 1, 1, input.shape[3]};
  result.id = network.add(OpKind::avg_pool2d, {input.id}, Type::int8, result.shape,
                          {.kernel = {input.shape[1], input.shape[2]},
                           .stride = {1, 1},
                           .pad = {0, 0, 0, 0},
                           .input_zp = zero_point,
                           .output_zp = zero_point});
  return reshape(network, result, {input.shape[0], input.shape[3]});
}

}  // namespace tosim::workloads
