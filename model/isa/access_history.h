// The reads, or the writes, that all queues have made to one memory, in a log for each queue.
//
// Nearly all logs have nothing to say about a new access. So the memory is cut into zones, and a
// table of each log's latest epoch in each zone picks the few that are worth a search.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/isa/access_log.h"

namespace tosim {

class AccessHistory {
 public:
  /// Accesses may lie beyond `memory_bytes`, which bears only on the speed.
  explicit AccessHistory(int64_t memory_bytes);

  void append(int32_t queue, const Access& access, int64_t command, int32_t epoch);
  void clear();

  /// Calls `visit(queue, log)`, in the order of the queues' first accesses, at least for each log
  /// that has an access of an epoch after `known_count(queue)` that shares a byte with `access`.
  void for_each_suspect(const Access& access, const auto& known_count, const auto& visit) {
    if (queues_.empty()) return;
    const std::span<const int32_t> epochs = latest_epochs_near(access);
    for (size_t log = 0; log < queues_.size(); ++log) {
      if (epochs[log] > known_count(queues_[log])) visit(queues_[log], logs_[log]);
    }
  }

 private:
  struct Zones {
    int64_t first = 0;
    int64_t count = 0;
  };

  Zones zones_of(const Access& access) const;
  /// The latest epoch of each log in a zone.
  int32_t* row_of(int64_t zone);
  /// For each log, in any zone of the access.
  std::span<const int32_t> latest_epochs_near(const Access& access);
  size_t log_of(int32_t queue);
  void widen_table();

  int zone_bits_;
  std::vector<int32_t> queues_;
  std::vector<AccessLog> logs_;
  size_t row_length_ = 0;  // At least the count of the logs.
  std::vector<int32_t> table_;
  std::vector<int32_t> latest_epochs_;
};

}  // namespace tosim
