#include <algorithm>
#include <vector>

#include "compiler/fuse/fuse.h"

namespace tosim {
namespace {

bool reads_only_as_weights(const Layer& layer, StorageId id) {
  const auto reads = [&](const Operand& input) { return input.view.storage == id; };
  return layer.as<MacKernel>() != nullptr && reads(layer.inputs[1]) &&
         std::ranges::count_if(layer.inputs, reads) == 1;
}

bool may_stay_in_place(const Network& network, const Uses& uses, const Layer& move) {
  const View& source = move.inputs[0].view;
  const StorageId id = move.output->storage;
  const Storage& target = network.storages[id];
  const bool is_dense = reshaped(source, {source.shape.product()}) ==
                        View{source.storage, source.offset, {source.shape.product()}, {1}};
  if (network.storages[source.storage].kind != Storage::Kind::input || !is_dense) return false;
  if (!target.is_replaceable() || target.given || uses.writers[id].size() < 2) return false;
  return std::ranges::all_of(uses.readers[id], [&](int32_t reader) {
    return reads_only_as_weights(network.layers[reader], id);
  });
}

}  // namespace

void join_in_place(Network& network) {
  const Uses uses(network);
  std::vector<bool> is_needless(network.layers.size());
  for (size_t number = 0; number < network.layers.size(); ++number) {
    const Layer& move = network.layers[number];
    if (move.as<MoveKernel>() == nullptr || !may_stay_in_place(network, uses, move)) continue;
    const StorageId id = move.output->storage;
    network.storages[id].given = GivenPart{.elements = *move.output, .source = move.inputs[0].view};
    is_needless[number] = true;
    const std::vector<int32_t>& writers = uses.writers[id];
    Layer& other =
        network.layers[std::cmp_equal(writers.back(), number) ? writers.front() : writers.back()];
    other.operators.insert(other.operators.begin(), move.operators.begin(), move.operators.end());
  }
  remove_layers(network, is_needless);
}

}  // namespace tosim
