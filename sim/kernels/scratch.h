#pragma once

#include <cstdint>
#include <memory>

namespace tosim {

/// Aligned working memory that is kept from one command to the next, and never initialised.
template <typename Element>
class Scratch {
 public:
  Element* get(int64_t count) {
    // The line to spare lets whole vectors run over the end.
    const int64_t lines = count * int64_t{sizeof(Element)} / int64_t{sizeof(Line)} + 2;
    if (lines > capacity_) {
      data_ = std::make_unique_for_overwrite<Line[]>(2 * lines);
      capacity_ = 2 * lines;
    }
    return reinterpret_cast<Element*>(data_.get());
  }

 private:
  struct alignas(64) Line {
    unsigned char bytes[64];
  };

  std::unique_ptr<Line[]> data_;
  int64_t capacity_ = 0;
};

}  // namespace tosim
