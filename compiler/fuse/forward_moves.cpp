#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/fuse/fuse.h"

namespace tosim {
namespace {

/// Whether the view's elements lie in runs that are worth a burst, or as well as they did.
bool keeps_runs(const View& before, const View& after) {
  const int inner = static_cast<int>(storage_order(before).back());
  return before.shape[inner] == 1 || std::abs(before.strides[inner]) != 1 ||
         after.strides[inner] == before.strides[inner];
}

bool forward(Network& network, Uses& uses, int32_t number) {
  const Layer& move = network.layers[number];
  const View from = move.inputs[0].view;
  const View to = *move.output;
  const Storage& source = network.storages[from.storage];
  if (source.kind != Storage::Kind::working || source.in_dram ||
      network.storages[to.storage].is_rewritten || source.count != move.loops.product() ||
      sorted(from).shape.product() != source.count)
    return false;
  const Frame frame(from, to.offset, to.strides);
  std::vector<std::pair<View*, View>> changes;
  bool is_possible = true;
  for (const std::vector<int32_t>* users :
       {&uses.writers[from.storage], &uses.readers[from.storage]}) {
    for (const int32_t user : *users) {
      Layer::for_each_view(network.layers[user], [&](View& view, bool /*writes*/) {
        if (view.storage != from.storage || user == number) return;
        std::optional<View> moved = frame.locate(view);
        is_possible = is_possible && moved && keeps_runs(view, *moved);
        if (is_possible)
          changes.emplace_back(&view,
                               View{to.storage, moved->offset, moved->shape, moved->strides});
      });
    }
  }
  if (!is_possible) return false;
  for (const auto& [view, moved] : changes) *view = moved;
  std::vector<std::string>& names = network.layers[uses.writers[from.storage].back()].operators;
  names.insert(names.end(), move.operators.begin(), move.operators.end());
  std::erase(uses.writers[to.storage], number);
  std::erase(uses.readers[from.storage], number);
  for (auto* lists : {&uses.writers, &uses.readers}) {
    (*lists)[to.storage].insert((*lists)[to.storage].end(), (*lists)[from.storage].begin(),
                                (*lists)[from.storage].end());
  }
  return true;
}

}  // namespace

void forward_moves(Network& network) {
  Uses uses(network);
  std::vector<Layer>& layers = network.layers;
  std::vector<bool> is_gone(layers.size());
  for (int32_t number = 0; number < std::ssize(layers); ++number) {
    is_gone[number] = layers[number].as<MoveKernel>() != nullptr && forward(network, uses, number);
  }
  std::erase_if(layers, [&](const Layer& layer) { return is_gone[&layer - layers.data()]; });
}

}  // namespace tosim
