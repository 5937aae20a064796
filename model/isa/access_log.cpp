#include "model/isa/access_log.h"

#include <algorithm>
#include <bit>
#include <span>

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
  entries_.push_back({.range = {.begin = access.address, .end = access.end()},
                      .command = command,
                      .run_bytes = access.run_bytes,
                      .period_bytes = period_of(access),
                      .axes_begin = std::ssize(axes_),
                      .epoch = epoch});
  for (int axis = 0; axis < access.shape.size(); ++axis) {
    axes_.push_back(access.shape[axis]);
    axes_.push_back(access.strides[axis]);
  }
  if (entries_.size() % kFanOut == 0) add_hulls();
}

/// For the groups that the latest entry has filled.
void AccessLog::add_hulls() {
  Range hull = entries_.back().range;
  const auto include = [&](Range member) {
    hull.begin = std::min(hull.begin, member.begin);
    hull.end = std::max(hull.end, member.end);
  };
  for (const Entry& entry : std::span(entries_).last(kFanOut)) include(entry.range);
  for (size_t level = 0;; ++level) {
    if (level == hulls_.size()) hulls_.emplace_back();
    std::vector<Range>& row = hulls_[level];
    row.push_back(hull);
    if (row.size() % kFanOut != 0) return;
    for (const Range member : std::span(row).last(kFanOut)) include(member);
  }
}

/// The size of the largest group of entries that ends at `end` and misses a range; 0 for none.
inline uint64_t AccessLog::count_missing(uint64_t end, Range range) const {
  for (int level = std::countr_zero(end) / kFanOutBits; level > 0; --level) {
    const int group_bits = level * kFanOutBits;
    if (hulls_[level - 1][(end >> group_bits) - 1].misses(range)) return uint64_t{1} << group_bits;
  }
  return entries_[end - 1].range.misses(range) ? 1 : 0;
}

std::optional<AccessLog::Conflict> AccessLog::find_conflict(const Access& access,
                                                            int32_t known_count,
                                                            int64_t most_steps) const {
  const Range range{.begin = access.address, .end = access.end()};
  // Entries before `rest` are still to be searched.
  for (uint64_t rest = entries_.size(); rest > 0 && entries_[rest - 1].epoch > known_count;) {
    if (most_steps <= 0) return Conflict{.command = entries_[rest - 1].command};
    --most_steps;
    if (const uint64_t missing = count_missing(rest, range); missing > 0) {
      rest -= missing;
      continue;
    }
    --rest;
    const Entry& entry = entries_[rest];
    const int64_t distance = entry.range.begin - access.address;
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
  Access access{.space = space, .address = entry.range.begin, .run_bytes = entry.run_bytes};
  const int64_t axes_end =
      index + 1 < std::ssize(entries_) ? entries_[index + 1].axes_begin : std::ssize(axes_);
  for (int64_t place = entry.axes_begin; place < axes_end; place += 2) {
    access.shape.push_back(axes_[place]);
    access.strides.push_back(axes_[place + 1]);
  }
  return access;
}

}  // namespace tosim
