#include "frontends/decoder/attention_layers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "tosa/graph/structure.h"

namespace tosim::workloads {
namespace {

/// The base of the rotary angles. It changes values, but no work.
constexpr double kRotaryBase = 10'000;
/// Of keys and values: so small that those of a rotation still fit the cache's quantization.
constexpr double kEntryRms = 0.4;

}  // namespace

SelfAttention::SelfAttention(QuantizedGraph& network, DecoderArithmetic& math,
                             const Decoder& decoder, const DecoderStep& step)
    : network_(network), math_(math), decoder_(decoder), step_(step) {
  const int64_t half = decoder.rotary_size / 2;
  if (half == 0) return;
  const auto angle = [&](int64_t index) {
    const int64_t position = step.context + index / (2 * half);
    return static_cast<double>(position) *
           std::pow(kRotaryBase, -static_cast<double>(index % half) / static_cast<double>(half));
  };
  const Shape shape = {1, step.tokens, 1, 2, half};
  cosines_ = math.constant(shape, [&](int64_t index) { return std::cos(angle(index)); });
  sines_ = math.constant(shape, [&](int64_t index) {
    return (index / half % 2 == 0 ? -1 : 1) * std::sin(angle(index));
  });
}

/// As [batch, tokens, heads, size].
Value SelfAttention::project_heads(const std::string& name, const Value& input, int64_t heads,
                                   double rms) {
  const Projection projection{
      .outputs = heads * decoder_.head_size, .has_bias = decoder_.biases.projections, .rms = rms};
  return reshape(network_, math_.project(name, input, projection),
                 {step_.batch, step_.tokens, heads, decoder_.head_size});
}

/// Each channel of the first half of the turned ones pairs up with one of the second.
Value SelfAttention::with_positions(const std::string& name, const Value& heads) {
  const Value x =
      decoder_.norms_heads ? math_.normalize(name + ".norm", heads, decoder_.norm) : heads;
  const int64_t size = decoder_.rotary_size;
  if (size == 0) return x;
  network_.begin_layer(name + ".rotary");
  const auto channels = [&](int64_t first, int64_t count) {
    return slice(network_, x, {0, 0, 0, first}, {x.shape[0], x.shape[1], x.shape[2], count});
  };
  const Value pairs =
      reshape(network_, channels(0, size), {x.shape[0], x.shape[1], x.shape[2], 2, size / 2});
  const Value straight = math_.multiply(pairs, cosines_);
  const Value crossed = math_.multiply(reverse(network_, pairs, 3), sines_);
  Value turned = reshape(network_, math_.settle(math_.add(straight, crossed)),
                         {x.shape[0], x.shape[1], x.shape[2], size});
  turned.rms = x.rms;
  if (size == decoder_.head_size) return turned;
  return concatenate(network_, {turned, channels(size, decoder_.head_size - size)}, 3);
}

/// Gives [batch * kv_heads, cached + tokens, size].
Value SelfAttention::extend_cache(const std::string& name, const Value& heads, int64_t cached) {
  network_.begin_layer(name + ".append");
  const Value matched = requantize(network_, heads, math_.input_quantization());
  const int64_t groups = step_.batch * decoder_.kv_heads;
  const Value entry = reshape(network_, transpose(network_, matched, {0, 2, 1, 3}),
                              {groups, step_.tokens, decoder_.head_size});
  network_.output(entry, name + "_entry");
  if (cached == 0) return entry;
  Value cache = network_.input(name + "_cache", {groups, cached, decoder_.head_size},
                               math_.input_quantization());
  cache.rms = entry.rms;
  return concatenate(network_, {cache, entry}, 1);
}

/// It is computed from the positions, which takes far fewer bytes than it has. None for one token.
std::optional<TensorId> SelfAttention::mask_of(const Chunk& chunk, int64_t window) {
  if (chunk.queries == 1) return std::nullopt;
  const Shape shape = {step_.batch * decoder_.kv_heads,
                       decoder_.heads / decoder_.kv_heads * chunk.queries, chunk.keys};
  check_tensor({"mask", Type::boolean, shape});
  const auto positions = [&](const Shape& of, int64_t first, int64_t period) {
    std::vector<double> values(element_count(of));
    for (int64_t index = 0; index < std::ssize(values); ++index)
      values[index] = static_cast<double>(first + index % period);
    return network_.integers(Type::int32, of, values);
  };
  const Shape rows = {shape[0], shape[1], 1};
  const TensorId keys = positions({1, 1, chunk.keys}, chunk.first_key, chunk.keys);
  const TensorId is_past =
      network_.add(OpKind::greater_equal, {positions(rows, chunk.first_query, chunk.queries), keys},
                   Type::boolean, shape);
  if (window == 0 || window >= chunk.keys) return is_past;
  const TensorId is_near = network_.add(
      OpKind::greater, {keys, positions(rows, chunk.first_query - window, chunk.queries)},
      Type::boolean, shape);
  return network_.add(OpKind::logical_and, {is_past, is_near}, Type::boolean, shape);
}

/// The queries are those of the chunk. They and the result are [batch, tokens, heads, size].
Value SelfAttention::attend(const std::string& prefix, const Value& queries, const Value& keys,
                            const Value& values, const Chunk& chunk, int64_t window) {
  const int64_t size = decoder_.head_size;
  const int64_t groups = step_.batch * decoder_.kv_heads;
  const auto seen = [&](const Value& cache) {
    return slice(network_, cache, {0, chunk.first_key, 0}, {groups, chunk.keys, size});
  };
  const Value by_head = transpose(network_, queries, {0, 2, 1, 3});
  const Value rows = reshape(network_, by_head,
                             {groups, decoder_.heads / decoder_.kv_heads * chunk.queries, size});
  Value scores = math_.scores(prefix + "scores", rows, transpose(network_, seen(keys), {0, 2, 1}));
  if (decoder_.score_cap > 0) scores = math_.soft_cap(scores, decoder_.score_cap);
  network_.begin_layer(prefix + "mask");
  const Value probabilities =
      math_.probabilities(prefix + "softmax", scores, mask_of(chunk, window));
  const Value sums = math_.weighted_sum(prefix + "context", probabilities, seen(values));
  return transpose(network_, reshape(network_, sums, by_head.shape), {0, 2, 1, 3});
}

Value SelfAttention::apply(const std::string& prefix, const DecoderLayer& layer,
                           const Value& input) {
  const int64_t cached = cached_tokens(layer, step_.context);
  const auto project = [&](const char* name, int64_t heads, double rms) {
    return project_heads(prefix + name, input, heads, rms);
  };
  const Value queries =
      with_positions(prefix + "query", project("query", decoder_.heads, kQueryRms / kEntryRms));
  const Value new_keys =
      with_positions(prefix + "key", project("key", decoder_.kv_heads, kEntryRms));
  const Value keys = extend_cache(prefix + "key", new_keys, cached);
  const Value values =
      extend_cache(prefix + "value", project("value", decoder_.kv_heads, kEntryRms), cached);

  std::vector<Value> results;
  for (int64_t first = 0; first < step_.tokens; first += kChunkTokens) {
    Chunk chunk{.first_query = cached + first,
                .queries = std::min(kChunkTokens, step_.tokens - first)};
    chunk.first_key = chunk.first_query - cached_tokens(layer, chunk.first_query);
    chunk.keys = chunk.first_query + chunk.queries - chunk.first_key;
    const std::string part = step_.tokens > kChunkTokens
                                 ? fmt::format("{}chunk{}.", prefix, results.size() + 1)
                                 : prefix;
    network_.begin_layer(part + "queries");
    const Value own = slice(network_, queries, {0, first, 0, 0},
                            {step_.batch, chunk.queries, decoder_.heads, decoder_.head_size});
    results.push_back(attend(part, own, keys, values, chunk, layer.window));
  }
  const Value joined = reshape(network_, concatenate(network_, results, 1),
                               {input.shape[0], decoder_.heads * decoder_.head_size});
  return math_.project(prefix + "projection", joined,
                       {.outputs = decoder_.width, .has_bias = decoder_.biases.attention_output});
}

}  // namespace tosim::workloads
