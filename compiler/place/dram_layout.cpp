#include "compiler/place/dram_layout.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "compiler/map/shared_homes.h"
#include "compiler/place/constant_blocks.h"
#include "model/base/limits.h"
#include "model/base/rounding.h"

namespace tosim {
namespace {

[[noreturn]] void refuse_size() {
  fail(Failure::bad_input, "the program is past the limit of {} bytes of DRAM", limits::kDramBytes);
}

}  // namespace

DramLayout::DramLayout(const Network& network, const Plan& plan, const Config& config)
    : network_(network),
      constant_space_(program_space(config)),
      live_ranges_(plan.residency.live_ranges),
      homes_(network.storages.size()),
      l2_(plan.residency.l2) {
  for (size_t number = 0; number < network.layers.size(); ++number)
    add_constants(network.layers[number], plan.mappings[number], config);
  constant_bytes_ = working_address_;
  for (const auto* ends : {&network.inputs, &network.outputs}) {
    for (const StorageId id : *ends)
      homes_[id] = Location{.space = kDram, .address = append(network.storages[id].size_bytes())};
  }
  add_working_storages(plan);
}

void DramLayout::add_constants(const Layer& layer, const Mapping& mapping, const Config& config) {
  Layer::for_each_view(layer, [&](const View& view, bool /*writes*/) {
    const Storage& storage = network_.storages[view.storage];
    if (storage.kind != Storage::Kind::constant) return;
    // A table of rows, or a branch's condition, is no operand and has no blocks.
    const auto input = std::find_if(layer.inputs.begin(), layer.inputs.end(),
                                    [&](const Operand& each) { return &each.view == &view; });
    if (input == layer.inputs.end()) return add_whole(view.storage);
    if (mapping.loads_whole(input - layer.inputs.begin()))
      return storage.coded_share ? add_packed(whole_of(*input, storage)) : add_whole(view.storage);
    if (!is_worth_packing(storage, layer, mapping, *input, config)) return add_whole(view.storage);
    for (const View& block : blocks_of(layer, mapping, *input)) add_packed(block);
  });
}

void DramLayout::add_whole(StorageId id) {
  if (homes_[id]) return;
  const Storage& storage = network_.storages[id];
  const int64_t address = append(storage.size_bytes());
  homes_[id] = Location{.space = constant_space_, .address = address};
  segments.push_back({.address = address, .data = storage.data});
}

void DramLayout::add_packed(const View& block) {
  if (packed_addresses_.contains(block) || coded_blocks_.contains(block)) return;
  const Storage& storage = network_.storages[block.storage];
  const Bytes plain = packed_bytes(storage, block);
  const std::optional<Bytes> coded =
      storage.coded_share ? compressed_bytes(plain, storage.element_bytes) : std::nullopt;
  Bytes data = coded.value_or(plain);
  const int64_t address = append(data.size());
  if (coded) {
    const Location place{.space = constant_space_, .address = address};
    coded_blocks_.emplace(block, CodedBlock{.place = place, .coded_bytes = data.size()});
  } else {
    packed_addresses_.emplace(block, address);
  }
  segments.push_back({.address = address, .data = std::move(data)});
}

int64_t DramLayout::append(int64_t bytes) {
  const int64_t address = round_up(working_address_, room_alignment(bytes));
  working_address_ = address + bytes;
  if (working_address_ > limits::kDramBytes) refuse_size();
  return address;
}

void DramLayout::add_working_storages(const Plan& plan) {
  working_address_ = round_up(working_address_, room_alignment(limits::kDramBytes));
  working_ = Rooms(std::ssize(network_.layers), limits::kDramBytes - working_address_);
  const Uses uses(network_);
  std::vector<std::pair<int64_t, StorageId>> largest_first;
  for (StorageId id = 0; id < std::ssize(network_.storages); ++id) {
    if (const std::optional<int64_t> address = plan.residency.l2_addresses[id]) {
      homes_[id] = Location{.space = kL2, .address = *address};
    } else if (needs_working_room(network_, plan.residency, uses, id)) {
      largest_first.emplace_back(-network_.storages[id].size_bytes(), id);
    }
  }
  std::ranges::sort(largest_first);
  for (const auto& [negated_bytes, id] : largest_first) add_to_dram(id);
}

void DramLayout::add_to_dram(StorageId id) {
  const std::optional<int64_t> offset =
      working_.allocate(network_.storages[id].size_bytes(), live_ranges_[id]);
  if (!offset) refuse_size();
  homes_[id] = Location{.space = kDram, .address = working_address_ + *offset};
}

View DramLayout::locate(const View& elements) {
  const Storage& storage = network_.storages[elements.storage];
  if (const auto packed = packed_addresses_.find(elements); packed != packed_addresses_.end()) {
    return {.storage = constant_space_,
            .offset = packed->second,
            .shape = elements.shape,
            .strides = dense_strides(elements.shape, storage.element_bytes)};
  }
  std::optional<Location>& home = homes_[elements.storage];
  if (!home) {
    ensure(storage.kind == Storage::Kind::working, "only working memory is placed on demand");
    std::optional<int64_t> in_l2;
    if (!storage.in_dram)
      in_l2 = l2_.allocate(storage.size_bytes(), live_ranges_[elements.storage]);
    if (in_l2) {
      home = Location{.space = kL2, .address = *in_l2};
    } else {
      add_to_dram(elements.storage);
    }
  }
  View bytes = elements;
  bytes.storage = home->space;
  bytes.offset = home->address + elements.offset * storage.element_bytes;
  for (int64_t& stride : bytes.strides) stride *= storage.element_bytes;
  return bytes;
}

std::optional<CodedBlock> DramLayout::find_coded(const View& elements) const {
  const auto found = coded_blocks_.find(elements);
  if (found == coded_blocks_.end()) return std::nullopt;
  return found->second;
}

std::optional<Space> DramLayout::memory_of(StorageId id) const {
  if (network_.storages[id].kind == Storage::Kind::constant) return constant_space_;
  if (!homes_[id]) return std::nullopt;
  return homes_[id]->space;
}

int64_t DramLayout::peak_activation_bytes() const {
  // At first, the change from the layer before.
  std::vector<int64_t> live_bytes(network_.layers.size() + 1);
  for (StorageId id = 0; id < std::ssize(network_.storages); ++id) {
    const Storage& storage = network_.storages[id];
    const LiveRange range = live_ranges_[id];
    if (storage.kind == Storage::Kind::constant || !homes_[id] || range.first < 0 ||
        range.first > range.last)
      continue;
    live_bytes[range.first] += storage.size_bytes();
    live_bytes[range.last + 1] -= storage.size_bytes();
  }
  std::partial_sum(live_bytes.begin(), live_bytes.end(), live_bytes.begin());
  return std::ranges::max(live_bytes);
}

}  // namespace tosim
