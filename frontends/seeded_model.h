// A graph that a front end has made up, with seeded weights.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/base/decoder_facts.h"
#include "tosa/graph/graph.h"

namespace tosim {

/// A model without most of its repeated blocks, which is enough to time it.
struct ShortenedGraph {
  Graph graph;
  /// For how many blocks those stand whose tensors' names start so.
  std::map<std::string, int64_t> repeats;
};

struct SeededModel {
  Graph graph;
  std::optional<DecoderFacts> decoder;  ///< Of a language model.
  std::optional<ShortenedGraph> shortened;
};

}  // namespace tosim
