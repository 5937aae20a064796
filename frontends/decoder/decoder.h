// A language model that only decodes, as far as it decides the work: its sizes and its kinds of
// layer. docs/language-models.md shows what is made of them.
#pragma once

#include <cstdint>
#include <vector>

#include "frontends/workloads/layers.h"

namespace tosim::workloads {

/// What may differ from one layer to the next.
struct DecoderLayer {
  int64_t window = 0;  ///< If positive, a token attends to only so many, itself included.
  bool has_experts = false;
  auto operator<=>(const DecoderLayer&) const = default;
};

struct Experts {
  int64_t count = 0;
  int64_t active = 0;  ///< For each token.
  int64_t ffn = 0;
  int64_t shared_ffn = 0;  ///< Of an expert that every token takes, behind a gate; 0 for none.
};

/// Which products add a bias.
struct DecoderBiases {
  bool projections = false;  ///< Of the queries, keys and values.
  bool attention_output = false;
  bool ffn = false;
  bool head = false;
};

enum class NormKind : uint8_t { rms, layer };

/// Where a layer has its norms.
enum class NormPlaces : uint8_t {
  before_each,  ///< Of the attention and the feed-forward.
  around_each,
  before_both,  ///< One norm feeds the two, which are added up side by side.
};

struct Decoder {
  int64_t width = 1;
  int64_t heads = 1;
  int64_t kv_heads = 1;
  int64_t head_size = 2;
  int64_t rotary_size = 0;  ///< Of each head's channels, so many are turned by their position.
  int64_t ffn = 1;
  int64_t vocabulary = 0;  ///< Without one, the last layer's result is the output.
  std::vector<DecoderLayer> layers;

  int64_t learned_positions = 0;  ///< Of a table that is added to the embeddings.
  bool ties_embeddings = false;   ///< The head has the embeddings as its weights.
  bool is_gated = true;
  Activation activation = Activation::silu;
  NormKind norm = NormKind::rms;
  NormPlaces norm_places = NormPlaces::before_each;
  bool norms_heads = false;  ///< Of the queries and the keys.
  DecoderBiases biases;
  double score_cap = 0;  ///< If positive, a tanh keeps the scores within it. Likewise the logits.
  double logit_cap = 0;
  Experts experts;
};

/// A prefill takes its queries in chunks of so many. Larger ones compute more of the scores that
/// the mask then hides, and smaller ones read the keys more often.
inline constexpr int64_t kChunkTokens = 1024;

enum class WeightType : uint8_t { int8, int4, fp8, mxfp4, bf16 };

/// What one run takes.
struct DecoderStep {
  int64_t batch = 1;
  int64_t tokens = 1;
  int64_t context = 0;
  WeightType weights = WeightType::int8;
  uint64_t seed = 0;
};

/// And of the cache.
Type activation_type(WeightType weights);

/// How many of `tokens` in a row a layer's cache must hold for the next one.
int64_t cached_tokens(const DecoderLayer& layer, int64_t tokens);

int64_t count_parameters(const Decoder& decoder);
/// After the step.
int64_t count_cache_bytes(const Decoder& decoder, const DecoderStep& step);

}  // namespace tosim::workloads
