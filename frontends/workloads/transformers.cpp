#include <cmath>

#include "frontends/workloads/layers.h"
#include "frontends/workloads/recipes.h"
#include "model/base/error.h"

namespace tosim::workloads {
namespace {

/// Queries are [heads, rows, size], keys [heads, size, length] and values [heads, length, size].
Value attend(QuantizedGraph& network, const std::string& layer, const Value& queries,
             const Value& keys, const Value& values) {
  const double gain = 1 / std::sqrt(static_cast<double>(queries.shape[2]));
  const Value scores =
      matmul(network, layer + "scores", queries, keys, gain, queries.rms * keys.rms);
  const Value weights = softmax(network, layer + "softmax", scores);
  return matmul(network, layer + "context", weights, values, 1, 0.6 * values.rms);
}

Value residual(QuantizedGraph& network, const std::string& name, const Value& input,
               const Value& branch) {
  network.begin_layer(name);
  return sum(network, input, branch);
}

Value encoder_layer(QuantizedGraph& network, const std::string& layer, const Value& input,
                    const Arguments& arguments) {
  const int64_t batch = arguments.at("batch");
  const int64_t tokens = arguments.at("tokens");
  const int64_t width = arguments.at("width");
  const int64_t heads = arguments.at("heads");
  const auto project = [&](const char* name, double rms, const Shape& permutation) {
    const Value flat = dense(network, layer + name, input, width, Activation::none, rms);
    const Value split = transpose(
        network, reshape(network, flat, {batch, tokens, heads, width / heads}), permutation);
    return reshape(network, split, {batch * heads, split.shape[2], split.shape[3]});
  };
  const Value queries = project("query", kQueryRms, {0, 2, 1, 3});
  const Value keys = project("key", 1, {0, 2, 3, 1});
  const Value values = project("value", 1, {0, 2, 1, 3});
  Value x = attend(network, layer, queries, keys, values);
  x = transpose(network, reshape(network, x, {batch, heads, tokens, width / heads}), {0, 2, 1, 3});
  x = dense(network, layer + "projection", reshape(network, x, input.shape), width);
  const Value middle =
      layer_norm(network, layer + "norm1", residual(network, layer + "add1", input, x));
  x = dense(network, layer + "ffn.up", middle, arguments.at("ffn"), Activation::gelu);
  x = dense(network, layer + "ffn.down", x, width);
  return layer_norm(network, layer + "norm2", residual(network, layer + "add2", middle, x));
}

/// Rotary position embedding of [heads, rows, size].
Value rotate(QuantizedGraph& network, const Value& input, int64_t position) {
  const int64_t half = input.shape[2] / 2;
  const auto angle = [=](int64_t index) {
    return static_cast<double>(position) *
           std::pow(10000.0, -static_cast<double>(index % half) / static_cast<double>(half));
  };
  const Shape row{1, 1, 2 * half};
  const Value cosines = network.constant(row, 1, [&](int64_t at) { return std::cos(angle(at)); });
  const Value sines = network.constant(
      row, 1, [&](int64_t at) { return (at < half ? -1 : 1) * std::sin(angle(at)); });
  const Shape half_shape{input.shape[0], input.shape[1], half};
  const Value low = slice(network, input, {0, 0, 0}, half_shape);
  const Value high = slice(network, input, {0, 0, half}, half_shape);
  const Value turned = product(network, concatenate(network, high, low, 2), sines);
  return sum(network, product(network, input, cosines), turned);
}

/// The cache with one more token along `axis`. The new entry is an output, for the host to append.
Value extend_cache(QuantizedGraph& network, const std::string& name, const Value& entry,
                   int32_t axis, int64_t context) {
  Shape shape = entry.shape;
  shape[axis] = context;
  const Value cache = network.input(name + "_cache", shape, kInputQuantization);
  const Value matched = requantize(network, entry, cache.quantization);
  network.output(matched, name + "_entry");
  return concatenate(network, cache, matched, axis);
}

Value decoder_layer(QuantizedGraph& network, const std::string& layer, const Value& input,
                    const Arguments& arguments) {
  const int64_t width = arguments.at("width");
  const int64_t context = arguments.at("context");
  const int64_t kv_heads = arguments.at("kv_heads");
  const int64_t size = width / arguments.at("heads");
  const int64_t groups = arguments.at("batch") * kv_heads;
  const Value normal = rms_norm(network, layer + "norm1", input);
  const auto project = [&](const char* name, int64_t rows, double rms) {
    const Value flat =
        dense(network, layer + name, normal, kv_heads * rows * size, Activation::none, rms);
    return reshape(network, flat, {groups, rows, size});
  };
  const Value queries =
      rotate(network, project("query", arguments.at("heads") / kv_heads, kQueryRms), context);
  const Value key = rotate(network, project("key", 1, 0.5), context);
  const Value keys =
      extend_cache(network, layer + "key", reshape(network, key, {groups, size, 1}), 2, context);
  const Value values = extend_cache(network, layer + "value", project("value", 1, 0.5), 1, context);
  Value x = reshape(network, attend(network, layer, queries, keys, values), input.shape);
  const Value middle =
      residual(network, layer + "add1", input, dense(network, layer + "projection", x, width));

  x = rms_norm(network, layer + "norm2", middle);
  const Value gate = dense(network, layer + "ffn.gate", x, arguments.at("ffn"), Activation::silu);
  const Value up = dense(network, layer + "ffn.up", x, arguments.at("ffn"));
  x = dense(network, layer + "ffn.down", product(network, gate, up), width);
  return residual(network, layer + "add2", middle, x);
}

}  // namespace

void build_gemm(QuantizedGraph& network, const Arguments& arguments) {
  const Value input =
      network.input("input", {arguments.at("m"), arguments.at("k")}, kInputQuantization);
  network.output(dense(network, "gemm", input, arguments.at("n")), "output");
}

void build_transformer_encoder(QuantizedGraph& network, const Arguments& arguments) {
  require_multiple(arguments, "width", "heads");
  const Shape shape{arguments.at("batch"), arguments.at("tokens"), arguments.at("width")};
  network.begin_layer("flatten");
  Value x = reshape(network, network.input("embeddings", shape, kInputQuantization),
                    {shape[0] * shape[1], shape[2]});
  for (int64_t layer = 1; layer <= arguments.at("layers"); ++layer) {
    x = encoder_layer(network, fmt::format("layer{}.", layer), x, arguments);
  }
  network.output(reshape(network, x, shape), "encoded");
}

void build_llm_decode(QuantizedGraph& network, const Arguments& arguments) {
  require_multiple(arguments, "width", "heads");
  require_multiple(arguments, "heads", "kv_heads");
  if (const int64_t size = arguments.at("width") / arguments.at("heads"); size % 2 != 0) {
    fail(Failure::bad_input, "width / heads is {}, but rotary embeddings need it to be even", size);
  }
  Value x = network.input("embedding", {arguments.at("batch"), arguments.at("width")},
                          kInputQuantization);
  for (int64_t layer = 1; layer <= arguments.at("layers"); ++layer) {
    x = decoder_layer(network, fmt::format("layer{}.", layer), x, arguments);
  }
  const int64_t vocabulary = arguments.at("vocabulary");
  if (vocabulary == 0) return network.output(x, "hidden");
  network.output(dense(network, "head", rms_norm(network, "head.norm", x), vocabulary), "logits");
}

}  // namespace tosim::workloads
