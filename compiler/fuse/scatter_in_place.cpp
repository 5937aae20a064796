#include <algorithm>
#include <optional>
#include <vector>

#include "compiler/fuse/fuse.h"

namespace tosim {
namespace {

/// The three moves around a scatter into a variable.
struct VariableUpdate {
  StorageId variable = kNoStorage;
  int32_t read = 0;   ///< From the variable to its present value.
  int32_t copy = 0;   ///< From that to the scatter's table.
  int32_t write = 0;  ///< From the table to the variable.
};

/// Whether the layer moves all of one storage to the same places in another.
bool moves_whole(const Network& network, const Layer& layer) {
  if (layer.as<MoveKernel>() == nullptr) return false;
  const View& from = layer.inputs[0].view;
  const View& to = *layer.output;
  const int64_t count = layer.loops.product();
  return from.offset == to.offset && from.strides == to.strides &&
         network.storages[from.storage].count == count &&
         network.storages[to.storage].count == count;
}

std::optional<VariableUpdate> find_update(const Network& network, const Uses& uses,
                                          StorageId table) {
  const auto source_of = [&](int32_t move) { return network.layers[move].inputs[0].view.storage; };
  const auto is_whole_move = [&](int32_t layer) {
    return moves_whole(network, network.layers[layer]);
  };
  VariableUpdate update{.copy = uses.writers[table].front()};
  if (network.storages[table].kind != Storage::Kind::working || !is_whole_move(update.copy))
    return std::nullopt;
  const StorageId value = source_of(update.copy);
  if (network.storages[value].kind != Storage::Kind::working || uses.writers[value].size() != 1 ||
      uses.readers[value].size() != 1 || !is_whole_move(uses.writers[value].front()))
    return std::nullopt;
  update.read = uses.writers[value].front();
  update.variable = source_of(update.read);
  if (!network.storages[update.variable].is_rewritten) return std::nullopt;

  // Nothing else may see or change the variable, but for its initial value and later reads.
  std::vector<int32_t> writers = uses.writers[update.variable];
  std::erase_if(writers, [&](int32_t layer) { return network.layers[layer].runs_once; });
  if (writers.size() != 1 || !is_whole_move(writers[0]) || source_of(writers[0]) != table)
    return std::nullopt;
  update.write = writers[0];
  const auto comes_between = [&](int32_t layer) {
    return layer > update.read && layer < update.write;
  };
  if (std::ranges::any_of(uses.readers[update.variable], comes_between)) return std::nullopt;
  return update;
}

}  // namespace

void scatter_in_place(Network& network) {
  const auto is_jump = [](const Layer& layer) { return layer.as<JumpKernel>() != nullptr; };
  if (std::ranges::any_of(network.layers, is_jump)) return;
  const Uses uses(network);
  std::vector<bool> is_needless(network.layers.size());
  for (Layer& layer : network.layers) {
    const auto* scatter = layer.as<IndexedKernel>();
    if (scatter == nullptr || !scatter->marks) continue;
    const StorageId table = scatter->table.storage;
    const std::optional<VariableUpdate> update = find_update(network, uses, table);
    if (!update) continue;
    for (const int32_t move : {update->read, update->copy, update->write}) {
      is_needless[move] = true;
      const std::vector<std::string>& names = network.layers[move].operators;
      layer.operators.insert(layer.operators.end(), names.begin(), names.end());
    }
    for (const auto* users : {&uses.writers[table], &uses.readers[table]}) {
      for (const int32_t user : *users) {
        Layer::for_each_view(network.layers[user], [&](View& view, bool /*writes*/) {
          if (view.storage == table) view.storage = update->variable;
        });
      }
    }
  }
  remove_layers(network, is_needless);
}

}  // namespace tosim
