#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/base/bytes.h"
#include "model/numeric/scalar.h"

namespace tosim {

using Shape = std::vector<int64_t>;

int64_t element_count(const Shape& shape);

/// "[1, 56, 56, 64]"
std::string to_text(const Shape& shape);

/// The scales of a block-scaled tensor have its name, or that of its file, with this after it.
inline constexpr std::string_view kScalesSuffix = "_scale";

/// A named row-major array. `data` is empty while the values are unknown.
struct Tensor {
  std::string name;
  Type type = Type::int8;
  Shape shape;
  Bytes data;

  int64_t count() const { return element_count(shape); }
  int64_t byte_count() const { return count() * size_bytes(type); }
  Scalar at(int64_t index) const {
    return load_scalar(type, data.data() + index * size_bytes(type));
  }
};

}  // namespace tosim
