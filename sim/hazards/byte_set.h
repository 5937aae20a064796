#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "model/isa/access.h"

namespace tosim {

/// A set of the bytes of one memory. Only pages that are partly in it take a bit for each byte.
class ByteSet {
 public:
  void insert(int64_t begin, int64_t end);
  void insert(const Access& access);

  /// A byte of the access that is not in the set.
  std::optional<int64_t> find_missing(const Access& access) const;
  bool has_any(int64_t begin, int64_t end) const { return find(true, begin, end) != end; }

 private:
  static constexpr int64_t kPageBytes = 1 << 15;
  using Bits = std::array<uint64_t, kPageBytes / 64>;
  struct Page {
    std::unique_ptr<Bits> bits;  // Null if the page is empty or full.
    int64_t full_words = 0;
  };

  /// The first byte from `begin` that is, or is not, in the set; or else `end`.
  int64_t find(bool present, int64_t begin, int64_t end) const;

  std::vector<Page> pages_;
};

}  // namespace tosim
