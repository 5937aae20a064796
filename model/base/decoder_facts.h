// What one run of a language model stands for, so that its cycles can be told in tokens.
#pragma once

#include <cstdint>

namespace tosim {

struct DecoderFacts {
  int64_t batch = 1;    ///< Sequences.
  int64_t tokens = 1;   ///< That each sequence takes at once.
  int64_t context = 0;  ///< Tokens of each sequence that were cached before.
  int64_t layers = 1;
  int64_t parameters = 0;   ///< Of the whole model, with its embeddings and all its experts.
  int64_t cache_bytes = 0;  ///< Of all keys and values, once the new tokens are among them.
  bool operator==(const DecoderFacts&) const = default;
};

}  // namespace tosim
