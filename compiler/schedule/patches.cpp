#include "compiler/schedule/patches.h"

#include <algorithm>
#include <optional>

namespace tosim {
namespace {

/// Leaves the first `size` indices of an axis in the piece, and returns the others.
Piece cut(Piece& piece, int axis, int64_t size) {
  Piece rest = piece;
  for (View* view : {&rest.elements, &rest.target})
    view->narrow(axis, size, view->shape[axis] - size);
  piece.elements.shape[axis] = piece.target.shape[axis] = size;
  return rest;
}

/// Makes an axis into two, of which the inner has `size` indices.
void factor(View& view, int axis, int64_t size) {
  view.shape.push_back(0);
  view.strides.push_back(0);
  std::copy_backward(view.shape.begin() + axis, view.shape.end() - 1, view.shape.end());
  std::copy_backward(view.strides.begin() + axis, view.strides.end() - 1, view.strides.end());
  view.shape[axis] /= size;
  view.strides[axis] *= size;
  view.shape[axis + 1] = size;
}

/// After how many steps of `stride` an axis comes to the patch's next row; 0 if it never does.
int64_t period_in(const View& patch, int64_t stride, int64_t extent) {
  for (int along = patch.rank(); along-- > 0;) {
    const int64_t row = patch.strides[along];
    if (row > stride && row % stride == 0 && row / stride < extent) return row / stride;
  }
  return 0;
}

}  // namespace

PatchId Patches::add(const View& elements, int32_t round) {
  const Patch& patch = all.emplace_back(Patch{Frame(elements, 0, 1), round});
  return by_offset_[elements.storage][patch.frame.elements.offset] =
             static_cast<PatchId>(all.size() - 1);
}

PatchId Patches::find(StorageId storage, int64_t offset) const {
  const auto& patches = by_offset_[storage];
  for (auto entry = patches.upper_bound(offset); entry != patches.begin();) {
    --entry;
    if (all[entry->second].frame.index_of(offset - entry->first)) return entry->second;
  }
  fail(Failure::fault, "internal error: element {} of storage {} is read before it is made", offset,
       storage);
}

void Patches::fit(Piece& piece, std::vector<Piece>& rest) const {
  piece.patch = find(piece.elements.storage, piece.elements.offset);
  const Frame& frame = all[piece.patch].frame;
  Dims room = *frame.index_of(piece.elements.offset - frame.elements.offset);
  for (int along = 0; along < room.size(); ++along)
    room[along] = frame.elements.shape[along] - 1 - room[along];
  for (int axis = piece.elements.rank(); axis-- > 0;) {
    const int64_t extent = piece.elements.shape[axis];
    const int64_t stride = piece.elements.strides[axis];
    const std::optional<Dims> step = frame.index_of(stride);
    int64_t size = step ? extent : 1;
    for (int along = 0; step && along < room.size(); ++along) {
      if ((*step)[along] > 0) size = std::min(size, room[along] / (*step)[along] + 1);
    }
    const int64_t period = size < extent && piece.elements.rank() < Dims::kCapacity
                               ? period_in(frame.elements, stride, extent)
                               : 0;
    if (period > 0) {
      if (extent % period != 0) rest.push_back(cut(piece, axis, extent - extent % period));
      factor(piece.elements, axis, period);
      factor(piece.target, axis, period);
      axis += 2;
      continue;
    }
    if (size < extent) rest.push_back(cut(piece, axis, size));
    for (int along = 0; step && along < room.size(); ++along)
      room[along] -= (size - 1) * (*step)[along];
  }
}

std::vector<Piece> Patches::split(const View& request) const {
  std::vector<Piece> pieces = {{0, request, dense_view(0, request.shape)}};
  for (size_t index = 0; index < pieces.size(); ++index) {
    Piece piece = pieces[index];
    fit(piece, pieces);
    pieces[index] = piece;
  }
  return pieces;
}

}  // namespace tosim
