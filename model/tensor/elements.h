#pragma once

#include <cstdint>
#include <vector>

#include "model/tensor/tensor.h"

/// Tensors, element by element.
namespace tosim {

/// The coordinates of the element that is number `index` in row-major order.
inline Shape position_of(const Shape& shape, int64_t index) {
  Shape position(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    position[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return position;
}

/// `declared` with the data that `element(index)` gives, asked for in row-major order.
template <typename Element>
Tensor with_elements(Tensor declared, Element&& element) {
  std::vector<uint8_t> data(declared.byte_count());
  const int64_t count = declared.count();
  const int64_t size = size_bytes(declared.type);
  for (int64_t index = 0; index < count; ++index) {
    store_scalar(declared.type, element(index), &data[index * size]);
  }
  declared.data = Bytes(std::move(data));
  return declared;
}

}  // namespace tosim
