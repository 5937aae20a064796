#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace tosim {

/// Something that can be woken at a cycle.
class Sleeper {
 public:
  virtual ~Sleeper() = default;
  /// `reason` and `detail` are what it gave to Agenda::schedule().
  virtual void wake(int32_t reason, int32_t detail) = 0;
};

/// The NPU's local time and what is due in it. What is due in one cycle happens in the order in
/// which it was scheduled. SystemC's kernel hears of it once a quantum.
class Agenda {
 public:
  int64_t now() const { return now_; }
  bool empty() const { return near_count_ == 0 && far_.empty(); }

  void schedule(int64_t cycle, Sleeper& sleeper, int32_t reason = 0, int32_t detail = 0) {
    if (cycle - now_ >= kSlots) return schedule_far(cycle, {&sleeper, reason, detail});
    const uint64_t slot = static_cast<uint64_t>(cycle) % kSlots;
    slots_[slot].emplace_back(&sleeper, reason, detail);
    occupied_[slot / 64] |= uint64_t{1} << (slot % 64);
    ++near_count_;
  }

  /// Runs all that is due in the next cycle in which anything is.
  void run_next_cycle();

 private:
  static constexpr int64_t kSlots = 512;

  /// Made in place: copying one whose fields have just been written stalls the host.
  struct Entry {
    Entry(Sleeper* sleeper, int32_t reason, int32_t detail)
        : sleeper(sleeper), reason(reason), detail(detail) {}

    Sleeper* sleeper;
    int32_t reason;
    int32_t detail;
  };

  void schedule_far(int64_t cycle, const Entry& entry);
  int64_t next_cycle() const;

  int64_t now_ = 0;
  std::array<std::vector<Entry>, kSlots> slots_;
  std::array<uint64_t, kSlots / 64> occupied_{};
  int64_t near_count_ = 0;
  std::multimap<int64_t, Entry> far_;
};

}  // namespace tosim
