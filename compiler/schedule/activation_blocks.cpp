#include "compiler/schedule/activation_blocks.h"

#include <algorithm>
#include <optional>

namespace tosim {
namespace {

/// Leaves the first `size` indices of an axis in the part, and returns the others.
RequestPart cut_off(RequestPart& part, int axis, int64_t size) {
  const int64_t rest_size = part.elements.shape[axis] - size;
  RequestPart rest = part;
  rest.elements.narrow(axis, size, rest_size);
  rest.target.narrow(axis, size, rest_size);
  part.elements.shape[axis] = size;
  part.target.shape[axis] = size;
  return rest;
}

/// Makes an axis into two, of which the inner has `size` indices.
void factor_axis(View& view, int axis, int64_t size) {
  view.shape.push_back(0);
  view.strides.push_back(0);
  std::copy_backward(view.shape.begin() + axis, view.shape.end() - 1, view.shape.end());
  std::copy_backward(view.strides.begin() + axis, view.strides.end() - 1, view.strides.end());
  view.shape[axis] /= size;
  view.strides[axis] *= size;
  view.shape[axis + 1] = size;
}

/// After how many indices an axis of a request comes to the block's next row, if it does.
std::optional<int64_t> row_period(const View& block, int64_t stride, int64_t extent) {
  for (int along = block.rank() - 1; along >= 0; --along) {
    const int64_t row_stride = block.strides[along];
    if (row_stride <= stride || row_stride % stride != 0) continue;
    if (row_stride / stride < extent) return row_stride / stride;
  }
  return std::nullopt;
}

/// How far the block goes on beyond one of its elements, along each of its own axes.
Dims room_after(const Frame& block, int64_t offset) {
  Dims room = *block.index_of(offset - block.elements.offset);
  for (int along = 0; along < room.size(); ++along)
    room[along] = block.elements.shape[along] - 1 - room[along];
  return room;
}

/// How many of `extent` indices stay within `room`, if each moves by `step` in the block.
int64_t count_fitting(const Dims& step, const Dims& room, int64_t extent) {
  int64_t count = extent;
  for (int along = 0; along < room.size(); ++along) {
    if (step[along] > 0) count = std::min(count, room[along] / step[along] + 1);
  }
  return count;
}

/// Trims a part to the block that has its first element, and adds what it cuts off to `rest`.
/// It works outwards from the innermost axis, so that runs stay as long as they can.
void trim_to_block(RequestPart& part, const Frame& block, std::vector<RequestPart>& rest) {
  Dims room = room_after(block, part.elements.offset);
  int axis = part.elements.rank() - 1;
  while (axis >= 0) {
    const int64_t extent = part.elements.shape[axis];
    const int64_t stride = part.elements.strides[axis];
    const std::optional<Dims> step = block.index_of(stride);
    const int64_t fitting = step ? count_fitting(*step, room, extent) : 1;

    // An axis that leaves the block may come back to it in every row, as after a reshape. As two
    // axes, along and across the rows, it needs one part for the block and not one for each row.
    if (fitting < extent && part.elements.rank() < Dims::kCapacity) {
      if (const std::optional<int64_t> period = row_period(block.elements, stride, extent)) {
        const int64_t in_whole_rows = extent - extent % *period;
        if (in_whole_rows < extent) rest.push_back(cut_off(part, axis, in_whole_rows));
        factor_axis(part.elements, axis, *period);
        factor_axis(part.target, axis, *period);
        ++axis;  // The inner of the two comes first.
        continue;
      }
    }

    if (fitting < extent) rest.push_back(cut_off(part, axis, fitting));
    if (step) {
      for (int along = 0; along < room.size(); ++along)
        room[along] -= (fitting - 1) * (*step)[along];
    }
    --axis;
  }
}

}  // namespace

ActivationBlockId ActivationBlocks::add(const View& elements, int32_t making_wave) {
  const auto id = static_cast<ActivationBlockId>(all.size());
  all.push_back({.frame = Frame(elements, 0, 1), .making_wave = making_wave});
  const int64_t first_offset = all.back().frame.elements.offset;
  by_offset_[elements.storage][first_offset] = id;
  return id;
}

ActivationBlockId ActivationBlocks::find(StorageId storage, int64_t offset) const {
  // Blocks interleave in their storage, so the nearest that starts before need not be the one.
  const auto& blocks = by_offset_[storage];
  for (auto entry = blocks.upper_bound(offset); entry != blocks.begin();) {
    --entry;
    const auto [first_offset, id] = *entry;
    if (all[id].frame.index_of(offset - first_offset)) return id;
  }
  fail(Failure::fault, "internal error: element {} of storage {} is read before it is made", offset,
       storage);
}

std::vector<RequestPart> ActivationBlocks::split(const View& request) const {
  constexpr size_t kUsualParts = 8;
  std::vector<RequestPart> parts;
  parts.reserve(kUsualParts);
  parts.push_back({.elements = request, .target = dense_view(0, request.shape)});
  // What is cut off a part joins the end of the list, and is trimmed in its turn.
  for (size_t index = 0; index < parts.size(); ++index) {
    RequestPart part = parts[index];
    part.block = find(part.elements.storage, part.elements.offset);
    trim_to_block(part, all[part.block].frame, parts);
    parts[index] = part;
  }
  return parts;
}

}  // namespace tosim
