#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/config/config_file.h"
#include "tools/driver/run.h"
#include "tosa/graph/describe_graph.h"

namespace tosim {

inline Bytes bytes_of(const uint8_t* data, size_t size) {
  return Bytes(std::vector(data, data + size));
}

inline std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// An input that stands for several files has this between them. seeds.py does the same.
inline std::string_view take_part(std::string_view& rest) {
  constexpr std::string_view kSeparator = "\n--next--\n";
  const std::string_view part = rest.substr(0, rest.find(kSeparator));
  rest.remove_prefix(std::min(part.size() + kSeparator.size(), rest.size()));
  return part;
}

/// Any input may be refused, but none may bring a bug in tosim to light.
template <typename Work>
int survive(const Work& work, bool allows_faults = false) {
  try {
    work();
  } catch (const Error& error) {
    const bool is_bug =
        std::string_view(error.what()).find("internal error") != std::string_view::npos;
    if (error.failure() == Failure::fault && (is_bug || !allows_faults)) throw;
  }
  return 0;
}

/// Compiles and simulates a graph, unless that would be slow.
inline void run_if_small(const Model& model, const Config& config) {
  const Graph& graph = graph_of(model, "fuzzing");
  int64_t elements = 0;
  for (const Tensor& tensor : graph.tensors) elements += tensor.data.size();
  for (const Block& block : graph.blocks) {
    for (const TensorId id : block.inputs) elements += graph.tensors[id].count();
    for (const Operator& op : block.operators) {
      for (const TensorId id : op.outputs) elements += graph.tensors[id].count();
      for (const int64_t extent : op.attributes.kernel) elements += 100 * extent;
    }
  }
  if (elements < 20'000 && count_macs(graph) < 200'000)
    run_model(model, config, {.simulation = {.loop_limit = 8}});
}

}  // namespace tosim
