#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "frontends/workloads/seeded_weights.h"
#include "tosa/graph/graph_builder.h"

namespace tosim::workloads {

/// An integer `q` stands for the real number `scale * (q - zero_point)`.
struct Quantization {
  double scale = 1;
  int64_t zero_point = 0;
};

/// The int8 quantization that covers `low` to `high`, which include 0.
Quantization covering(double low, double high);

/// A quantized tensor. `rms` is the expected root mean square of its real values. It takes the
/// place of calibration: each layer picks its scales from it, so values neither die nor saturate.
struct Value {
  TensorId id = 0;
  Shape shape;
  Quantization quantization;
  double rms = 1;
};

/// Of a graph's inputs and weights. layers.h has another than the default only for a single
/// product.
struct NumberFormat {
  Type type = Type::int8;
  bool is_pruned = false;  ///< Two of every four neighbouring input channels have a weight of zero.

  Type weight_type() const { return is_float(type) ? type : Type::int8; }
};

/// A graph under construction, with the steps that the lowerings of all layers share.
class QuantizedGraph {
 public:
  explicit QuantizedGraph(uint64_t seed, NumberFormat format = {})
      : format_(format), seed_(seed), random_{seed} {}

  const NumberFormat& format() const { return format_; }

  /// The tensors that follow are called "NAME", "NAME/1", "NAME/2"...
  void begin_layer(std::string name);

  /// An input whose values are spread evenly over all of int8, as seeded inputs are.
  Value input(const std::string& name, const Shape& shape, Quantization quantization);
  void output(const Value& value, const std::string& name);

  /// A seeded int8 constant, spread evenly from -127 to 127; as floats, 1024 times smaller.
  TensorId weights(const Shape& shape);
  /// A seeded constant that depends on its name, "LAYER/ROLE", and not on what else the graph has.
  TensorId named_weights(std::string_view role, const Shape& shape, const WeightRecipe& recipe);
  /// An int8 constant with the real value `at(index)`, which lies between -`bound` and `bound`.
  Value constant(const Shape& shape, double bound, const std::function<double(int64_t)>& at);
  TensorId integers(Type type, const Shape& shape, const std::vector<double>& values);
  /// A seeded number from `low` to `high`.
  double draw(double low, double high);

  TensorId add(OpKind kind, std::vector<TensorId> inputs, Type type, Shape shape,
               Attributes attributes = {});
  /// RESCALE by one factor, or by one for each channel.
  TensorId rescale(TensorId input, const std::vector<double>& factors, int64_t input_zp, Type type,
                   int64_t output_zp);
  /// The value without its zero point, times `factor`, as int32.
  TensorId widen(const Value& value, double factor = 1);
  /// An int32 tensor with the given scale, as int8.
  Value narrow(TensorId wide, double scale, Quantization quantization, double rms);

  Type type_of(const Value& value) const { return builder_.tensor(value.id).type; }
  Graph finish();

 private:
  std::string next_name();

  GraphBuilder builder_;
  NumberFormat format_;
  uint64_t seed_;
  RandomStream random_;
  std::string layer_;
  int64_t results_in_layer_ = 0;
  int64_t constants_in_layer_ = 0;
  /// The weights take their numbers after all others: each its stream, and how many.
  std::vector<std::pair<std::shared_ptr<RandomStream>, int64_t>> weight_streams_;
  std::vector<std::string> output_names_;
};

/// The root mean square of weights, and of seeded inputs around a zero point of 0.
inline constexpr double kUniformRms = 73.6;
/// Gives a seeded input a root mean square of about 1.
inline constexpr Quantization kInputQuantization{1 / kUniformRms, -1};
/// Queries this large make attention peak, as it does once trained. Even attention over a long
/// sequence would round to all zeros in int8.
inline constexpr double kQueryRms = 3;

}  // namespace tosim::workloads
