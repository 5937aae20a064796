#include "frontends/decoder/decoder.h"

#include <algorithm>

namespace tosim::workloads {
namespace {

int64_t product_parameters(int64_t inputs, int64_t outputs, bool has_bias) {
  return (inputs + (has_bias ? 1 : 0)) * outputs;
}

int64_t norm_parameters(const Decoder& decoder, int64_t channels) {
  return decoder.norm == NormKind::layer ? 2 * channels : channels;
}

int64_t ffn_parameters(const Decoder& decoder, int64_t ffn) {
  const int64_t ups = decoder.is_gated ? 2 : 1;
  return ups * product_parameters(decoder.width, ffn, decoder.biases.ffn) +
         product_parameters(ffn, decoder.width, decoder.biases.ffn);
}

int64_t attention_parameters(const Decoder& decoder) {
  const int64_t projected = (decoder.heads + 2 * decoder.kv_heads) * decoder.head_size;
  const int64_t head_norms = decoder.norms_heads ? 2 : 0;
  return product_parameters(decoder.width, projected, decoder.biases.projections) +
         product_parameters(decoder.heads * decoder.head_size, decoder.width,
                            decoder.biases.attention_output) +
         head_norms * norm_parameters(decoder, decoder.head_size);
}

/// With the router, and the shared expert's gate.
int64_t expert_parameters(const Decoder& decoder) {
  const Experts& experts = decoder.experts;
  const int64_t routed = experts.count * (decoder.width + ffn_parameters(decoder, experts.ffn));
  if (experts.shared_ffn == 0) return routed;
  return routed + decoder.width + ffn_parameters(decoder, experts.shared_ffn);
}

int64_t norms_in_layer(NormPlaces places) {
  if (places == NormPlaces::before_both) return 1;
  return places == NormPlaces::before_each ? 2 : 4;
}

}  // namespace

Type activation_type(WeightType weights) {
  if (weights == WeightType::int8 || weights == WeightType::int4) return Type::int8;
  return weights == WeightType::bf16 ? Type::bf16 : Type::fp8_e4m3;
}

int64_t cached_tokens(const DecoderLayer& layer, int64_t tokens) {
  return layer.window > 0 ? std::min(tokens, layer.window - 1) : tokens;
}

int64_t count_parameters(const Decoder& decoder) {
  const int64_t norm = norm_parameters(decoder, decoder.width);
  int64_t count = (decoder.vocabulary + decoder.learned_positions) * decoder.width;
  for (const DecoderLayer& layer : decoder.layers) {
    count += attention_parameters(decoder) + norms_in_layer(decoder.norm_places) * norm;
    count += layer.has_experts ? expert_parameters(decoder) : ffn_parameters(decoder, decoder.ffn);
  }
  if (decoder.vocabulary == 0) return count;
  const int64_t own_inputs = decoder.ties_embeddings ? 0 : decoder.width;
  return count + norm + product_parameters(own_inputs, decoder.vocabulary, decoder.biases.head);
}

int64_t count_cache_bytes(const Decoder& decoder, const DecoderStep& step) {
  const int64_t token_bytes =
      2 * decoder.kv_heads * decoder.head_size * size_bytes(activation_type(step.weights));
  int64_t tokens = 0;
  for (const DecoderLayer& layer : decoder.layers)
    tokens += cached_tokens(layer, step.context + step.tokens);
  return step.batch * tokens * token_bytes;
}

}  // namespace tosim::workloads
