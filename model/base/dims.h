#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "model/base/error.h"

namespace tosim {

/// Extents, coordinates or strides, outermost axis first, held without allocation.
class Dims {
 public:
  using value_type = int64_t;
  static constexpr int kCapacity = 10;

  Dims() = default;
  Dims(std::initializer_list<int64_t> values) : Dims(std::span(values.begin(), values.size())) {}
  explicit Dims(std::span<const int64_t> values) {
    for (const int64_t value : values) push_back(value);
  }
  static Dims filled(int count, int64_t value) {
    Dims dims;
    for (int axis = 0; axis < count; ++axis) dims.push_back(value);
    return dims;
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int64_t& operator[](int axis) { return values_[axis]; }
  int64_t operator[](int axis) const { return values_[axis]; }
  int64_t& back() { return values_[size_ - 1]; }
  int64_t back() const { return values_[size_ - 1]; }
  int64_t* begin() { return values_.data(); }
  int64_t* end() { return values_.data() + size_; }
  const int64_t* begin() const { return values_.data(); }
  const int64_t* end() const { return values_.data() + size_; }

  void push_back(int64_t value) {
    ensure(size_ < kCapacity, "an axis list has room");
    values_[size_++] = value;
  }
  void pop_back() { --size_; }

  int64_t product() const {
    int64_t result = 1;
    for (const int64_t value : *this) result *= value;
    return result;
  }
  bool operator==(const Dims& other) const {
    return std::equal(begin(), end(), other.begin(), other.end());
  }

 private:
  std::array<int64_t, kCapacity> values_{};
  int size_ = 0;
};

/// The strides of a row-major array whose elements are `unit` apart.
inline Dims dense_strides(const Dims& shape, int64_t unit = 1) {
  Dims strides = shape;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    strides[axis] = unit;
    unit *= shape[axis];
  }
  return strides;
}

inline int64_t dot(const Dims& index, const Dims& strides) {
  int64_t sum = 0;
  for (int axis = 0; axis < index.size(); ++axis) sum += index[axis] * strides[axis];
  return sum;
}

/// Steps `index` through `shape` in row-major order; false, with `index` all zero, after the last.
inline bool advance(Dims& index, const Dims& shape) {
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    if (++index[axis] < shape[axis]) return true;
    index[axis] = 0;
  }
  return false;
}

}  // namespace tosim
