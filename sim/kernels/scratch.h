#pragma once

#include <hwy/aligned_allocator.h>

#include <cstdint>

namespace tosim {

/// Aligned working memory that is kept from one command to the next, and never initialised.
template <typename Element>
class Scratch {
 public:
  Element* get(int64_t count) {
    constexpr int64_t kSlack = 64;  // Lets whole vectors run over the end.
    if (count + kSlack > capacity_)
      data_ = hwy::AllocateAligned<Element>(capacity_ = 2 * count + kSlack);
    if (!data_) throw std::bad_alloc();
    return data_.get();
  }

 private:
  hwy::AlignedFreeUniquePtr<Element[]> data_;
  int64_t capacity_ = 0;
};

}  // namespace tosim
