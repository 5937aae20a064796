// Finds the critical path. Each unit notes the work that it did, and whom it had to wait for
// whenever it went on after a pause. From the end of the run, the walk then goes back through the
// work, and at each pause changes to the unit that ended it.
//
// Cycles that no note explains are the command processor's: it was starting or issuing, or a signal
// was on its way. All chains meet at a barrier, so the notes are walked and dropped there.
#pragma once

#include <cstdint>
#include <deque>
#include <variant>
#include <vector>

#include "model/stats/critical_path.h"
#include "sim/books/work_shares.h"

namespace tosim {

/// A unit went on in `cycle` because of what another did in `source_cycle`.
struct Handover {
  int64_t cycle = 0;
  int32_t source_unit = 0;
  int64_t source_cycle = 0;
  /// Whether that may be to retire a command, rather than only to take one from its queue.
  bool follows_retiring = false;
};

class ChainLog {
 public:
  explicit ChainLog(int64_t unit_count) : notes_(unit_count) {}

  /// The work stays in its place until the next walk, and is filled in as it goes on.
  ChainWork& add_work(int32_t unit) { return std::get<ChainWork>(notes_[unit].emplace_back()); }
  void add_handover(int32_t unit, const Handover& handover) { notes_[unit].emplace_back(handover); }
  void retire(int32_t unit, ChainWork& work, int64_t cycle);
  /// The unit has waited from `start_cycle` to `end_cycle` for all work to retire.
  void add_draining(int32_t unit, int64_t start_cycle, int64_t end_cycle);

  /// The chain from the last walk to what `unit` does in `cycle`, in time order. No work may be
  /// under way.
  std::vector<ChainLink> walk_back(int32_t unit, int64_t cycle);

 private:
  using Note = std::variant<ChainWork, Handover>;
  class Walk;

  std::vector<std::deque<Note>> notes_;  // For each unit, oldest first.
  Handover last_retiring_;
  int64_t walked_cycle_ = 0;
};

}  // namespace tosim
