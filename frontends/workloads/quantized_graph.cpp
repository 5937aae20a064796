#include "frontends/workloads/quantized_graph.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include "model/base/error.h"
#include "model/numeric/arithmetic.h"
#include "tosa/graph/structure.h"

namespace tosim::workloads {
namespace {

constexpr double kFloatWeightScale = 1.0 / 1024;  // So that long sums stay within fp16.

}  // namespace

Quantization covering(double low, double high) {
  const double scale = (high - low) / 255;
  return {scale, std::llround(-low / scale) - 128};
}

void QuantizedGraph::begin_layer(std::string name) {
  layer_ = std::move(name);
  results_in_layer_ = 0;
  constants_in_layer_ = 0;
}

Value QuantizedGraph::input(const std::string& name, const Shape& shape,
                            Quantization quantization) {
  const double rms = std::hypot(kUniformRms, static_cast<double>(quantization.zero_point));
  return {builder_.input(name, format_.type, shape), shape, quantization, rms * quantization.scale};
}

void QuantizedGraph::output(const Value& value, const std::string& name) {
  builder_.output(value.id);
  output_names_.push_back(name);
}

TensorId QuantizedGraph::weights(const Shape& shape) {
  const Type type = format_.weight_type();
  if (format_.is_pruned && shape.back() % kPrunedGroup != 0) {
    fail(Failure::bad_input,
         "with sparsity=2:4 the input channels must be a multiple of {}, but are {}", kPrunedGroup,
         shape.back());
  }
  const std::string name = fmt::format("{}/weights{}", layer_, constants_in_layer_++);
  check_tensor({name, type, shape});
  WeightRecipe recipe{.type = type, .is_pruned = format_.is_pruned};
  if (is_float(type))
    recipe.value_of = [type](int integer) { return rounded(type, kFloatWeightScale * integer); };
  const int64_t count = element_count(shape);
  const auto stream = std::make_shared<RandomStream>();
  weight_streams_.emplace_back(stream, numbers_for_weights(count, format_.is_pruned));
  return builder_.constant(name, type, shape, seeded_weights(stream, count, recipe));
}

TensorId QuantizedGraph::named_weights(std::string_view role, const Shape& shape,
                                       const WeightRecipe& recipe) {
  const std::string name = fmt::format("{}/{}", layer_, role);
  check_tensor({name, recipe.type, shape});
  const auto stream = std::make_shared<RandomStream>(RandomStream{seed_});
  for (const unsigned char letter : name) stream->state = stream->at(letter);
  return builder_.constant(name, recipe.type, shape,
                           seeded_weights(stream, element_count(shape), recipe));
}

Value QuantizedGraph::constant(const Shape& shape, double bound,
                               const std::function<double(int64_t)>& at) {
  const Quantization quantization{bound / 127, 0};
  std::vector<double> values(element_count(shape));
  double squares = 0;
  for (size_t index = 0; index < values.size(); ++index) {
    const double real = at(static_cast<int64_t>(index));
    squares += real * real;
    values[index] = std::round(real / quantization.scale);
  }
  return {integers(Type::int8, shape, values), shape, quantization,
          std::sqrt(squares / static_cast<double>(values.size()))};
}

TensorId QuantizedGraph::integers(Type type, const Shape& shape,
                                  const std::vector<double>& values) {
  return builder_.constant_of(type, shape, values);
}

double QuantizedGraph::draw(double low, double high) {
  const uint64_t bits = random_.at(0);
  random_.skip(1);
  return low + (high - low) * std::ldexp(static_cast<double>(bits >> 11), -53);
}

TensorId QuantizedGraph::add(OpKind kind, std::vector<TensorId> inputs, Type type, Shape shape,
                             Attributes attributes) {
  return builder_.add(kind, std::move(inputs), type, std::move(shape), std::move(attributes),
                      next_name());
}

TensorId QuantizedGraph::rescale(TensorId input, const std::vector<double>& factors,
                                 int64_t input_zp, Type type, int64_t output_zp) {
  std::vector<double> multipliers;
  std::vector<double> shifts;
  for (const double factor : factors) {
    int exponent = 0;
    multipliers.push_back(std::floor(std::ldexp(std::frexp(factor, &exponent), 31)));
    shifts.push_back(std::min(31 - exponent, 62));
  }
  const Shape channels{std::ssize(factors)};
  const TensorId multiplier = integers(Type::int32, channels, multipliers);
  const TensorId shift = integers(Type::int8, channels, shifts);
  return add(OpKind::rescale, {input, multiplier, shift}, type, builder_.tensor(input).shape,
             {.input_zp = input_zp,
              .output_zp = output_zp,
              .round = type == Type::int8,
              .scale32 = true,
              .per_channel = factors.size() > 1});
}

TensorId QuantizedGraph::widen(const Value& value, double factor) {
  return rescale(value.id, {factor}, value.quantization.zero_point, Type::int32, 0);
}

Value QuantizedGraph::narrow(TensorId wide, double scale, Quantization quantization, double rms) {
  const TensorId id =
      rescale(wide, {scale / quantization.scale}, 0, Type::int8, quantization.zero_point);
  return {id, builder_.tensor(id).shape, quantization, rms};
}

Graph QuantizedGraph::finish() {
  Graph graph = builder_.finish();
  for (size_t index = 0; index < output_names_.size(); ++index) {
    graph.tensors[graph.main().outputs[index]].name = output_names_[index];
  }
  for (const auto& [stream, numbers] : weight_streams_) {
    *stream = random_;
    random_.skip(numbers);
  }
  return graph;
}

std::string QuantizedGraph::next_name() {
  const int64_t position = results_in_layer_++;
  return position == 0 ? layer_ : fmt::format("{}/{}", layer_, position);
}

}  // namespace tosim::workloads
