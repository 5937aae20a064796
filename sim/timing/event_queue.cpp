#include "sim/timing/event_queue.h"

#include <bit>

namespace tosim {

void EventQueue::put_aside(int64_t cycle, Entry& entry) { far_.emplace(cycle, &entry); }

void EventQueue::schedule_next(const Event& event) {
  Entry& entry = store(event);
  EntryList& due = wheel_[slot_of(now_)];
  if (due.first == nullptr) return put_on_wheel(now_, entry);
  entry.next = due.first;
  due.first = &entry;
  ++near_count_;
}

int64_t EventQueue::next_cycle() const {
  if (near_count_ == 0) return far_.begin()->first;
  int64_t cycle = now_;
  while (true) {
    const uint64_t slot = slot_of(cycle);
    const auto bit = static_cast<int64_t>(slot % kWordBits);
    const uint64_t from_here = occupied_[slot / kWordBits] >> bit;
    if (from_here != 0) return cycle + std::countr_zero(from_here);
    cycle += kWordBits - bit;
  }
}

void EventQueue::advance_to(int64_t cycle) {
  now_ = cycle;
  while (!far_.empty() && far_.begin()->first - now_ < kWheelCycles) {
    put_on_wheel(far_.begin()->first, *far_.begin()->second);
    far_.erase(far_.begin());
  }
}

EventQueue::Due EventQueue::first_of_later_cycles() const {
  const int64_t cycle = next_cycle();
  const Entry* entry = near_count_ > 0 ? wheel_[slot_of(cycle)].first : far_.begin()->second;
  return {.cycle = cycle, .module = entry->event.module};
}

inline void EventQueue::run_first_of(uint64_t slot) {
  EntryList& due = wheel_[slot];
  Entry& entry = *due.first;
  due.first = entry.next;
  if (due.first == nullptr) {
    due.end = &due.first;
    occupied_[slot / kWordBits] &= ~(uint64_t{1} << (slot % kWordBits));
  }
  --near_count_;
  const Event event = entry.event;
  entries_.give_back(entry);
  event.call(event.part, event.argument);
}

void EventQueue::run_first() {
  if (wheel_[slot_of(now_)].first == nullptr) advance_to(next_cycle());
  run_first_of(slot_of(now_));
}

void EventQueue::run_next_cycle() {
  advance_to(next_cycle());
  const uint64_t slot = slot_of(now_);
  while (wheel_[slot].first != nullptr) run_first_of(slot);
}

}  // namespace tosim
