#include "frontends/workloads/seeded_weights.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace tosim::workloads {
namespace {

constexpr uint64_t kStreamStep = 0x9e3779b97f4a7c15;
constexpr int64_t kWordBytes = sizeof(uint64_t);
/// So many integers are drawn at a time, which stay in the first-level cache.
constexpr int64_t kChunk = 4096;

/// Turns each byte that is -128 into 0, since TFLite's weights are symmetric.
uint64_t without_lowest_int8(uint64_t bytes) {
  constexpr uint64_t kLowBits = 0x7f7f7f7f7f7f7f7f;
  const uint64_t has_low_bits = (bytes & kLowBits) + kLowBits;
  return bytes & (has_low_bits | kLowBits);
}

class WeightMaker {
 public:
  WeightMaker(std::shared_ptr<const RandomStream> stream, int64_t count, const WeightRecipe& recipe)
      : stream_(std::move(stream)),
        count_(count),
        size_(size_bytes(recipe.type)),
        is_pruned_(recipe.is_pruned) {
    if (!recipe.value_of) return;
    table_.resize((UINT8_MAX + 1) * size_);
    for (int byte = 0; byte <= UINT8_MAX; ++byte)
      store_scalar(recipe.type, recipe.value_of(static_cast<int8_t>(byte)), &table_[byte * size_]);
  }

  void operator()(int64_t first, std::span<uint8_t> weights) const {
    std::array<uint8_t, kChunk> integers;  // NOLINT(*-member-init): draw() fills what is read.
    while (!weights.empty()) {
      const int64_t skipped = first % kWordBytes;
      const int64_t count = std::min(std::ssize(weights) / size_, kChunk - skipped);
      draw(first - skipped,
           std::span(integers).first((skipped + count + kWordBytes - 1) / kWordBytes * kWordBytes));
      convert(std::span(integers).subspan(skipped, count), weights.data());
      first += count;
      weights = weights.subspan(count * size_);
    }
  }

 private:
  /// Whole words.
  void draw(int64_t first, std::span<uint8_t> integers) const {
    for (int64_t done = 0; done < std::ssize(integers); done += kWordBytes) {
      const uint64_t word = without_lowest_int8(stream_->at((first + done) / kWordBytes));
      std::memcpy(&integers[done], &word, kWordBytes);
    }
    for (int64_t done = 0; is_pruned_ && done < std::ssize(integers); done += kPrunedGroup) {
      const uint64_t bits =
          stream_->at(numbers_for_weights(count_, false) + (first + done) / kPrunedGroup);
      const uint64_t one = bits % kPrunedGroup;
      const uint64_t distance = 1 + bits / kPrunedGroup % (kPrunedGroup - 1);
      integers[done + one] = 0;
      integers[done + (one + distance) % kPrunedGroup] = 0;
    }
  }

  void convert(std::span<const uint8_t> integers, uint8_t* weights) const {
    if (table_.empty()) {
      std::ranges::copy(integers, weights);
      return;
    }
    for (const uint8_t integer : integers) {
      for (int64_t byte = 0; byte < size_; ++byte) *weights++ = table_[integer * size_ + byte];
    }
  }

  std::shared_ptr<const RandomStream> stream_;
  int64_t count_;
  int64_t size_;
  bool is_pruned_;
  std::vector<uint8_t> table_;
};

}  // namespace

uint64_t RandomStream::at(int64_t index) const {
  uint64_t bits = state + static_cast<uint64_t>(index + 1) * kStreamStep;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

void RandomStream::skip(int64_t count) { state += static_cast<uint64_t>(count) * kStreamStep; }

Bytes seeded_weights(std::shared_ptr<const RandomStream> stream, int64_t count,
                     const WeightRecipe& recipe) {
  return deferred_records(count, size_bytes(recipe.type),
                          WeightMaker(std::move(stream), count, recipe));
}

int64_t numbers_for_weights(int64_t count, bool is_pruned) {
  return count / kWordBytes + 1 + (is_pruned ? count / kPrunedGroup : 0);
}

}  // namespace tosim::workloads
