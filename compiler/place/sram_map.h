#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace tosim {

using BufferId = int32_t;

/// Which bytes of one tile's SRAM are taken, and since when the others have been free. Whatever
/// takes bytes must wait for their last user, so the longer they have been free the better.
class SramMap {
 public:
  explicit SramMap(int64_t size_bytes) : spans_{{0, size_bytes, kFree, INT32_MIN}} {}

  /// The lowest, or highest, free stretch that has been free since `stamp`.
  std::optional<int64_t> find_free(int64_t bytes, int64_t stamp, bool from_top) const;
  /// The free stretch that has been so for longest.
  std::optional<int64_t> find_oldest(int64_t bytes) const;
  /// The stretch whose buffers cost least to evict. An infinite cost rules a buffer out.
  std::optional<int64_t> find_cheapest(int64_t bytes,
                                       const std::function<double(BufferId)>& cost) const;
  std::vector<BufferId> buffers_in(int64_t address, int64_t bytes) const;

  void take(int64_t address, int64_t bytes, BufferId buffer);
  void release(int64_t address, int64_t stamp);

 private:
  static constexpr BufferId kFree = -1;

  struct Span {
    int64_t begin;
    int64_t end;
    BufferId buffer;
    int64_t stamp;
  };

  size_t index_at(int64_t address) const;
  size_t split_at(int64_t address);

  std::vector<Span> spans_;
};

}  // namespace tosim
