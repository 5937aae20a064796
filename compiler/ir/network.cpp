#include "compiler/ir/network.h"

#include <fmt/format.h>

#include <array>

#include "model/base/spelling.h"

namespace tosim {

uint32_t Operand::loop_mask() const {
  uint32_t mask = 0;
  for (int axis = 0; axis < view.rank(); ++axis) {
    const AxisMap& map = axes[axis];
    if (!map.kernel && map.origin == 0 && !view.moves_along(axis)) continue;
    if (map.loop) mask |= 1U << *map.loop;
    if (map.kernel) mask |= 1U << *map.kernel;
  }
  return mask;
}

Operand plain_operand(const View& view) {
  Operand operand{.view = view};
  for (int axis = 0; axis < view.rank(); ++axis) operand.axes.push_back({.loop = axis});
  return operand;
}

Uses::Uses(const Network& network)
    : readers(network.storages.size()), writers(network.storages.size()) {
  for (int32_t number = 0; number < std::ssize(network.layers); ++number) {
    Layer::for_each_view(network.layers[number], [&](const View& view, bool writes) {
      std::vector<int32_t>& layers = (writes ? writers : readers)[view.storage];
      if (layers.empty() || layers.back() != number) layers.push_back(number);
    });
  }
}

bool is_first_of_its_name(const Network& network, size_t layer) {
  return layer == 0 || network.layers[layer - 1].name != network.layers[layer].name;
}

void remove_layers(Network& network, const std::vector<bool>& is_removed) {
  std::vector<Layer> kept;
  kept.reserve(network.layers.size());
  for (size_t number = 0; number < network.layers.size(); ++number) {
    if (!is_removed[number]) kept.push_back(std::move(network.layers[number]));
  }
  network.layers = std::move(kept);
}

void verify(const Network& network) {
  std::vector<bool> is_written(network.storages.size());
  for (const Storage& storage : network.storages) {
    ensure(!storage.given ||
               network.storages.at(storage.given->source.storage).kind == Storage::Kind::input,
           "a given part is an input");
  }
  for (const Layer& layer : network.layers) {
    for (const Operand& input : layer.inputs)
      ensure(std::ssize(input.axes) == input.view.rank(), "each axis of an operand has a map");
    ensure(!layer.output || layer.output->rank() == layer.parallel_loops,
           "an output has an axis for each parallel loop");
    Layer::for_each_view(layer, [&](const View& view, bool writes) {
      const Storage& storage = network.storages.at(view.storage);
      const View elements = sorted(view);
      int64_t last = elements.offset;
      for (int axis = 0; axis < elements.rank(); ++axis)
        last += (elements.shape[axis] - 1) * elements.strides[axis];
      ensure(elements.offset >= 0 && last < storage.count, "a view lies in its storage");
      const bool is_given =
          storage.kind == Storage::Kind::constant || storage.kind == Storage::Kind::input;
      if (writes) {
        ensure(!is_given, "no layer writes a constant or an input");
        is_written[view.storage] = true;
      } else {
        ensure(is_given || is_written[view.storage] || storage.is_rewritten,
               "a storage is written before it is read, unless it is given");
      }
    });
  }
}

std::string to_text(const Network& network) {
  static constexpr std::array kKernels = {"mac",  "fourier", "chain",   "reduce", "pool", "resize",
                                          "move", "fill",    "indexed", "jump",   "pad"};
  static_assert(kKernels.size() == std::variant_size_v<Kernel>);
  std::string text;
  for (const Layer& layer : network.layers) {
    text += fmt::format("{} {} {} ({})\n", kKernels[layer.kernel.index()], quote(layer.name),
                        to_text(layer.loops), fmt::join(layer.operators, " "));
    Layer::for_each_view(layer, [&](const View& view, bool writes) {
      text += fmt::format("  {} #{} {} at {}, shape {}, strides {}\n", writes ? "writes" : "reads ",
                          view.storage, quote(network.storages[view.storage].name), view.offset,
                          to_text(view.shape), to_text(view.strides));
    });
  }
  return text;
}

}  // namespace tosim
