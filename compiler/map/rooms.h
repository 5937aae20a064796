// Shares the addresses of one memory among things that are not live at the same time.
//
// A room gets the lowest address at which it meets no other that is live during any of its layers.
// That packs tightly if the largest are asked for first.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace tosim {

/// Layers, of which both ends are included.
struct LiveRange {
  int32_t first = 0;
  int32_t last = 0;
};

class Rooms {
 public:
  Rooms() = default;
  Rooms(int64_t layer_count, int64_t capacity_bytes);

  /// The address of a new room, unless there is no space for it.
  std::optional<int64_t> allocate(int64_t bytes, LiveRange range);

  /// The largest room that could still be allocated for one layer.
  int64_t largest_gap(int32_t layer) const;
  /// Where the highest room ends.
  int64_t end_address() const { return end_address_; }

 private:
  struct Stretch {
    int64_t begin = 0;
    int64_t end = 0;
  };
  /// By address. Those that leave no usable space between them have merged.
  using Stretches = std::vector<Stretch>;

  /// A node of a binary tree over the layers. A room is entered in the largest nodes that make up
  /// its live range, so the work for one depends little on how long it or any other lives.
  struct Period {
    Stretches throughout;   // The rooms that are entered here.
    Stretches at_any_time;  // Those, and the rooms that are entered below.
  };

  static void add(Stretches& stretches, Stretch room);
  /// Together, these have the rooms that are live during any of the layers.
  std::vector<const Stretches*> taken_during(LiveRange range) const;

  int64_t capacity_bytes_ = 0;
  int64_t end_address_ = 0;
  std::vector<Period> periods_;  // Node n has the children 2n and 2n + 1, and the root is node 1.
};

/// Everything starts on a DRAM access of the usual size. What is large starts on a burst of the
/// usual size, for that wastes at most a quarter.
inline int64_t room_alignment(int64_t bytes) {
  constexpr int64_t kAccessBytes = 32;
  constexpr int64_t kBurstBytes = 256;
  return bytes >= 4 * kBurstBytes ? kBurstBytes : kAccessBytes;
}

}  // namespace tosim
