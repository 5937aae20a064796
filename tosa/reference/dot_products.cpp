#include "tosa/reference/dot_products.h"

#include <array>
#include <numeric>

#include "model/base/dims.h"
#include "model/numeric/dot_product.h"
#include "model/numeric/ranges.h"
#include "tosa/graph/operator_table.h"
#include "tosa/reference/block_casts.h"

namespace tosim {
namespace {

struct ConvolutionAxis {
  int64_t inputs = 1;
  int64_t outputs = 1;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t pad = 0;
};

/// Any of these operators as a convolution over three axes.
struct Geometry {
  std::array<ConvolutionAxis, 3> axes;
  int64_t input_channels = 1;
  int64_t output_channels = 1;
  bool depthwise = false;
  bool transposed = false;
  /// For each batch, which of the input's and of the weights' it takes.
  std::vector<int64_t> input_batches;
  std::vector<int64_t> weight_batches;
  bool pads_with_zeros = false;

  int64_t taps() const { return axes[0].kernel * axes[1].kernel * axes[2].kernel; }
  int64_t terms() const { return taps() * (depthwise ? 1 : input_channels); }
};

/// For each matrix of a product, the one of a factor that is broadcast to it.
std::vector<int64_t> broadcast_matrices(const Shape& factor, const Shape& product) {
  const Shape batch(product.begin(), product.end() - 2);
  const size_t missing_axes = product.size() - factor.size();
  std::vector<int64_t> matrices(element_count(batch));
  for (int64_t number = 0; number < std::ssize(matrices); ++number) {
    const Shape position = position_of(batch, number);
    for (size_t axis = missing_axes; axis < batch.size(); ++axis) {
      const int64_t extent = factor[axis - missing_axes];
      matrices[number] = matrices[number] * extent + position[axis] % extent;
    }
  }
  return matrices;
}

Geometry matmul_geometry(const Evaluation& evaluation) {
  const Shape& input = evaluation.inputs[0].shape;
  const Shape& output = evaluation.output().shape;
  const int64_t rows = input[input.size() - 2];
  return {.axes = {ConvolutionAxis{.inputs = rows, .outputs = rows}},
          .input_channels = input.back(),
          .output_channels = output.back(),
          .input_batches = broadcast_matrices(input, output),
          .weight_batches = broadcast_matrices(evaluation.inputs[1].shape, output)};
}

Geometry geometry_of(const Evaluation& evaluation) {
  const OpKind kind = evaluation.op.kind;
  if (is_matmul(kind)) return matmul_geometry(evaluation);
  const Attributes& attributes = evaluation.op.attributes;
  const Shape& input = evaluation.inputs[0].shape;
  const Shape& output = evaluation.output().shape;
  Geometry geometry{
      .input_channels = input.back(),
      .output_channels = output.back(),
      .depthwise = kind == OpKind::depthwise_conv2d,
      .transposed = kind == OpKind::transpose_conv2d,
      .input_batches = std::vector<int64_t>(input[0]),
      .weight_batches = std::vector<int64_t>(input[0]),
      .pads_with_zeros = kind != OpKind::transpose_conv2d && is_float(evaluation.inputs[0].type)};
  std::iota(geometry.input_batches.begin(), geometry.input_batches.end(), 0);
  for (size_t number = 0; number + 2 < input.size(); ++number) {
    ConvolutionAxis& axis = geometry.axes[number];
    axis.inputs = input[number + 1];
    axis.outputs = output[number + 1];
    axis.kernel = evaluation.inputs[1].shape[geometry.depthwise ? number : number + 1];
    axis.stride = attributes.stride[number];
    axis.pad = attributes.pad[2 * number];
    if (!geometry.transposed) axis.dilation = attributes.dilation[number];
  }
  return geometry;
}

/// The input pixel that an output pixel reads at a kernel position, or -1 if it reads none.
int64_t source_pixel(const Geometry& geometry, int64_t batch, const Dims& output, const Dims& tap) {
  int64_t pixel = batch;
  for (int number = 0; number < 3; ++number) {
    const ConvolutionAxis& axis = geometry.axes[number];
    int64_t input = output[number] * axis.stride - axis.pad + tap[number] * axis.dilation;
    if (geometry.transposed) {
      const int64_t spread = output[number] - axis.pad - tap[number];
      input = spread % axis.stride == 0 ? spread / axis.stride : -1;
    }
    if (input < 0 || input >= axis.inputs) return -1;
    pixel = pixel * axis.inputs + input;
  }
  return pixel;
}

/// The input and the weights as `Value`s. The weights are ordered by batch, kernel position, input
/// channel and output channel, so that the sums of a pixel advance side by side.
template <typename Value>
struct Operands {
  template <typename OfInput, typename OfWeight>
  Operands(const Evaluation& evaluation, const Geometry& geometry, const OfInput& of_input,
           const OfWeight& of_weight)
      : input(evaluation.inputs[0].count()), weights(evaluation.inputs[1].count()) {
    const Tensor inputs = factor_of(evaluation, 0);
    for (size_t index = 0; index < input.size(); ++index) input[index] = of_input(inputs.at(index));
    const Tensor stored = factor_of(evaluation, 1);
    const bool in_order = geometry.depthwise || evaluation.op.kind == OpKind::matmul;
    const int64_t channels = in_order ? 1 : geometry.output_channels;
    const int64_t terms = in_order ? std::ssize(weights) : geometry.terms();
    for (int64_t first = 0; first < std::ssize(weights); first += channels * terms) {
      for (int64_t channel = 0; channel < channels; ++channel) {
        for (int64_t term = 0; term < terms; ++term) {
          weights[first + term * channels + channel] =
              of_weight(stored.at(first + channel * terms + term));
        }
      }
    }
  }

  std::vector<Value> input;
  std::vector<Value> weights;
};

/// Adds one kernel position's terms to the sums of one pixel. `step(sum, a, b)` adds a * b to sum.
template <typename Sum, typename Value, typename Step>
void add_tap(const Geometry& geometry, const Value* input, const Value* weights, Sum* sums,
             const Step& step) {
  const int64_t channels = geometry.output_channels;
  if (geometry.depthwise) {
    const int64_t multiplier = channels / geometry.input_channels;
    for (int64_t channel = 0; channel < channels; ++channel) {
      step(sums[channel], input[channel / multiplier], weights[channel]);
    }
    return;
  }
  for (int64_t term = 0; term < geometry.input_channels; ++term) {
    const Value value = input[term];
    for (int64_t channel = 0; channel < channels; ++channel) {
      step(sums[channel], value, weights[term * channels + channel]);
    }
  }
}

/// Each sum takes its terms by kernel position, and then by input channel.
template <typename Sum, typename Value, typename Step>
void add_terms(const Geometry& geometry, const Operands<Value>& operands, std::vector<Sum>& sums,
               const Step& step) {
  const std::array<ConvolutionAxis, 3>& axes = geometry.axes;
  const Dims outputs = {axes[0].outputs, axes[1].outputs, axes[2].outputs};
  const Dims kernel = {axes[0].kernel, axes[1].kernel, axes[2].kernel};
  const int64_t tap_weights = geometry.terms() / geometry.taps() * geometry.output_channels;
  const std::vector<Value> zeros(geometry.pads_with_zeros ? geometry.input_channels : 0);
  Sum* pixel_sums = sums.data();
  for (size_t number = 0; number < geometry.input_batches.size(); ++number) {
    const int64_t batch = geometry.input_batches[number];
    Dims output = {0, 0, 0};
    do {
      const Value* weights = &operands.weights[geometry.weight_batches[number] * tap_weights];
      Dims tap = {0, 0, 0};
      do {
        if (const int64_t pixel = source_pixel(geometry, batch, output, tap); pixel >= 0) {
          add_tap(geometry, &operands.input[pixel * geometry.input_channels], weights, pixel_sums,
                  step);
        } else if (geometry.pads_with_zeros) {
          add_tap(geometry, zeros.data(), weights, pixel_sums, step);
        }
        weights += tap_weights;
      } while (advance(tap, kernel));
      pixel_sums += geometry.output_channels;
    } while (advance(output, outputs));
  }
}

/// Float depthwise sums start from the bias, as those of Arm's reference model do.
bool starts_from_bias(const Evaluation& evaluation) {
  return evaluation.op.kind == OpKind::depthwise_conv2d && is_float(evaluation.inputs[0].type) &&
         !narrows_before_bias(evaluation.graph, evaluation.op);
}

template <typename Sum>
std::vector<Sum> first_sums(const Evaluation& evaluation) {
  std::vector<Sum> sums(evaluation.output().count());
  if (!starts_from_bias(evaluation)) return sums;
  const Tensor& bias = evaluation.inputs[2];
  for (int64_t index = 0; index < std::ssize(sums); ++index) {
    if constexpr (std::is_same_v<Sum, Scalar>) sums[index] = bias.at(index % bias.count());
    if constexpr (std::is_same_v<Sum, float>) sums[index] = bias.at(index % bias.count()).real();
  }
  return sums;
}

/// The sums in the host's own arithmetic.
template <typename Sum, typename Value, typename OfInput, typename OfWeight>
std::vector<Sum> native_sums(const Evaluation& evaluation, const OfInput& of_input,
                             const OfWeight& of_weight) {
  const Geometry geometry = geometry_of(evaluation);
  std::vector<Sum> sums = first_sums<Sum>(evaluation);
  add_terms(geometry, Operands<Value>(evaluation, geometry, of_input, of_weight), sums,
            [](Sum& sum, Value a, Value b) { sum += a * b; });
  return sums;
}

/// The sums with every rounding and every REQUIRE of multiply_accumulate().
std::vector<Scalar> checked_sums(const Evaluation& evaluation) {
  const Attributes& attributes = evaluation.op.attributes;
  const Type type = attributes.accumulator_type;
  const auto less = [&](int64_t zero_point) {
    return
        [=](Scalar value) { return is_float(type) ? value : Scalar{value.integer - zero_point}; };
  };
  const Geometry geometry = geometry_of(evaluation);
  const Operands<Scalar> operands(evaluation, geometry, less(attributes.input_zp),
                                  less(attributes.weight_zp));
  std::vector<Scalar> sums = first_sums<Scalar>(evaluation);
  add_terms(geometry, operands, sums, [&](Scalar& sum, Scalar a, Scalar b) {
    try {
      sum = multiply_accumulate(type, sum, a, b);
    } catch (const Error& error) {
      evaluation.fail_at(evaluation.output(), &sum - sums.data(), error.failure(), error.what());
    }
  });
  return sums;
}

template <typename SumAt>
Tensor finish_sums(const Evaluation& evaluation, const SumAt& sum_at) {
  const Type type = evaluation.output().type;
  const Tensor* const bias =
      bias_of(evaluation.op) && !starts_from_bias(evaluation) ? &evaluation.inputs[2] : nullptr;
  const int64_t biases = bias != nullptr ? bias->count() : 0;
  const bool narrows_first = narrows_before_bias(evaluation.graph, evaluation.op);
  return evaluation.compute([&](int64_t index) {
    if (bias == nullptr) return narrow_sum(type, sum_at(index));
    if (narrows_first)
      return add_bias(type, narrow_sum(type, sum_at(index)), bias->at(index % biases));
    return narrow_sum(type, add_bias(evaluation.op.attributes.accumulator_type, sum_at(index),
                                     bias->at(index % biases)));
  });
}

}  // namespace

Tensor factor_of(const Evaluation& evaluation, size_t number) {
  const std::optional<TensorId> scales =
      number == 0 ? input_scales_of(evaluation.op) : weight_scales_of(evaluation.op);
  if (!scales) return evaluation.inputs[number];
  return with_scales_applied(evaluation.inputs[number], evaluation.value_of(*scales));
}

int64_t dot_product_length(const Evaluation& evaluation) { return geometry_of(evaluation).terms(); }

Tensor interpret_dot_product(const Evaluation& evaluation) {
  const Attributes& attributes = evaluation.op.attributes;
  // Where it cannot differ from multiply_accumulate(), the host's arithmetic does the work.
  if (attributes.accumulator_type == Type::fp32) {
    const auto real = [](Scalar value) { return value.real(); };
    const std::vector<float> sums = native_sums<float, float>(evaluation, real, real);
    return finish_sums(evaluation, [&](int64_t index) { return Scalar::of_real(sums[index]); });
  }
  if (evaluation.inputs[0].type == Type::int8 &&
      fits(Type::int32, dot_product_length(evaluation) * 255 * 255)) {
    const auto less = [](int64_t zero_point) {
      return [=](Scalar value) { return static_cast<int16_t>(value.integer - zero_point); };
    };
    const std::vector<int32_t> sums = native_sums<int32_t, int16_t>(
        evaluation, less(attributes.input_zp), less(attributes.weight_zp));
    return finish_sums(evaluation, [&](int64_t index) { return Scalar{sums[index]}; });
  }
  const std::vector<Scalar> sums = checked_sums(evaluation);
  return finish_sums(evaluation, [&](int64_t index) { return sums[index]; });
}

std::vector<double> dot_products_in_fp64(const Evaluation& evaluation,
                                         const std::function<double(double)>& of_input,
                                         const std::function<double(double)>& of_weight) {
  return native_sums<double, double>(
      evaluation, [&](Scalar value) { return of_input(value.real()); },
      [&](Scalar value) { return of_weight(value.real()); });
}

}  // namespace tosim
