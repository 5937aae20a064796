#include "sim/hazards/byte_set.h"

#include <algorithm>
#include <bit>

#include "model/base/rounding.h"

namespace tosim {
namespace {

constexpr uint64_t kAllBits = ~uint64_t{0};

/// Where the aligned block of `size` that holds `byte` ends, or `end` if that comes first.
int64_t block_end(int64_t byte, int64_t size, int64_t end) {
  return std::min(end, (byte | (size - 1)) + 1);
}

/// The bits of some bytes that share a word.
uint64_t mask_of(int64_t begin, int64_t end) {
  return kAllBits >> (64 - (end - begin)) << (begin & 63);
}

}  // namespace

void ByteSet::insert(int64_t begin, int64_t end) {
  constexpr int64_t kWords = kPageBytes / 64;
  if (end > std::ssize(pages_) * kPageBytes) pages_.resize(ceil_div(end, kPageBytes));
  while (begin < end) {
    Page& page = pages_[begin / kPageBytes];
    const int64_t page_end = block_end(begin, kPageBytes, end);
    if (page_end - begin == kPageBytes) page.full_words = kWords;
    if (page.full_words < kWords && !page.bits) page.bits = std::make_unique<Bits>();
    for (; page.full_words < kWords && begin < page_end; begin = block_end(begin, 64, page_end)) {
      uint64_t& word = (*page.bits)[begin / 64 % kWords];
      if (word == kAllBits) continue;
      word |= mask_of(begin, block_end(begin, 64, page_end));
      if (word == kAllBits) ++page.full_words;
    }
    if (page.full_words == kWords) page.bits.reset();
    begin = page_end;
  }
}

void ByteSet::insert(const Access& access) {
  if (find(false, access.address, access.end()) == access.end()) return;
  Dims run = Dims::filled(access.shape.size(), 0);
  do {
    const int64_t begin = access.address + dot(run, access.strides);
    insert(begin, begin + access.run_bytes);
  } while (advance(run, access.shape));
}

std::optional<int64_t> ByteSet::find_missing(const Access& access) const {
  if (find(false, access.address, access.end()) == access.end()) return std::nullopt;
  Dims run = Dims::filled(access.shape.size(), 0);
  do {
    const int64_t begin = access.address + dot(run, access.strides);
    const int64_t missing = find(false, begin, begin + access.run_bytes);
    if (missing != begin + access.run_bytes) return missing;
  } while (advance(run, access.shape));
  return std::nullopt;
}

int64_t ByteSet::find(bool present, int64_t begin, int64_t end) const {
  while (begin < end) {
    if (begin / kPageBytes >= std::ssize(pages_)) return present ? end : begin;
    const Page& page = pages_[begin / kPageBytes];
    const int64_t page_end = block_end(begin, kPageBytes, end);
    if (!page.bits && (page.full_words != 0) == present) return begin;
    for (; page.bits && begin < page_end; begin = block_end(begin, 64, page_end)) {
      const uint64_t word = (*page.bits)[begin % kPageBytes / 64];
      const uint64_t found =
          (present ? word : ~word) & mask_of(begin, block_end(begin, 64, page_end));
      if (found != 0) return (begin & ~int64_t{63}) + std::countr_zero(found);
    }
    begin = page_end;
  }
  return end;
}

}  // namespace tosim
