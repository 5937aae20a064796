#include "model/isa/access_history.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace tosim {
namespace {

/// Addresses beyond these go round the table again. A usual buffer then lies in a few zones.
constexpr int64_t kZones = 64;

/// The table's rows are made of whole groups of so many logs, which the host takes at once.
constexpr size_t kGroupLogs = 8;

}  // namespace

AccessHistory::AccessHistory(int64_t memory_bytes)
    : zone_bits_(std::bit_width(static_cast<uint64_t>((memory_bytes - 1) / kZones))) {}

void AccessHistory::append(int32_t queue, const Access& access, int64_t command, int32_t epoch) {
  const size_t log = log_of(queue);
  logs_[log].append(access, command, epoch);
  const Zones zones = zones_of(access);
  for (int64_t zone = zones.first; zone < zones.first + zones.count; ++zone)
    row_of(zone)[log] = epoch;
}

void AccessHistory::clear() {
  queues_.clear();
  logs_.clear();
  table_.clear();
  row_length_ = 0;
}

AccessHistory::Zones AccessHistory::zones_of(const Access& access) const {
  const int64_t first = access.address >> zone_bits_;
  const int64_t last = (access.end() - 1) >> zone_bits_;
  return {.first = first, .count = std::min(last - first + 1, kZones)};
}

int32_t* AccessHistory::row_of(int64_t zone) {
  return &table_[static_cast<uint64_t>(zone) % kZones * row_length_];
}

std::span<const int32_t> AccessHistory::latest_epochs_near(const Access& access) {
  const Zones zones = zones_of(access);
  for (size_t group = 0; group < queues_.size(); group += kGroupLogs) {
    std::array<int32_t, kGroupLogs> latest{};
    for (int64_t zone = zones.first; zone < zones.first + zones.count; ++zone) {
      const int32_t* const epochs = row_of(zone) + group;
      for (size_t log = 0; log < kGroupLogs; ++log)
        latest[log] = std::max(latest[log], epochs[log]);
    }
    std::ranges::copy(latest, &latest_epochs_[group]);
  }
  return latest_epochs_;
}

size_t AccessHistory::log_of(int32_t queue) {
  const size_t log = std::ranges::find(queues_, queue) - queues_.begin();
  if (log < queues_.size()) return log;
  if (log == row_length_) widen_table();
  queues_.push_back(queue);
  logs_.emplace_back();
  return log;
}

void AccessHistory::widen_table() {
  const size_t length = std::max(kGroupLogs, 2 * row_length_);
  std::vector<int32_t> table(kZones * length);
  if (row_length_ > 0) {
    for (int64_t zone = 0; zone < kZones; ++zone)
      std::copy_n(row_of(zone), row_length_, &table[zone * length]);
  }
  table_ = std::move(table);
  row_length_ = length;
  latest_epochs_.resize(length);
}

}  // namespace tosim
