#include "compiler/map/rooms.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "model/base/rounding.h"

namespace tosim {
namespace {

/// Calls `visit(node, is_inside)` from `node` down, for the nodes whose layers meet the range, but
/// not below one whose layers are all inside it.
template <typename Visit>
void visit_periods(size_t node, LiveRange layers, LiveRange range, const Visit& visit) {
  if (layers.last < range.first || layers.first > range.last) return;
  const bool is_inside = range.first <= layers.first && layers.last <= range.last;
  visit(node, is_inside);
  if (is_inside) return;
  const int32_t middle = std::midpoint(layers.first, layers.last);
  visit_periods(2 * node, {.first = layers.first, .last = middle}, range, visit);
  visit_periods(2 * node + 1, {.first = middle + 1, .last = layers.last}, range, visit);
}

/// Likewise from the root of a tree of so many nodes, of which the later half are the layers.
template <typename Visit>
void visit_tree(size_t node_count, LiveRange range, const Visit& visit) {
  visit_periods(1, {.first = 0, .last = static_cast<int32_t>(node_count / 2 - 1)}, range, visit);
}

}  // namespace

Rooms::Rooms(int64_t layer_count, int64_t capacity_bytes)
    : capacity_bytes_(capacity_bytes),
      periods_(2 * std::bit_ceil(static_cast<size_t>(layer_count))) {}

void Rooms::add(Stretches& stretches, Stretch room) {
  const auto next_usable = [](const Stretch& stretch) {
    return round_up(stretch.end, room_alignment(1));
  };
  const auto first = std::ranges::lower_bound(stretches, room.begin, {}, next_usable);
  auto last = first;
  for (; last != stretches.end() && last->begin <= next_usable(room); ++last)
    room = {.begin = std::min(room.begin, last->begin), .end = std::max(room.end, last->end)};
  stretches.insert(stretches.erase(first, last), room);
}

std::vector<const Rooms::Stretches*> Rooms::taken_during(LiveRange range) const {
  std::vector<const Stretches*> taken;
  visit_tree(periods_.size(), range, [&](size_t node, bool is_inside) {
    const Period& period = periods_[node];
    const Stretches& stretches = is_inside ? period.at_any_time : period.throughout;
    if (!stretches.empty()) taken.push_back(&stretches);
  });
  return taken;
}

std::optional<int64_t> Rooms::allocate(int64_t bytes, LiveRange range) {
  if (bytes > capacity_bytes_) return std::nullopt;
  const std::vector<const Stretches*> taken = taken_during(range);
  int64_t address = 0;
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    for (const Stretches* stretches : taken) {
      auto next = std::ranges::upper_bound(*stretches, address, {}, &Stretch::end);
      for (; next != stretches->end() && next->begin < address + bytes; ++next) {
        address = round_up(next->end, room_alignment(bytes));
        has_moved = true;
      }
    }
  }
  if (address + bytes > capacity_bytes_) return std::nullopt;

  const Stretch room{.begin = address, .end = address + bytes};
  visit_tree(periods_.size(), range, [&](size_t node, bool is_inside) {
    add(periods_[node].at_any_time, room);
    if (is_inside) add(periods_[node].throughout, room);
  });
  end_address_ = std::max(end_address_, room.end);
  return address;
}

int64_t Rooms::largest_gap(int32_t layer) const {
  if (capacity_bytes_ == 0) return 0;
  Stretches rooms;
  for (const Stretches* stretches : taken_during({.first = layer, .last = layer}))
    rooms.insert(rooms.end(), stretches->begin(), stretches->end());
  std::ranges::sort(rooms, {}, &Stretch::begin);
  int64_t largest = 0;
  int64_t address = 0;
  for (const Stretch& room : rooms) {
    largest = std::max(largest, room.begin - address);
    address = std::max(address, room.end);
  }
  return std::max(largest, capacity_bytes_ - address);
}

}  // namespace tosim
