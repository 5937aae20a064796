#pragma once

#include <array>
#include <cstdint>
#include <forward_list>
#include <map>
#include <utility>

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
  Agenda() = default;
  Agenda(Agenda&&) = delete;

  int64_t now() const { return now_; }
  bool empty() const { return near_count_ == 0 && far_.empty(); }

  void schedule(int64_t cycle, Sleeper& sleeper, int32_t reason = 0, int32_t detail = 0) {
    if (spare_ == nullptr) spare_ = &entries_.emplace_front();
    Entry* const entry = std::exchange(spare_, spare_->next);
    *entry = {&sleeper, reason, detail};
    cycle - now_ < kSlots ? append(cycle, entry) : schedule_far(cycle, entry);
  }

  /// Runs all that is due in the next cycle in which anything is.
  void run_next_cycle();

 private:
  static constexpr int64_t kSlots = 512;

  struct Entry {
    Sleeper* sleeper = nullptr;
    int32_t reason = 0;
    int32_t detail = 0;
    Entry* next = nullptr;  // In its slot, or among the spare ones.
  };
  struct Slot {
    Entry* first = nullptr;
    Entry** end = &first;
  };

  void append(int64_t cycle, Entry* entry) {
    const uint64_t slot = static_cast<uint64_t>(cycle) % kSlots;
    *std::exchange(slots_[slot].end, &entry->next) = entry;
    occupied_[slot / 64] |= uint64_t{1} << (slot % 64);
    ++near_count_;
  }
  void schedule_far(int64_t cycle, Entry* entry);
  int64_t next_cycle() const;

  int64_t now_ = 0;
  int64_t near_count_ = 0;
  Entry* spare_ = nullptr;
  std::array<uint64_t, kSlots / 64> occupied_{};
  std::multimap<int64_t, Entry*> far_;
  std::forward_list<Entry> entries_;
  std::array<Slot, kSlots> slots_;
};

}  // namespace tosim
