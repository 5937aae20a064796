#include "model/isa/access_log.h"

#include <algorithm>
#include <bit>

namespace tosim {
namespace {

int64_t period_of(const Access& access) {
  if (access.strides.empty()) return 0;
  const int64_t period = access.strides.back();
  for (int axis = 0; axis + 1 < access.strides.size(); ++axis) {
    if (access.strides[axis] % period != 0) return 0;
  }
  return period;
}

/// Whether the runs of an access and those of another, which start `distance` bytes later, lie in
/// different parts of their common period. So do two ranges of the channels of one image.
bool interleave(int64_t run_bytes, int64_t other_run_bytes, int64_t distance, int64_t period) {
  int64_t phase = distance % period;
  if (phase < 0) phase += period;
  return phase >= run_bytes && phase + other_run_bytes <= period;
}

}  // namespace

void AccessLog::append(const Access& access, int64_t command, int32_t epoch) {
  last_epoch_ = epoch;
  entries_.push_back({.command = command,
                      .run_bytes = access.run_bytes,
                      .period_bytes = period_of(access),
                      .axes_begin = std::ssize(axes_),
                      .epoch = epoch});
  for (int axis = 0; axis < access.shape.size(); ++axis) {
    axes_.insert(axes_.end(), {access.shape[axis], access.strides[axis]});
  }
  constexpr int64_t kFanOut = 1 << kFanOutBits;
  Range range{.begin = access.address, .end = access.end()};
  for (size_t level = 0;; ++level) {
    if (level == ranges_.size()) ranges_.emplace_back();
    std::vector<Range>& row = ranges_[level];
    row.push_back(range);
    if (row.size() % kFanOut != 0) return;
    std::for_each(row.end() - kFanOut, row.end(), [&](Range member) {
      range.begin = std::min(range.begin, member.begin);
      range.end = std::max(range.end, member.end);
    });
  }
}

std::optional<AccessLog::Conflict> AccessLog::search(const Access& access, int32_t known_count,
                                                     int64_t most_steps) const {
  const int64_t end = access.end();
  // Entries before `rest` are still to be searched. Each step skips the largest group that ends
  // there and misses the access.
  for (uint64_t rest = entries_.size(); rest > 0 && entries_[rest - 1].epoch > known_count;) {
    if (most_steps <= 0) return Conflict{.command = entries_[rest - 1].command};
    --most_steps;
    int level = std::countr_zero(rest) / kFanOutBits;
    for (; level >= 0; --level) {
      const Range range = ranges_[level][(rest >> (level * kFanOutBits)) - 1];
      if (range.end <= access.address || range.begin >= end) break;
    }
    if (level >= 0) {
      rest -= uint64_t{1} << (level * kFanOutBits);
      continue;
    }
    --rest;
    const Entry& entry = entries_[rest];
    const int64_t distance = ranges_[0][rest].begin - access.address;
    if (entry.period_bytes > 0 && entry.period_bytes == period_of(access) &&
        interleave(access.run_bytes, entry.run_bytes, distance, entry.period_bytes))
      continue;
    const Access earlier = access_at(static_cast<int64_t>(rest), access.space);
    if (overlap(access, earlier))
      return Conflict{.command = entries_[rest].command, .access = earlier};
  }
  return std::nullopt;
}

Access AccessLog::access_at(int64_t index, Space space) const {
  const Entry& entry = entries_[index];
  Access access{.space = space, .address = ranges_[0][index].begin, .run_bytes = entry.run_bytes};
  const int64_t axes_end =
      index + 1 < std::ssize(entries_) ? entries_[index + 1].axes_begin : std::ssize(axes_);
  for (int64_t place = entry.axes_begin; place < axes_end; place += 2) {
    access.shape.push_back(axes_[place]);
    access.strides.push_back(axes_[place + 1]);
  }
  return access;
}

}  // namespace tosim
