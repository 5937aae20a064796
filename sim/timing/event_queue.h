// The cycle that the NPU has reached, and what is due in later ones. Nothing ticks: time jumps to
// the next cycle in which something is due. The events of one cycle happen in the order in which
// they were scheduled, which makes every run reproducible.
#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "sim/timing/pool.h"

namespace tosim {

/// A call of a part's method, at some later time.
struct Event {
  void (*call)(void* part, void* argument) = nullptr;
  void* part = nullptr;
  void* argument = nullptr;
  int32_t module = 0;  ///< Where parts are joined by sockets, the one whose process makes the call.
};

/// Will call `(part.*kMethod)()`.
template <auto kMethod, typename Part>
Event event_for(int32_t module, Part& part) {
  const auto call = [](void* object, void* /*argument*/) {
    (static_cast<Part*>(object)->*kMethod)();
  };
  return {.call = call, .part = &part, .module = module};
}

/// Will call `(part.*kMethod)(argument)`. The argument must last until then.
template <auto kMethod, typename Part, typename Argument>
Event event_for(int32_t module, Part& part, Argument& argument) {
  const auto call = [](void* object, void* given) {
    (static_cast<Part*>(object)->*kMethod)(*static_cast<Argument*>(given));
  };
  return {.call = call, .part = &part, .argument = &argument, .module = module};
}

/// A timing wheel: the next few hundred cycles have a list each, and later events wait in a map.
class EventQueue {
 public:
  struct Due {
    int64_t cycle = 0;
    int32_t module = 0;
  };

  EventQueue() = default;
  EventQueue(EventQueue&&) = delete;

  int64_t now() const { return now_; }
  bool empty() const { return near_count_ == 0 && far_.empty(); }

  /// `cycle` is now or later.
  void schedule(int64_t cycle, const Event& event) {
    Entry& entry = store(event);
    if (cycle - now_ < kWheelCycles) {
      put_on_wheel(cycle, entry);
    } else {
      put_aside(cycle, entry);
    }
  }
  /// Puts an event ahead of all others, so that it follows the one that is running.
  void schedule_next(const Event& event);

  /// These need a queue that is not empty.
  Due first() const {
    const Entry* const due_now = wheel_[slot_of(now_)].first;
    if (due_now == nullptr) return first_of_later_cycles();
    return {.cycle = now_, .module = due_now->event.module};
  }
  /// Goes to the first event's cycle, and runs that event alone, or all that are due then.
  void run_first();
  void run_next_cycle();

 private:
  /// More than the usual latencies, so that few events go through the map.
  static constexpr int64_t kWheelCycles = 512;
  static constexpr int64_t kWordBits = 64;

  struct Entry {
    Event event;
    Entry* next = nullptr;  // In the same cycle.
  };
  struct EntryList {
    Entry* first = nullptr;
    Entry** end = &first;  // Where the next entry is to be linked.
  };

  static uint64_t slot_of(int64_t cycle) { return static_cast<uint64_t>(cycle) % kWheelCycles; }

  Entry& store(const Event& event) {
    Entry& entry = entries_.take();
    entry = {.event = event};
    return entry;
  }
  void put_on_wheel(int64_t cycle, Entry& entry) {
    const uint64_t slot = slot_of(cycle);
    EntryList& list = wheel_[slot];
    *list.end = &entry;
    list.end = &entry.next;
    occupied_[slot / kWordBits] |= uint64_t{1} << (slot % kWordBits);
    ++near_count_;
  }
  void put_aside(int64_t cycle, Entry& entry);
  int64_t next_cycle() const;
  Due first_of_later_cycles() const;
  void advance_to(int64_t cycle);
  void run_first_of(uint64_t slot);

  int64_t now_ = 0;
  int64_t near_count_ = 0;
  Pool<Entry> entries_;
  std::array<uint64_t, kWheelCycles / kWordBits> occupied_{};  // A bit for each list with entries.
  std::multimap<int64_t, Entry*> far_;
  std::array<EntryList, kWheelCycles> wheel_;
};

}  // namespace tosim
