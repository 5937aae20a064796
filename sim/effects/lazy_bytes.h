#pragma once

#include <cstdint>

namespace tosim {

/// Zeroed bytes that take host memory only where they are touched.
class LazyBytes {
 public:
  /// Fails with Failure::bad_input if the host has no room for `size` addresses.
  explicit LazyBytes(int64_t size) : size_(size) {}
  LazyBytes(LazyBytes&& other) noexcept : size_(other.size_), data_(other.data_) {
    other.data_ = nullptr;
  }
  LazyBytes& operator=(LazyBytes&&) = delete;
  ~LazyBytes();

  int64_t size() const { return size_; }
  uint8_t* data() { return data_ != nullptr ? data_ : map(); }

 private:
  uint8_t* map();

  int64_t size_;
  uint8_t* data_ = nullptr;
};

}  // namespace tosim
