#include "compiler/place/sram_map.h"

#include <algorithm>
#include <cmath>

namespace tosim {

std::optional<int64_t> SramMap::find_free(int64_t bytes, int64_t stamp, bool from_top) const {
  int64_t run = 0;
  for (size_t count = 0; count < spans_.size(); ++count) {
    const Span& span = spans_[from_top ? spans_.size() - 1 - count : count];
    run = span.buffer == kFree && span.stamp <= stamp ? run + span.end - span.begin : 0;
    if (run >= bytes) return from_top ? span.begin + run - bytes : span.end - run;
  }
  return std::nullopt;
}

std::optional<int64_t> SramMap::find_oldest(int64_t bytes) const {
  std::optional<int64_t> best;
  int64_t best_stamp = INT64_MAX;
  for (size_t last = spans_.size(); last-- > 0;) {
    int64_t stamp = INT64_MIN;
    for (size_t first = last + 1;
         first-- > 0 && spans_[first].buffer == kFree && spans_[first].stamp < best_stamp;) {
      stamp = std::max(stamp, spans_[first].stamp);
      if (spans_[last].end - spans_[first].begin < bytes) continue;
      best = spans_[last].end - bytes;
      best_stamp = stamp;
      break;
    }
  }
  return best;
}

std::optional<int64_t> SramMap::find_cheapest(int64_t bytes,
                                              const std::function<double(BufferId)>& cost) const {
  std::vector<double> costs;
  for (const Span& span : spans_) costs.push_back(span.buffer == kFree ? 0 : cost(span.buffer));
  std::optional<int64_t> best;
  double best_cost = INFINITY;
  for (size_t first = 0; first < spans_.size(); ++first) {
    double total = 0;
    for (size_t last = first; last < spans_.size() && (total += costs[last]) < best_cost; ++last) {
      if (spans_[last].end - spans_[first].begin < bytes) continue;
      best = spans_[first].begin;
      best_cost = total;
      break;
    }
  }
  return best;
}

size_t SramMap::index_at(int64_t address) const {
  return std::partition_point(spans_.begin(), spans_.end(),
                              [&](const Span& span) { return span.end <= address; }) -
         spans_.begin();
}

std::vector<BufferId> SramMap::buffers_in(int64_t address, int64_t bytes) const {
  std::vector<BufferId> buffers;
  for (size_t index = index_at(address);
       index < spans_.size() && spans_[index].begin < address + bytes; ++index) {
    if (spans_[index].buffer != kFree) buffers.push_back(spans_[index].buffer);
  }
  return buffers;
}

size_t SramMap::split_at(int64_t address) {
  const size_t index = index_at(address);
  if (index == spans_.size() || spans_[index].begin == address) return index;
  spans_.insert(spans_.begin() + static_cast<int64_t>(index), Span(spans_[index]));
  spans_[index].end = spans_[index + 1].begin = address;
  return index + 1;
}

void SramMap::take(int64_t address, int64_t bytes, BufferId buffer) {
  const auto first = static_cast<int64_t>(split_at(address));
  const auto end = static_cast<int64_t>(split_at(address + bytes));
  spans_[first] = {address, address + bytes, buffer, 0};
  spans_.erase(spans_.begin() + first + 1, spans_.begin() + end);
}

void SramMap::release(int64_t address, int64_t stamp) {
  constexpr size_t kMostSpans = 96;
  Span& freed = spans_[index_at(address)];
  freed.buffer = kFree;
  freed.stamp = stamp;
  if (spans_.size() <= kMostSpans) return;
  // Free neighbours of a like age merge, which keeps the searches short.
  size_t kept = 0;
  for (size_t index = 1; index < spans_.size(); ++index) {
    Span& before = spans_[kept];
    const Span& span = spans_[index];
    const int64_t newer = std::max(before.stamp, span.stamp);
    if (before.buffer == kFree && span.buffer == kFree &&
        4 * (newer - std::min(before.stamp, span.stamp)) <= stamp - newer) {
      before = {before.begin, span.end, kFree, newer};
    } else {
      spans_[++kept] = span;
    }
  }
  spans_.resize(kept + 1);
}

}  // namespace tosim
