#include "sim/timing/agenda.h"

#include <bit>

namespace tosim {

void Agenda::schedule_far(int64_t cycle, const Entry& entry) { far_.emplace(cycle, entry); }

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
    const auto [cycle, entry] = *far_.begin();
    schedule(cycle, *entry.sleeper, entry.reason, entry.detail);
    far_.erase(far_.begin());
  }
  const int64_t slot = now_ % kSlots;
  std::vector<Entry>& due = slots_[slot];
  for (std::size_t index = 0; index < due.size(); ++index) {
    const Entry entry = due[index];
    entry.sleeper->wake(entry.reason, entry.detail);
  }
  near_count_ -= std::ssize(due);
  due.clear();
  occupied_[slot / 64] &= ~(uint64_t{1} << (slot % 64));
}

}  // namespace tosim
