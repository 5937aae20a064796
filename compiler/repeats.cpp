#include "compiler/repeats.h"

#include <set>

namespace tosim {

int64_t repeats_of(const std::string& layer_name, const BlockRepeats& repeats) {
  for (const auto& [prefix, count] : repeats) {
    if (layer_name.starts_with(prefix)) return count;
  }
  return 1;
}

OmittedBytes count_repeats(const Network& network, const BlockRepeats& repeats, Program& program) {
  for (LayerRecord& layer : program.layers) layer.repeats = repeats_of(layer.name, repeats);

  OmittedBytes omitted;
  for (const auto& [prefix, count] : repeats) {
    std::set<StorageId> used;
    for (const Layer& layer : network.layers) {
      if (!layer.name.starts_with(prefix)) continue;
      Layer::for_each_view(layer, [&](const View& view, bool /*writes*/) {
        const std::optional<GivenPart>& given = network.storages[view.storage].given;
        used.insert(given ? given->source.storage : view.storage);
      });
    }
    for (const StorageId id : used) {
      const Storage& storage = network.storages[id];
      if (storage.kind == Storage::Kind::working) continue;
      const bool is_constant = storage.kind == Storage::Kind::constant;
      (is_constant ? omitted.constants : omitted.inputs_and_outputs) +=
          (count - 1) * storage.size_bytes();
    }
  }
  program.peak_activation_bytes += omitted.inputs_and_outputs;
  return omitted;
}

}  // namespace tosim
