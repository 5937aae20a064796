#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/fuse/fuse.h"

namespace tosim {

void stage_inputs(Network& network, const Config& config) {
  const Uses uses(network);
  std::vector<std::pair<int32_t, Layer>> loads;
  for (const StorageId input : network.inputs) {
    const Storage given = network.storages[input];
    const std::vector<int32_t>& readers = uses.readers[input];
    if (given.in_dram || readers.size() < 2 ||
        given.size_bytes() > config.tiles * config.sram.size_bytes / 8)
      continue;
    int64_t elements_read = 0;
    for (const int32_t reader : readers) {
      Layer::for_each_view(network.layers[reader], [&](const View& view, bool /*writes*/) {
        elements_read += view.storage == input ? sorted(view).shape.product() : 0;
      });
    }
    if (elements_read <= 2 * given.count) continue;
    const StorageId copy = network.add_storage({given.name, given.element_bytes, given.count});
    for (const int32_t reader : readers) {
      Layer::for_each_view(network.layers[reader], [&](View& view, bool /*writes*/) {
        view.storage = view.storage == input ? copy : view.storage;
      });
    }
    // A plain run of bytes, so that the move needs no type.
    loads.emplace_back(readers[0], Layer{network.layers[readers[0]].name + "/input",
                                         {"IDENTITY"},
                                         MoveKernel{},
                                         {given.count},
                                         1,
                                         {plain_operand(dense_view(input, {given.count}))},
                                         dense_view(copy, {given.count})});
  }
  std::stable_sort(loads.begin(), loads.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  for (auto& [place, layer] : loads)
    network.layers.insert(network.layers.begin() + place, std::move(layer));
}

}  // namespace tosim
