// fp8 or bf16 activations. Products sum in fp32, element-wise steps and norms work in fp32, and the
// softmax in bf16. A value's `quantization.scale` is a factor that has yet to be applied.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "frontends/decoder/arithmetic.h"
#include "model/numeric/arithmetic.h"
#include "model/numeric/ranges.h"

namespace tosim::workloads {
namespace {

constexpr double kLargestInteger = 127;
constexpr double kNormEpsilon = 1e-5;
/// The gains of a norm differ from 1 by up to this much.
constexpr double kGainSpread = 0.2;

class FloatArithmetic final : public DecoderArithmetic {
 public:
  FloatArithmetic(QuantizedGraph& network, WeightType weights)
      : network_(network),
        type_(activation_type(weights)),
        has_scales_(weights == WeightType::mxfp4) {}

  Quantization input_quantization() const override { return {}; }
  Value settle(const Value& value) override { return cast(value, type_); }

  Value project(const std::string& name, const Value& input,
                const Projection& projection) override {
    network_.begin_layer(name);
    const Value rows = settle(input);
    const double weight_rms = projection.rms / std::sqrt(static_cast<double>(input.shape[1]));
    Value sums = projection.has_bias
                     ? biased_product(rows, projection, weight_rms)
                     : multiply_weights(OpKind::matmul_t, rows,
                                        {projection.outputs, input.shape[1]}, weight_rms, {});
    return activated(settle(sums), projection.activation);
  }

  Value normalize(const std::string& name, const Value& input, NormKind kind) override {
    network_.begin_layer(name);
    Value x = wide(input);
    if (kind == NormKind::layer) x = apply(OpKind::sub, x, mean_of(x));
    const Value variance = add(mean_of(multiply(x, x)), number(x, kNormEpsilon));
    x = multiply(multiply(x, apply(OpKind::rsqrt, variance)),
                 per_channel("gains", x, 1, kGainSpread));
    if (kind == NormKind::layer) x = add(x, per_channel("biases", x, 0, kBiasShare));
    return settle(x);
  }

  Value add(const Value& left, const Value& right) override {
    return apply(OpKind::add, wide(left), wide(right));
  }
  Value multiply(const Value& left, const Value& right) override {
    return apply(OpKind::mul, wide(left), wide(right));
  }

  Value constant(const Shape& shape, const std::function<double(int64_t)>& at) override {
    std::vector<double> values(element_count(shape));
    for (int64_t index = 0; index < std::ssize(values); ++index) values[index] = at(index);
    return {.id = network_.integers(Type::fp32, shape, values), .shape = shape};
  }

  Value soft_cap(const Value& value, double cap) override {
    const Value x = wide(value);
    const Value bent = apply(OpKind::tanh, multiply(x, number(x, value.quantization.scale / cap)));
    return cast(multiply(bent, number(x, cap)), network_.type_of(value));
  }

  Value scores(const std::string& name, const Value& queries, const Value& keys) override {
    Value result = cast(matrix_product(name, queries, keys), Type::bf16);
    result.quantization.scale = 1 / std::sqrt(static_cast<double>(queries.shape[2]));
    return result;
  }

  Value probabilities(const std::string& name, const Value& scores,
                      std::optional<TensorId> mask) override {
    network_.begin_layer(name);
    Value x = cast(scores, Type::bf16);
    if (mask)
      x.id =
          network_.add(OpKind::select, {*mask, x.id, number(x, -INFINITY).id}, Type::bf16, x.shape);
    x = apply(OpKind::sub, x, reduced(OpKind::reduce_max, x));
    x = apply(OpKind::exp, apply(OpKind::mul, x, number(x, scores.quantization.scale)));
    return settle(apply(OpKind::mul, x, apply(OpKind::reciprocal, reduced(OpKind::reduce_sum, x))));
  }

  Value weighted_sum(const std::string& name, const Value& probabilities,
                     const Value& values) override {
    return settle(matrix_product(name, probabilities, values));
  }

 private:
  Value cast(Value value, Type type) {
    if (network_.type_of(value) != type)
      value.id = network_.add(OpKind::cast, {value.id}, type, value.shape);
    return value;
  }

  Value wide(const Value& value) { return cast(value, Type::fp32); }

  /// Of the type and the rank of `like`.
  Value number(const Value& like, double value) {
    const Shape shape(like.shape.size(), 1);
    return {.id = network_.integers(network_.type_of(like), shape, {value}), .shape = shape};
  }

  Value apply(OpKind kind, const Value& input) {
    return {.id = network_.add(kind, {input.id}, network_.type_of(input), input.shape),
            .shape = input.shape};
  }

  Value apply(OpKind kind, const Value& left, const Value& right) {
    Shape shape = left.shape;
    for (size_t axis = 0; axis < shape.size(); ++axis)
      shape[axis] = std::max(shape[axis], right.shape[axis]);
    std::vector inputs = {left.id, right.id};
    if (kind == OpKind::mul) inputs.push_back(network_.integers(Type::int8, {1}, {0}));
    return {.id = network_.add(kind, inputs, network_.type_of(left), shape), .shape = shape};
  }

  Value reduced(OpKind kind, const Value& input) {
    Shape shape = input.shape;
    shape.back() = 1;
    const Attributes along{.axis = static_cast<int32_t>(shape.size()) - 1};
    return {.id = network_.add(kind, {input.id}, network_.type_of(input), shape, along),
            .shape = shape};
  }

  Value mean_of(const Value& x) {
    return multiply(reduced(OpKind::reduce_sum, x),
                    number(x, 1 / static_cast<double>(x.shape.back())));
  }

  static WeightRecipe around(Type type, double middle, double spread) {
    return {.type = type, .value_of = [=](int integer) {
              return rounded(type, middle + spread * integer / kLargestInteger);
            }};
  }

  Value per_channel(std::string_view role, const Value& like, double middle, double spread) {
    Shape shape(like.shape.size(), 1);
    shape.back() = like.shape.back();
    return {.id = network_.named_weights(role, shape, around(Type::fp32, middle, spread)),
            .shape = shape};
  }

  Value activated(const Value& input, Activation activation) {
    if (activation == Activation::none) return input;
    const Value x = wide(input);
    if (activation == Activation::relu) return apply(OpKind::maximum, x, number(x, 0));
    if (activation == Activation::sigmoid) return apply(OpKind::sigmoid, x);
    if (activation == Activation::silu) return multiply(x, apply(OpKind::sigmoid, x));
    const Value error_function =
        apply(OpKind::erf, multiply(x, number(x, 1 / std::numbers::sqrt2)));
    return multiply(multiply(x, number(x, 1.0 / 2)), add(error_function, number(x, 1)));
  }

  Value matrix_product(const std::string& name, const Value& left, const Value& right) {
    network_.begin_layer(name);
    const Shape shape = {left.shape[0], left.shape[1], right.shape[2]};
    return {.id = network_.add(OpKind::matmul, {left.id, right.id}, Type::fp32, shape,
                               {.accumulator_type = Type::fp32}),
            .shape = shape};
  }

  /// `further` has any operands after the weights, and the attributes.
  Value multiply_weights(OpKind kind, const Value& input, const Shape& weight_shape, double rms,
                         Operator further) {
    constexpr double kReach = kLargestInteger / kUniformRms;
    const Type type = has_scales_ ? Type::fp4_e2m1 : type_;
    const double largest = has_scales_ ? format_of(type).largest : kReach * rms;
    further.inputs.insert(
        further.inputs.begin(),
        {input.id, network_.named_weights("weights", weight_shape, around(type, 0, largest))});
    if (has_scales_) {
      Shape blocks = weight_shape;
      blocks.back() /= kScaleBlock;
      const double scale = kReach * rms / largest;
      further.inputs.push_back(
          network_.named_weights("scales", blocks, around(Type::fp8_ue8m0, scale, scale / 2)));
    }
    further.attributes.weight_scaled = has_scales_;
    further.attributes.accumulator_type = Type::fp32;
    Shape shape = input.shape;
    shape.back() = weight_shape.front();
    return {.id = network_.add(kind, further.inputs, Type::fp32, shape, further.attributes),
            .shape = shape};
  }

  /// Only a convolution has a bias, so the rows become a column of pixels.
  Value biased_product(const Value& rows, const Projection& projection, double weight_rms) {
    const TensorId bias = network_.named_weights(
        "bias", {projection.outputs}, around(Type::fp32, 0, kBiasShare * projection.rms));
    const Value sums = multiply_weights(
        OpKind::conv2d, reshape(network_, rows, {1, 1, rows.shape[0], rows.shape[1]}),
        {projection.outputs, 1, 1, rows.shape[1]}, weight_rms,
        {.inputs = {bias},
         .attributes = {.stride = {1, 1}, .dilation = {1, 1}, .pad = {0, 0, 0, 0}}});
    return reshape(network_, sums, {rows.shape[0], projection.outputs});
  }

  QuantizedGraph& network_;
  Type type_;
  bool has_scales_;
};

}  // namespace

std::unique_ptr<DecoderArithmetic> float_arithmetic(QuantizedGraph& network, WeightType weights) {
  return std::make_unique<FloatArithmetic>(network, weights);
}

}  // namespace tosim::workloads
