#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/isa/access.h"

namespace tosim {

/// The reads, or the writes, that one queue has made to one memory, in order.
///
/// An access's epoch is the number of the queue's next signal, so another queue is ordered after it
/// once it knows of that many. The accesses that are not yet ordered are thus the log's tail, and a
/// tree of address ranges keeps the search short where that tail is long.
class AccessLog {
 public:
  struct Conflict {
    int64_t command;
    Access access;
  };

  void append(const Access& access, int64_t command, int32_t epoch);

  /// The latest access of an epoch after `known_count` that shares a byte with `access`.
  /// After `most_steps` of search it gives the one that it has come to, whether that does or not.
  std::optional<Conflict> find_conflict(const Access& access, int32_t known_count,
                                        int64_t most_steps = INT64_MAX) const;

 private:
  static constexpr int kFanOutBits = 3;
  static constexpr int kFanOut = 1 << kFanOutBits;
  struct Range {
    int64_t begin;
    int64_t end;

    bool misses(Range other) const {
      return std::max(begin, other.begin) >= std::min(end, other.end);
    }
  };
  struct Entry {
    Range range;
    int64_t command;
    int64_t run_bytes;
    int64_t period_bytes;  // Its smallest stride, if the others are multiples of that; else 0.
    int64_t axes_begin;    // Its extents and strides lie in axes_, up to those of the next entry.
    int32_t epoch;
  };

  void add_hulls();
  uint64_t count_missing(uint64_t end, Range range) const;
  Access access_at(int64_t index, Space space) const;

  std::vector<Entry> entries_;
  std::vector<int64_t> axes_;
  /// The first level has the hull of each full group of entries, and each other that of each full
  /// group of the level before.
  std::vector<std::vector<Range>> hulls_;
};

}  // namespace tosim
