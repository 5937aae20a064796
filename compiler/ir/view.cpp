#include "compiler/ir/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tosim {

View dense_view(StorageId storage, const Dims& shape) {
  return {.storage = storage, .offset = 0, .shape = shape, .strides = dense_strides(shape)};
}

View pick_axes(const View& view, const Dims& axes) {
  View picked{.storage = view.storage, .offset = view.offset};
  for (const int64_t axis : axes) {
    picked.shape.push_back(axis == kNewAxis ? 1 : view.shape[static_cast<int>(axis)]);
    picked.strides.push_back(axis == kNewAxis ? 0 : view.strides[static_cast<int>(axis)]);
  }
  return picked;
}

void merge_axes(Dims& shape, std::span<Dims* const> strides) {
  int kept = 0;  // The merged axes are gathered at the front.
  for (int axis = 0; axis < shape.size(); ++axis) {
    const int64_t extent = shape[axis];
    if (extent == 1) continue;
    const auto continues_previous = [&](const Dims* list) {
      return (*list)[kept - 1] == extent * (*list)[axis];
    };
    if (kept > 0 && std::all_of(strides.begin(), strides.end(), continues_previous)) {
      shape[kept - 1] *= extent;
    } else {
      shape[kept] = extent;
      ++kept;
    }
    for (Dims* list : strides) (*list)[kept - 1] = (*list)[axis];
  }
  while (shape.size() > kept) {
    shape.pop_back();
    for (Dims* list : strides) list->pop_back();
  }
}

std::optional<View> reshaped(const View& view, const Dims& shape) {
  // Each new axis has to divide what is left of one evenly strided run of the old ones.
  View runs = view;
  merge_axes(runs.shape, std::array{&runs.strides});
  View result{.storage = view.storage,
              .offset = view.offset,
              .shape = shape,
              .strides = Dims::filled(shape.size(), 0)};
  int run = 0;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    if (runs.shape[run] % shape[axis] != 0) return std::nullopt;
    runs.shape[run] /= shape[axis];
    result.strides[axis] = runs.strides[run] * runs.shape[run];
    if (runs.shape[run] == 1) ++run;
  }
  return result;
}

Dims storage_order(const View& view) {
  const auto sort_key = [&](int64_t place) {
    const int axis = static_cast<int>(place);
    return view.moves_along(axis) ? std::abs(view.strides[axis]) : INT64_MAX;
  };
  // An insertion sort is stable, and allocates nothing.
  Dims order;
  for (int axis = 0; axis < view.rank(); ++axis) {
    order.push_back(axis);
    for (int place = axis; place > 0 && sort_key(order[place - 1]) < sort_key(axis); --place)
      std::swap(order[place - 1], order[place]);
  }
  return order;
}

View sorted(const View& view) {
  View result{.storage = view.storage, .offset = view.offset};
  for (const int64_t place : storage_order(view)) {
    const int axis = static_cast<int>(place);
    if (!view.moves_along(axis)) continue;
    if (view.strides[axis] < 0) result.offset += (view.shape[axis] - 1) * view.strides[axis];
    result.shape.push_back(view.shape[axis]);
    result.strides.push_back(std::abs(view.strides[axis]));
  }
  return result;
}

View sorted_and_merged(const View& view) {
  View result = sorted(view);
  merge_axes(result.shape, std::array{&result.strides});
  return result;
}

Frame::Frame(const View& elements, int64_t base, const Dims& steps)
    : elements(sorted(elements)), base(base) {
  // The steps are reordered and turned round just as sorted() does with the strides.
  for (const int64_t place : storage_order(elements)) {
    const int axis = static_cast<int>(place);
    if (!elements.moves_along(axis)) continue;
    const bool is_reversed = elements.strides[axis] < 0;
    if (is_reversed) this->base += (elements.shape[axis] - 1) * steps[axis];
    this->steps.push_back(is_reversed ? -steps[axis] : steps[axis]);
  }
  merge_axes(this->elements.shape, std::array{&this->elements.strides, &this->steps});
}

Frame::Frame(const View& elements, int64_t base, int64_t element_size)
    : elements(sorted_and_merged(elements)),
      base(base),
      steps(dense_strides(this->elements.shape, element_size)) {}

std::optional<int64_t> Frame::travel_by(int64_t distance, int64_t times, Dims& travel) const {
  if (distance < 0) return std::nullopt;
  int64_t other_distance = 0;
  for (int axis = 0; axis < elements.rank(); ++axis) {
    const int64_t stride = elements.strides[axis];
    if (distance < stride) continue;
    const int64_t index = stride == 1 ? distance : distance / stride;
    if (index >= elements.shape[axis]) return std::nullopt;
    distance -= index * stride;
    travel[axis] += times * index;
    other_distance += index * steps[axis];
  }
  if (distance != 0) return std::nullopt;
  return other_distance;
}

std::optional<Dims> Frame::index_of(int64_t distance) const {
  std::optional<Dims> index = Dims::filled(elements.rank(), 0);
  if (!travel_by(distance, 1, *index)) index.reset();
  return index;
}

std::optional<View> Frame::locate(const View& view) const {
  // A step along an axis of the view is a step in the frame's index. The view is regular in the
  // other place if all its steps together, from its lowest element, overflow no axis of the frame.
  std::optional<View> result = view;
  result->offset = base;
  int64_t lowest_offset = view.offset;
  Dims travel = Dims::filled(steps.size(), 0);
  for (int axis = 0; axis < view.rank(); ++axis) {
    const int64_t moves = view.shape[axis] - 1;
    result->strides[axis] = 0;
    if (moves <= 0 || view.strides[axis] == 0) continue;
    const std::optional<int64_t> step = travel_by(std::abs(view.strides[axis]), moves, travel);
    if (!step) return std::nullopt;
    result->strides[axis] = view.strides[axis] < 0 ? -*step : *step;
    if (view.strides[axis] < 0) {
      lowest_offset += moves * view.strides[axis];
      result->offset += moves * *step;
    }
  }
  const std::optional<int64_t> first = travel_by(lowest_offset - elements.offset, 1, travel);
  if (!first) return std::nullopt;
  for (int along = 0; along < travel.size(); ++along) {
    if (travel[along] >= elements.shape[along]) return std::nullopt;
  }
  result->offset += *first;
  return result;
}

std::optional<View> corresponding(const View& view, const View& from, const View& to) {
  std::optional<View> result = Frame(from, to.offset, to.strides).locate(view);
  if (result) result->storage = to.storage;
  return result;
}

std::string to_text(const Dims& dims) { return fmt::format("[{}]", fmt::join(dims, ", ")); }

}  // namespace tosim
