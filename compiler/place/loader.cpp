#include "compiler/place/loader.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/place/block_commands.h"
#include "compiler/place/repeat_copies.h"

namespace tosim {

namespace {

TaskLane lane_for(const Storage& storage) {
  const bool is_given =
      storage.kind == Storage::Kind::constant || storage.kind == Storage::Kind::input;
  return is_given ? TaskLane::prefetch : TaskLane::gather;
}

}  // namespace

void Loader::load(std::span<const BufferId> targets, int32_t layer, bool keeps_constants,
                  std::optional<int32_t> staging_layer) {
  const SramBuffer& first = buffers_[targets[0]];
  const View& elements = first.elements;
  for (const BufferId id : targets) buffers_.mark_as_copy(id);

  if (activations_.covers(elements.storage)) {
    std::vector<RequestPart> parts = activations_.split(elements);
    const bool has_given_part = network_.storages[elements.storage].given.has_value();
    if (has_given_part) load_given(parts, targets, layer);
    const auto is_on_chip = [&](const RequestPart& part) {
      return buffers_.home_of(part.block).has_value();
    };
    // If every block has been spilled, one copy fetches them all.
    if (has_given_part || std::any_of(parts.begin(), parts.end(), is_on_chip)) {
      gather(parts, targets, layer);
      return;
    }
  }

  std::optional<BufferId> source;
  if (keeps_constants && !first.is_resident()) source = resident_source_for(elements, layer);
  const TaskId task = add_copy(copy_from(source, elements, dense_view(0, elements.shape)), targets,
                               layer, lane_for(network_.storages[elements.storage]), staging_layer);
  if (source) buffers_.touch(*source, task);
}

void Loader::load_given(std::vector<RequestPart>& parts, std::span<const BufferId> targets,
                        int32_t layer) {
  const auto is_given = [&](const RequestPart& part) {
    return activations_.all[part.block].is_given;
  };
  for (const RequestPart& part : parts) {
    if (!is_given(part)) continue;
    const GivenPart& given = *network_.storages[part.elements.storage].given;
    const View source = corresponding(part.elements, given.elements, given.source).value();
    add_copy(copy_from(std::nullopt, source, part.target), targets, layer, TaskLane::prefetch);
  }
  std::erase_if(parts, is_given);
}

void Loader::gather(std::span<const RequestPart> parts, std::span<const BufferId> targets,
                    int32_t layer) {
  std::vector<CopyCommand> copies;
  copies.reserve(parts.size());
  for (const RequestPart& part : parts)
    copies.push_back(copy_from(buffers_.home_of(part.block), part.elements, part.target));
  for (RepeatedCopy& copy : repeat_copies(copies)) {
    const TaskId task = add_copy(std::move(copy.command), targets, layer, TaskLane::gather);
    for (const int32_t original : copy.originals) {
      if (const std::optional<BufferId> home = buffers_.home_of(parts[original].block))
        buffers_.touch(*home, task);
    }
  }
}

/// The first call for a constant loads it.
std::optional<BufferId> Loader::resident_source_for(const View& elements, int32_t layer) {
  if (network_.storages[elements.storage].kind != Storage::Kind::constant) return std::nullopt;
  if (const std::optional<BufferId> known = buffers_.find_resident_source(elements)) return known;
  const std::optional<BufferId> id = buffers_.allocate_resident_source(elements, layer);
  if (!id) return std::nullopt;
  add_copy(copy_from(std::nullopt, elements, dense_view(0, elements.shape)), std::span(&*id, 1),
           layer, TaskLane::prefetch);
  return id;
}

CopyCommand Loader::copy_from(std::optional<BufferId> source, const View& elements,
                              const View& place) {
  const Storage& storage = network_.storages[elements.storage];
  if (const std::optional<CodedBlock> coded = dram_.find_coded(elements); coded && !source) {
    return {.run_bytes = elements.shape.product() * storage.element_bytes,
            .source = coded->place,
            .targets = {Location{}},
            .coded_bytes = coded->coded_bytes};
  }
  const View from = source ? bytes_in(buffers_[*source], elements) : dram_.locate(elements);
  View to = place;
  to.offset *= storage.element_bytes;
  for (int64_t& stride : to.strides) stride *= storage.element_bytes;
  CopyCommand copy = copy_command(from, to, storage.element_bytes);
  if (!source) cut_into_pixels(copy, storage, buffers_.config());
  return copy;
}

TaskId Loader::add_copy(CopyCommand copy, std::span<const BufferId> targets, int32_t layer,
                        TaskLane lane, std::optional<int32_t> staging_layer) {
  const View& elements = buffers_[targets[0]].elements;
  const Storage& storage = network_.storages[elements.storage];
  const int64_t offset_bytes = copy.targets[0].address;
  const bool is_staged = staging_layer && is_external(copy.source.space);

  // The first target's tile runs the copy. If the source's tile is among the targets, though, that
  // one does, so that the senders share the work.
  int32_t tile = buffers_[targets[0]].tile;
  copy.targets.clear();
  for (const BufferId id : targets) {
    const SramBuffer& target = buffers_[id];
    copy.targets.push_back({.space = target.tile, .address = target.address() + offset_bytes});
    if (target.tile == copy.source.space) tile = target.tile;
  }

  Command command{.queue = {.tile = tile},
                  .layer = layer,
                  .affects_timing = storage.affects_timing,
                  .operation = std::move(copy)};
  if (is_staged) staging_.redirect(*staging_layer, elements, lane, command);
  // A staged block is gathered by another lane, so that the copies to the L2 can run far ahead.
  const TaskId task = tasks_.add(is_staged ? TaskLane::gather : lane, std::move(command));
  for (const BufferId id : targets) buffers_.touch(id, task);
  return task;
}

}  // namespace tosim
