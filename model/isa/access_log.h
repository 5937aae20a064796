#pragma once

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

  bool has_epoch_after(int32_t known_count) const { return last_epoch_ > known_count; }

  /// The latest access of an epoch after `known_count` that shares a byte with `access`.
  /// After `most_steps` of search it gives the one that it has come to, whether that does or not.
  std::optional<Conflict> find_conflict(const Access& access, int32_t known_count,
                                        int64_t most_steps = INT64_MAX) const {
    if (!has_epoch_after(known_count)) return std::nullopt;  // The usual case.
    return search(access, known_count, most_steps);
  }

 private:
  static constexpr int kFanOutBits = 3;
  struct Range {
    int64_t begin;
    int64_t end;
  };
  struct Entry {
    int64_t command;
    int64_t run_bytes;
    int64_t period_bytes;  // Its smallest stride, if the others are multiples of that; else 0.
    int64_t axes_begin;    // Its extents and strides lie in axes_, up to those of the next entry.
    int32_t epoch;
  };

  std::optional<Conflict> search(const Access& access, int32_t known_count,
                                 int64_t most_steps) const;
  Access access_at(int64_t index, Space space) const;

  int32_t last_epoch_ = INT32_MIN;
  std::vector<Entry> entries_;
  std::vector<int64_t> axes_;
  /// Level 0 has the range of each entry, and each level above the hull of each full group below.
  std::vector<std::vector<Range>> ranges_;
};

}  // namespace tosim
