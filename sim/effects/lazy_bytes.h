// The host's storage for a simulated memory. The bytes start as zero and take host memory only
// where they are touched, so a large SRAM or DRAM costs no more than a program uses of it. If it is
// known where that will be, the rest takes none of the host's addresses either.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace tosim {

struct ByteStretch {
  int64_t begin = 0;
  int64_t end = 0;
};

class LazyBytes {
 public:
  /// So many bytes past the end are mapped too, so that even an empty memory has an address.
  static constexpr int64_t kSlackBytes = 256;

  /// Gives the only stretches that will be touched, or none if any may be. They must rise, and
  /// start and end on the host's pages.
  using Survey = std::function<std::optional<std::vector<ByteStretch>>()>;

  /// The survey is made when the bytes are first asked for.
  explicit LazyBytes(int64_t size, Survey survey = {}) : size_(size), survey_(std::move(survey)) {}
  LazyBytes(LazyBytes&& other) noexcept
      : size_(other.size_),
        survey_(std::move(other.survey_)),
        mapped_(std::move(other.mapped_)),
        data_(std::exchange(other.data_, nullptr)) {}
  LazyBytes& operator=(LazyBytes&&) = delete;
  ~LazyBytes() { unmap(data_); }

  int64_t size() const { return size_; }
  /// Fails with Failure::bad_input if the host has no room for them.
  uint8_t* data() { return data_ != nullptr ? data_ : map(); }

 private:
  uint8_t* map();
  uint8_t* map_pages(uint8_t* wanted, int64_t bytes) const;
  bool try_to_map_at(uint8_t* start, const std::vector<ByteStretch>& stretches);
  void unmap(uint8_t* start);

  int64_t size_;
  Survey survey_;
  std::vector<ByteStretch> mapped_;
  uint8_t* data_ = nullptr;
};

}  // namespace tosim
