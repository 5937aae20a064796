#include "compiler/ir/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tosim {

View dense_view(StorageId storage, const Dims& shape) {
  return {storage, 0, shape, dense_strides(shape)};
}

View pick_axes(const View& view, const Dims& axes) {
  View picked{view.storage, view.offset};
  for (const int64_t axis : axes) {
    picked.shape.push_back(axis < 0 ? 1 : view.shape[static_cast<int>(axis)]);
    picked.strides.push_back(axis < 0 ? 0 : view.strides[static_cast<int>(axis)]);
  }
  return picked;
}

void merge_axes(Dims& shape, std::span<Dims* const> strides) {
  int kept = 0;
  for (int axis = 0; axis < shape.size(); ++axis) {
    const int64_t extent = shape[axis];
    if (extent == 1) continue;
    const auto is_even = [&](const Dims* list) {
      return (*list)[kept - 1] == extent * (*list)[axis];
    };
    if (kept > 0 && std::all_of(strides.begin(), strides.end(), is_even)) {
      shape[kept - 1] *= extent;
    } else {
      shape[kept++] = extent;
    }
    for (Dims* list : strides) (*list)[kept - 1] = (*list)[axis];
  }
  while (shape.size() > kept) {
    shape.pop_back();
    for (Dims* list : strides) list->pop_back();
  }
}

std::optional<View> reshaped(const View& view, const Dims& shape) {
  View runs = view;
  merge_axes(runs.shape, std::array{&runs.strides});
  View result{view.storage, view.offset, shape, Dims::filled(shape.size(), 0)};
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
  const auto size = [&](int64_t axis) {
    const int64_t stride = view.strides[static_cast<int>(axis)];
    return view.shape[static_cast<int>(axis)] == 1 || stride == 0 ? INT64_MAX : std::abs(stride);
  };
  Dims order;
  for (int axis = 0; axis < view.rank(); ++axis) {
    order.push_back(axis);
    for (int place = axis; place > 0 && size(order[place - 1]) < size(axis); --place)
      std::swap(order[place - 1], order[place]);
  }
  return order;
}

View sorted(const View& view) {
  View result{view.storage, view.offset};
  for (const int64_t axis : storage_order(view)) {
    const int64_t extent = view.shape[static_cast<int>(axis)];
    const int64_t stride = view.strides[static_cast<int>(axis)];
    if (extent == 1 || stride == 0) continue;
    result.offset += std::min<int64_t>(0, (extent - 1) * stride);
    result.shape.push_back(extent);
    result.strides.push_back(std::abs(stride));
  }
  return result;
}

Frame::Frame(const View& elements, int64_t base, const Dims& steps)
    : elements(sorted(elements)), base(base) {
  for (const int64_t place : storage_order(elements)) {
    const int axis = static_cast<int>(place);
    if (elements.shape[axis] == 1 || elements.strides[axis] == 0) continue;
    if (elements.strides[axis] < 0) this->base += (elements.shape[axis] - 1) * steps[axis];
    this->steps.push_back(elements.strides[axis] < 0 ? -steps[axis] : steps[axis]);
  }
  merge_axes(this->elements.shape, std::array{&this->elements.strides, &this->steps});
}

Frame::Frame(const View& elements, int64_t base, int64_t element_size)
    : elements(sorted(elements)), base(base) {
  merge_axes(this->elements.shape, std::array{&this->elements.strides});
  steps = dense_strides(this->elements.shape, element_size);
}

std::optional<Dims> Frame::index_of(int64_t distance) const {
  if (distance < 0) return std::nullopt;
  Dims index = elements.shape;
  for (int axis = 0; axis < index.size(); ++axis) {
    const int64_t stride = elements.strides[axis];
    index[axis] = stride == 1 ? distance : distance / stride;
    if (index[axis] >= elements.shape[axis]) return std::nullopt;
    distance -= index[axis] * stride;
  }
  return distance == 0 ? std::optional(index) : std::nullopt;
}

std::optional<View> Frame::locate(const View& view) const {
  View result = view;
  int64_t lowest = view.offset;
  result.offset = base;
  Dims reach = Dims::filled(steps.size(), 0);
  for (int axis = 0; axis < view.rank(); ++axis) {
    const int64_t moves = view.shape[axis] - 1;
    result.strides[axis] = 0;
    if (moves <= 0 || view.strides[axis] == 0) continue;
    const std::optional<Dims> step = index_of(std::abs(view.strides[axis]));
    if (!step) return std::nullopt;
    for (int along = 0; along < reach.size(); ++along) reach[along] += moves * (*step)[along];
    result.strides[axis] = dot(*step, steps);
    if (view.strides[axis] > 0) continue;
    lowest += moves * view.strides[axis];
    result.offset += moves * result.strides[axis];
    result.strides[axis] *= -1;
  }
  const std::optional<Dims> first = index_of(lowest - elements.offset);
  if (!first) return std::nullopt;
  for (int along = 0; along < reach.size(); ++along) {
    if ((*first)[along] + reach[along] >= elements.shape[along]) return std::nullopt;
  }
  result.offset += dot(*first, steps);
  return result;
}

std::string to_text(const Dims& dims) { return fmt::format("[{}]", fmt::join(dims, ", ")); }

}  // namespace tosim
