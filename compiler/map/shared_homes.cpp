#include "compiler/map/shared_homes.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace tosim {
namespace {

std::vector<int32_t> cascade_ends(const std::vector<int32_t>& starts) {
  std::vector<int32_t> ends(starts.size());
  for (auto layer = static_cast<int32_t>(starts.size()) - 1; layer >= 0; --layer) {
    const bool goes_on = layer + 1 < std::ssize(starts) && starts[layer + 1] == starts[layer];
    ends[layer] = goes_on ? ends[layer + 1] : layer;
  }
  return ends;
}

std::vector<LiveRange> find_live_ranges(const Network& network, const Uses& uses,
                                        const std::vector<int32_t>& starts) {
  const std::vector<int32_t> ends = cascade_ends(starts);
  const auto last_layer = static_cast<int32_t>(starts.size()) - 1;
  std::vector<LiveRange> ranges;
  for (StorageId id = 0; id < std::ssize(network.storages); ++id) {
    const Storage& storage = network.storages[id];
    LiveRange range{.first = last_layer, .last = 0};
    for (const auto* users : {&uses.writers[id], &uses.readers[id]}) {
      if (users->empty()) continue;
      range.first = std::min(range.first, starts[users->front()]);
      range.last = std::max(range.last, ends[users->back()]);
    }
    // A loop may come back to one that is marked as in DRAM.
    if (storage.in_dram || storage.kind == Storage::Kind::input) range.first = 0;
    if (storage.in_dram || storage.kind == Storage::Kind::output) range.last = last_layer;
    ranges.push_back(range);
  }
  for (StorageId id = 0; id < std::ssize(network.storages); ++id) {
    const std::optional<GivenPart>& given = network.storages[id].given;
    if (given)
      ranges[given->source.storage].last =
          std::max(ranges[given->source.storage].last, ranges[id].last);
  }
  return ranges;
}

void admit_to_l2(const Network& network, const Uses& uses, Residency& residency) {
  std::vector<std::tuple<int32_t, int64_t, StorageId>> by_merit;
  for (StorageId id = 0; id < std::ssize(network.storages); ++id) {
    const Storage& storage = network.storages[id];
    if (!needs_working_room(network, residency, uses, id) || storage.in_dram) continue;
    const LiveRange range = residency.live_ranges[id];
    by_merit.emplace_back(range.last - range.first, -storage.size_bytes(), id);
  }
  std::ranges::sort(by_merit);
  for (const auto& [duration, negated_bytes, id] : by_merit)
    residency.l2_addresses[id] = residency.l2.allocate(-negated_bytes, residency.live_ranges[id]);
}

}  // namespace

bool needs_working_room(const Network& network, const Residency& residency, const Uses& uses,
                        StorageId id) {
  return network.storages[id].kind == Storage::Kind::working && !residency.stays[id] &&
         !uses.writers[id].empty();
}

void plan_shared_homes(const Network& network, const Config& config, Residency& residency) {
  const Uses uses(network);
  residency.live_ranges = find_live_ranges(network, uses, residency.cascade_starts);
  residency.l2_addresses.assign(network.storages.size(), std::nullopt);
  if (!has_l2(config)) return;
  residency.l2 = Rooms(std::ssize(network.layers), config.l2.size_bytes);
  admit_to_l2(network, uses, residency);

  const auto is_in_l2 = [&](const View& view) {
    return residency.l2_addresses[view.storage].has_value();
  };
  for (int32_t number = 0; number < std::ssize(network.layers); ++number) {
    const Layer& layer = network.layers[number];
    LayerContext& context = residency.contexts[number];
    for (size_t input = 0; input < layer.inputs.size(); ++input) {
      if (is_in_l2(layer.inputs[input].view)) context.inputs_in_l2 |= 1U << input;
    }
    context.output_in_l2 = layer.output && is_in_l2(*layer.output);
    context.free_l2_bytes = residency.l2.largest_gap(number);
  }
}

}  // namespace tosim
