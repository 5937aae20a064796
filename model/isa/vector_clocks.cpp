#include "model/isa/vector_clocks.h"

#include <algorithm>

namespace tosim {

VectorClocks::VectorClocks(int32_t queues)
    : parts_per_clock_((queues + kPartSize - 1) / kPartSize),
      clocks_(parts_per_clock_),
      current_(queues),
      signalled_(queues) {}

void VectorClocks::wait(int32_t queue, int32_t producer, int32_t count) {
  if (count <= known_count(queue, producer)) return;
  const int64_t own_clock = current_[queue];
  const int64_t other_clock = signalled_[producer][count - 1];
  current_[queue] = std::ssize(clocks_);
  for (int32_t part = 0; part < parts_per_clock_; ++part) {
    const int32_t own = clocks_[own_clock + part];
    const int32_t other = clocks_[other_clock + part];
    const bool has_producer = part == producer / kPartSize;
    if (own == other && !has_producer) {
      clocks_.push_back(own);
      continue;
    }
    Part merged;
    for (int32_t place = 0; place < kPartSize; ++place) {
      merged[place] = std::max(parts_[own][place], parts_[other][place]);
    }
    if (has_producer) merged[producer % kPartSize] = count;
    if (merged == parts_[other]) {
      clocks_.push_back(other);
    } else if (merged == parts_[own]) {
      clocks_.push_back(own);
    } else {
      clocks_.push_back(static_cast<int32_t>(parts_.size()));
      parts_.push_back(merged);
    }
  }
}

}  // namespace tosim
