// The steps of a decoder, in one format of numbers. A step without a `name` continues the current
// layer. No step's weights or scales depend on how many rows it takes, so decoding token by token
// gives the bits of one prefill.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "frontends/decoder/decoder.h"

namespace tosim::workloads {

struct Projection {
  int64_t outputs = 1;
  bool has_bias = false;
  Activation activation = Activation::none;
  double rms = 1;  ///< Of the result before its activation.
};

class DecoderArithmetic {
 public:
  virtual ~DecoderArithmetic() = default;

  /// Of the embeddings, and of the cache.
  virtual Quantization input_quantization() const = 0;
  /// In the type of the activations. An element-wise step may leave its result wider.
  virtual Value settle(const Value& value) = 0;

  /// From [rows, inputs] to [rows, outputs].
  virtual Value project(const std::string& name, const Value& input,
                        const Projection& projection) = 0;
  /// Along the last axis.
  virtual Value normalize(const std::string& name, const Value& input, NormKind kind) = 0;
  virtual Value add(const Value& left, const Value& right) = 0;
  virtual Value multiply(const Value& left, const Value& right) = 0;
  /// `at(index)` lies from -1 to 1.
  virtual Value constant(const Shape& shape, const std::function<double(int64_t)>& at) = 0;
  /// cap * tanh(value / cap)
  virtual Value soft_cap(const Value& value, double cap) = 0;

  /// [batch, rows, size] times [batch, size, keys], over the root of the size.
  virtual Value scores(const std::string& name, const Value& queries, const Value& keys) = 0;
  /// Along the last axis, of those elements for which the mask is true.
  virtual Value probabilities(const std::string& name, const Value& scores,
                              std::optional<TensorId> mask) = 0;
  /// [batch, rows, keys] times [batch, keys, size].
  virtual Value weighted_sum(const std::string& name, const Value& probabilities,
                             const Value& values) = 0;
};

/// The network must outlive it.
std::unique_ptr<DecoderArithmetic> integer_arithmetic(QuantizedGraph& network, WeightType weights);
std::unique_ptr<DecoderArithmetic> float_arithmetic(QuantizedGraph& network, WeightType weights);

/// About how much smaller than the values a weighted sum of them is, where attention peaks.
inline constexpr double kWeightedSumShare = 0.6;
/// The size of seeded biases, beside that of the sums.
inline constexpr double kBiasShare = 0.1;

}  // namespace tosim::workloads
