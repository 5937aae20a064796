// The compiler: from a TOSA graph and a config to a program for that NPU. It cleans up the graph,
// lowers it to layers and fuses them, maps, schedules and places those, predicts their timeline,
// and emits the commands. No optimisation changes an output bit. compile.cpp lists the passes in
// order.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/earlier_names.h"
#include "model/config/config.h"
#include "model/isa/program.h"
#include "tosa/graph/graph.h"

namespace tosim {

class KnownMappings;

struct CompileOptions {
  int64_t inferences = 1;     ///< How many run back to back.
  std::string mappings_path;  ///< A YAML file of pinned mappings, if any.
  /// Receives the state after each pass as text. Setting it also verifies that state.
  std::function<void(std::string_view pass, const std::string& text)> on_pass;
  /// Runs a program for its timing, and gives each layer's cycles; none if it cannot. With this,
  /// the compiler may try a few candidates where its predictions are close or unsure.
  std::function<std::vector<int64_t>(const Program&)> time_layers;
  std::optional<DecoderFacts> decoder;  ///< If the graph is a language model with seeded weights.
  /// If the graph is shortened: for how many alike blocks those stand whose names start so.
  std::map<std::string, int64_t> repeats;
  EarlierNames earlier_names;  ///< Pins may use these too.
  /// If several compilations share this, each reuses the others' searches. It changes no result.
  KnownMappings* known_mappings = nullptr;
};

/// Compiles a checked graph. The result depends only on the arguments. A config too small for the
/// graph is Failure::bad_input, with the key, the bytes needed and the bytes available.
Program compile(const Graph& graph, const Config& config, CompileOptions options = {});

}  // namespace tosim
