#include "compiler/lower/lower.h"

#include <optional>
#include <utility>
#include <vector>

#include "compiler/lower/lowering.h"

namespace tosim {
namespace {

/// Nothing stays on chip across a jump, since what is there depends on the way taken.
void mark_jump_crossings(Network& network) {
  std::vector<int64_t> stretches(network.storages.size(), -1);
  int64_t stretch = 0;
  for (const Layer& layer : network.layers) {
    if (layer.as<JumpKernel>() != nullptr) ++stretch;
    Layer::for_each_view(layer, [&](const View& view, bool /*writes*/) {
      Storage& storage = network.storages[view.storage];
      const int64_t before = std::exchange(stretches[view.storage], stretch);
      storage.in_dram =
          storage.in_dram || storage.is_rewritten || (before >= 0 && before != stretch);
    });
  }
}

}  // namespace

Network lower(const Graph& graph, const Config& config) {
  Lowering lowering(graph, config);
  Network& network = lowering.network;
  for (const TensorId id : graph.main().inputs) {
    network.inputs.push_back(lowering.define(id).storage);
    network.storages.back().kind = Storage::Kind::input;
  }
  for (const TensorId id : graph.variables) {
    const Tensor& variable = graph.tensors[id];
    const std::optional<View> initial =
        variable.data.empty() ? std::nullopt : std::optional(lowering.view_of(id));
    const View state = lowering.define(id);
    network.storages.back().is_rewritten = true;
    if (!initial) continue;
    Layer& layer = lowering.move(variable.name, variable.type, *initial, state);
    layer.operators = {"VARIABLE"};
    layer.runs_once = true;
    lowering.written_variables.insert(id);
  }
  const std::vector<View> results = lowering.lower_block(0);
  for (size_t number = 0; number < results.size(); ++number) {
    const TensorId id = graph.main().outputs[number];
    const Tensor& tensor = graph.tensors[id];
    View place = results[number];
    const Storage& storage = network.storages[place.storage];
    const bool is_whole = storage.count == tensor.count() &&
                          reshaped(place, {storage.count}) ==
                              reshaped(dense_view(place.storage, place.shape), {storage.count});
    if (storage.kind != Storage::Kind::working || !is_whole) {
      place = lowering.new_storage(tensor.name, tensor.type, place.shape);
      lowering.move(tensor.name, tensor.type, results[number], place);
    }
    network.storages[place.storage].kind = Storage::Kind::output;
    network.outputs.push_back(place.storage);
    if (!network.layers.empty()) lowering.credit(network.layers.back(), id);
  }
  mark_jump_crossings(network);
  return std::move(network);
}

}  // namespace tosim
