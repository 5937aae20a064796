// Strided views of flat storages: the one way in which the compiler names a set of elements. A
// slice, transpose, reversal or broadcast only changes a view. Where strides cannot express a
// result, a function gives nothing, and its caller makes a copy or leaves an optimisation out.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "model/base/dims.h"

namespace tosim {

using StorageId = int32_t;

/// The storage of a view that is not yet tied to one.
inline constexpr StorageId kNoStorage = -1;

/// In a list of axes, one that the view does not have.
inline constexpr int64_t kNewAxis = -1;

/// Elements of a storage: `offset + dot(index, strides)` for each index of `shape`. Strides may be
/// negative or zero. By descending size, each is larger than all that the later ones span.
struct View {
  StorageId storage = kNoStorage;
  int64_t offset = 0;
  Dims shape;
  Dims strides;

  int rank() const { return shape.size(); }
  /// Whether the indices along an axis name different elements.
  bool moves_along(int axis) const { return shape[axis] != 1 && strides[axis] != 0; }
  /// Keeps `size` elements along an axis, `step` apart, from `begin`.
  void narrow(int axis, int64_t begin, int64_t size, int64_t step = 1) {
    offset += begin * strides[axis];
    shape[axis] = size;
    strides[axis] *= step;
  }

  bool operator==(const View&) const = default;
};

View dense_view(StorageId storage, const Dims& shape);

/// The view with the given axes, in that order; each kNewAxis makes an axis of one element.
View pick_axes(const View& view, const Dims& axes);

/// The same elements in the same row-major order with another shape, if strides can do that.
std::optional<View> reshaped(const View& view, const Dims& shape);

/// The axes by descending size of stride, with those that do not move first.
Dims storage_order(const View& view);

/// The same set of elements with positive, descending strides, and no axis that does not move.
View sorted(const View& view);

/// Likewise with as few axes as possible, so that views of the same elements compare equal.
View sorted_and_merged(const View& view);

/// Counts an element once, however often a broadcast repeats it.
inline int64_t distinct_element_count(const View& view) { return sorted(view).shape.product(); }

/// Joins neighbouring axes where every list of strides allows it, and drops axes of one element.
void merge_axes(Dims& shape, std::span<Dims* const> strides);

/// Where some elements of a storage stand somewhere else: in a buffer, or in another storage.
struct Frame {
  /// Element `index` of `elements` stands at `base + dot(index, steps)`.
  Frame(const View& elements, int64_t base, const Dims& steps);
  /// The elements packed densely, in their storage's order.
  Frame(const View& elements, int64_t base, int64_t element_size);

  /// The index whose element lies so far from the first, if it is one of the frame's.
  std::optional<Dims> index_of(int64_t distance) const;
  /// A view of the storage as one of the other place, if it lies in the frame and is regular there.
  std::optional<View> locate(const View& view) const;

  View elements;  ///< Sorted and merged.
  int64_t base = 0;
  Dims steps;

 private:
  /// Adds a multiple of index_of(distance) to `travel`, and gives that distance in the other place.
  std::optional<int64_t> travel_by(int64_t distance, int64_t times, Dims& travel) const;
};

/// `view` names elements of `from`. This names the elements of `to`, which has the shape of `from`,
/// that stand at the same indices, if strides can do that.
std::optional<View> corresponding(const View& view, const View& from, const View& to);

/// Of the extents from `begin` up to `end`.
inline int64_t product(const Dims& dims, int begin, int end) {
  int64_t result = 1;
  for (int axis = begin; axis < end; ++axis) result *= dims[axis];
  return result;
}

std::string to_text(const Dims& dims);

}  // namespace tosim
