// int8 activations, as TFLite computes them, with int8 or int4 weights that have a scale for each
// output channel.
#include <cmath>

#include "frontends/decoder/arithmetic.h"

namespace tosim::workloads {
namespace {

constexpr double kLargestInt8 = 127;
constexpr double kLargestInt4 = 7;
/// The scales of the channels differ by up to this share.
constexpr double kScaleSpread = 0.15;
/// A multiplier has this many bits, which leaves room for that spread.
constexpr int kMultiplierBits = 30;

class IntegerArithmetic final : public DecoderArithmetic {
 public:
  IntegerArithmetic(QuantizedGraph& network, WeightType weights)
      : network_(network), has_int4_(weights == WeightType::int4) {}

  Quantization input_quantization() const override { return kInputQuantization; }
  Value settle(const Value& value) override { return value; }

  Value project(const std::string& name, const Value& input,
                const Projection& projection) override {
    network_.begin_layer(name);
    const double weight_rms = kUniformRms * (has_int4_ ? kLargestInt4 / kLargestInt8 : 1);
    const double sum_rms = std::sqrt(static_cast<double>(input.shape[1])) * weight_rms * input.rms /
                           input.quantization.scale;
    const Shape shape = {input.shape[0], projection.outputs};
    const TensorId weights =
        network_.named_weights("weights", {projection.outputs, input.shape[1]}, weight_recipe());
    const TensorId sums =
        network_.add(OpKind::fully_connected, {input.id, weights, bias(projection, sum_rms)},
                     Type::int32, shape, {.input_zp = input.quantization.zero_point});
    const Quantization quantization = quantization_before(projection.activation, projection.rms);
    const TensorId result = rescale_channels(
        sums, shape, projection.rms / sum_rms / quantization.scale, quantization.zero_point);
    return activate(network_, {result, shape, quantization, projection.rms}, projection.activation);
  }

  Value normalize(const std::string& name, const Value& input, NormKind kind) override {
    return kind == NormKind::rms ? rms_norm(network_, name, input)
                                 : layer_norm(network_, name, input);
  }

  Value add(const Value& left, const Value& right) override { return sum(network_, left, right); }
  Value multiply(const Value& left, const Value& right) override {
    return product(network_, left, right);
  }

  Value constant(const Shape& shape, const std::function<double(int64_t)>& at) override {
    Value table = network_.constant(shape, 1, at);
    table.rms = 1;  // The scales that follow from it must not depend on the positions.
    return table;
  }

  Value soft_cap(const Value& value, double cap) override {
    return look_up(network_, value, value.quantization,
                   [cap](double x) { return cap * std::tanh(x / cap); });
  }

  Value scores(const std::string& name, const Value& queries, const Value& keys) override {
    const double gain = 1 / std::sqrt(static_cast<double>(queries.shape[2]));
    return matmul(network_, name, queries, keys, gain, queries.rms * keys.rms);
  }

  Value probabilities(const std::string& name, const Value& scores,
                      std::optional<TensorId> mask) override {
    return softmax(network_, name, scores, mask);
  }

  Value weighted_sum(const std::string& name, const Value& probabilities,
                     const Value& values) override {
    return matmul(network_, name, probabilities, values, 1, kWeightedSumShare * values.rms);
  }

 private:
  WeightRecipe weight_recipe() const {
    if (!has_int4_) return {};
    return {.type = Type::int4, .value_of = [](int integer) {
              return Scalar{std::llround(integer * kLargestInt4 / kLargestInt8)};
            }};
  }

  TensorId bias(const Projection& projection, double sum_rms) {
    if (!projection.has_bias) return network_.integers(Type::int32, {1}, {0});
    const auto value_of = [sum_rms](int integer) {
      return Scalar{std::llround(kBiasShare * sum_rms * integer / kLargestInt8)};
    };
    return network_.named_weights("bias", {projection.outputs},
                                  {.type = Type::int32, .value_of = value_of});
  }

  TensorId rescale_channels(TensorId sums, const Shape& shape, double factor, int64_t zero_point) {
    int exponent = 0;
    const double multiplier = std::ldexp(std::frexp(factor, &exponent), kMultiplierBits);
    const auto multiplier_of = [multiplier](int integer) {
      return Scalar{std::llround(multiplier * (1 + kScaleSpread * integer / kLargestInt8))};
    };
    const auto shift_of = [exponent](int /*integer*/) {
      return Scalar{kMultiplierBits - exponent};
    };
    const TensorId multipliers = network_.named_weights(
        "multipliers", {shape[1]}, {.type = Type::int32, .value_of = multiplier_of});
    const TensorId shifts = network_.named_weights("shifts", {shape[1]}, {.value_of = shift_of});
    return network_.add(OpKind::rescale, {sums, multipliers, shifts}, Type::int8, shape,
                        {.output_zp = zero_point, .scale32 = true, .per_channel = true});
  }

  QuantizedGraph& network_;
  bool has_int4_;
};

}  // namespace

std::unique_ptr<DecoderArithmetic> integer_arithmetic(QuantizedGraph& network, WeightType weights) {
  return std::make_unique<IntegerArithmetic>(network, weights);
}

}  // namespace tosim::workloads
