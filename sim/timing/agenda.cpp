#include "sim/timing/agenda.h"

#include <bit>

namespace tosim {

void Agenda::schedule_far(int64_t cycle, Entry* entry) { far_.emplace(cycle, entry); }

int64_t Agenda::next_cycle() const {
  if (near_count_ == 0) return far_.begin()->first;
  for (auto cycle = static_cast<uint64_t>(now_);; cycle = (cycle | 63) + 1) {
    const uint64_t later = occupied_[cycle % kSlots / 64] >> (cycle % 64);
    if (later != 0) return static_cast<int64_t>(cycle) + std::countr_zero(later);
  }
}

void Agenda::run_next_cycle() {
  now_ = next_cycle();
  while (!far_.empty() && far_.begin()->first - now_ < kSlots) {
    append(far_.begin()->first, far_.begin()->second);
    far_.erase(far_.begin());
  }
  const uint64_t slot = static_cast<uint64_t>(now_) % kSlots;
  Slot& due = slots_[slot];
  for (Entry* entry = due.first; entry != nullptr; --near_count_) {
    entry->sleeper->wake(entry->reason, entry->detail);
    entry = std::exchange(entry->next, std::exchange(spare_, entry));
  }
  due.first = nullptr;
  due.end = &due.first;
  occupied_[slot / 64] &= ~(uint64_t{1} << (slot % 64));
}

}  // namespace tosim
