// A decoder's causal self-attention, with its cache.
//
// The cache is an input, and the new keys and values are outputs, which the host puts after it. The
// heads that share keys and values are rows of one product, so those are read once. A long prefill
// takes its queries in chunks, each with only the keys that it may see.
#pragma once

#include <optional>
#include <string>

#include "frontends/decoder/arithmetic.h"

namespace tosim::workloads {

class SelfAttention {
 public:
  /// All the arguments must outlive it.
  SelfAttention(QuantizedGraph& network, DecoderArithmetic& math, const Decoder& decoder,
                const DecoderStep& step);

  /// From and to [batch * tokens, width]. The names of its layers start with `prefix`.
  Value apply(const std::string& prefix, const DecoderLayer& layer, const Value& input);

 private:
  /// Some of the new tokens, and the tokens that they see. Both count from the first in the cache.
  struct Chunk {
    int64_t first_query = 0;
    int64_t queries = 0;
    int64_t first_key = 0;
    int64_t keys = 0;
  };

  Value project_heads(const std::string& name, const Value& input, int64_t heads, double rms);
  Value with_positions(const std::string& name, const Value& heads);
  Value extend_cache(const std::string& name, const Value& heads, int64_t cached);
  std::optional<TensorId> mask_of(const Chunk& chunk, int64_t window);
  Value attend(const std::string& prefix, const Value& queries, const Value& keys,
               const Value& values, const Chunk& chunk, int64_t window);

  QuantizedGraph& network_;
  DecoderArithmetic& math_;
  const Decoder& decoder_;
  const DecoderStep& step_;
  Value cosines_;  // Of the angles of the new tokens, if they are turned.
  Value sines_;
};

}  // namespace tosim::workloads
