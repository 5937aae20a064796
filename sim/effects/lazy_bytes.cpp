#include "sim/effects/lazy_bytes.h"

#include <sys/mman.h>

#include "model/base/error.h"

namespace tosim {

uint8_t* LazyBytes::map() {
  // The host gives out addresses downwards, so those far below its latest are free.
  constexpr int kMostAttempts = 4096;
  const std::optional<std::vector<ByteStretch>> used = survey_ ? survey_() : std::nullopt;
  if (used && !used->empty()) {
    uint8_t* start = map_pages(nullptr, 1);
    munmap(start, 1);
    for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
      start -= used->back().end;
      if (try_to_map_at(start, *used)) return data_ = start;
    }
  }
  data_ = map_pages(nullptr, size_ + kSlackBytes);
  mapped_ = {{.begin = 0, .end = size_ + kSlackBytes}};
  return data_;
}

/// They come at the wanted address if that is free.
uint8_t* LazyBytes::map_pages(uint8_t* wanted, int64_t bytes) const {
  void* const start = mmap(wanted, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    fail(Failure::bad_input,
         "this host has no room for {} bytes of simulated memory; a timing-only run needs none",
         size_);
  }
  return static_cast<uint8_t*>(start);
}

bool LazyBytes::try_to_map_at(uint8_t* start, const std::vector<ByteStretch>& stretches) {
  for (const ByteStretch& stretch : stretches) {
    const int64_t bytes = stretch.end - stretch.begin;
    uint8_t* const given = map_pages(start + stretch.begin, bytes);
    if (given != start + stretch.begin) {
      munmap(given, bytes);
      unmap(start);
      return false;
    }
    mapped_.push_back(stretch);
  }
  return true;
}

void LazyBytes::unmap(uint8_t* start) {
  if (start == nullptr) return;
  for (const ByteStretch& stretch : mapped_)
    munmap(start + stretch.begin, stretch.end - stretch.begin);
  mapped_.clear();
}

}  // namespace tosim
