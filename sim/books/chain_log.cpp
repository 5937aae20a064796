#include "sim/books/chain_log.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace tosim {

/// It uses up each note that it passes, and so ends however the notes refer to each other.
class ChainLog::Walk {
 public:
  Walk(std::vector<std::deque<Note>>& notes, int32_t unit, int64_t cycle, int64_t first_cycle)
      : notes_(notes), unit_(unit), cycle_(cycle), first_cycle_(first_cycle) {}

  std::vector<ChainLink> chain() {
    while (cycle_ > first_cycle_) step_back();
    std::ranges::reverse(links_);
    return std::move(links_);
  }

 private:
  static int64_t end_of(const Note& note) {
    const auto* work = std::get_if<ChainWork>(&note);
    return work != nullptr ? work->release_cycle : std::get<Handover>(note).cycle;
  }

  void step_back() {
    std::deque<Note>& notes = notes_[unit_];
    while (!notes.empty() && end_of(notes.back()) > cycle_) notes.pop_back();
    if (notes.empty()) return pass_issuing(first_cycle_);
    const Note note = notes.back();
    notes.pop_back();
    if (const auto* work = std::get_if<ChainWork>(&note)) {
      pass_issuing(work->release_cycle);
      return pass_work(*work, shares_until_release(*work));
    }
    const auto& handover = std::get<Handover>(note);
    pass_issuing(handover.source_cycle);
    unit_ = handover.source_unit;
    if (!handover.follows_retiring) return;
    if (const std::optional<ChainWork> work = take_retiring_work())
      pass_work(*work, shares_until_retiring(*work));
  }

  /// Of several that retire in this cycle, the oldest has held up the others.
  std::optional<ChainWork> take_retiring_work() {
    std::deque<Note>& notes = notes_[unit_];
    std::optional<size_t> found;
    for (size_t index = notes.size(); index-- > 0;) {
      const auto* work = std::get_if<ChainWork>(&notes[index]);
      if (work == nullptr) continue;
      if (work->retire_cycle < cycle_) break;
      if (work->retire_cycle == cycle_) found = index;
    }
    if (!found) return std::nullopt;
    const ChainWork work = std::get<ChainWork>(notes[*found]);
    notes.resize(*found);
    return work;
  }

  void pass_work(const ChainWork& work, const CriticalPath& shares) {
    // Latency comes last in time, as it does in a transfer.
    const auto pass = [&](Resource resource) {
      add_link({.unit = unit_, .layer = work.layer, .command = work.command, .resource = resource},
               cycle_ - shares[resource]);
    };
    pass(Resource::latency);
    for (auto resource = kResources.rbegin(); resource != kResources.rend(); ++resource) {
      if (*resource != Resource::latency) pass(*resource);
    }
  }

  void pass_issuing(int64_t start_cycle) {
    add_link({.unit = unit_, .resource = Resource::command_processor}, start_cycle);
  }

  void add_link(ChainLink link, int64_t start_cycle) {
    link.start_cycle = std::max(start_cycle, first_cycle_);
    link.end_cycle = cycle_;
    if (link.start_cycle >= link.end_cycle) return;
    links_.push_back(link);
    cycle_ = link.start_cycle;
  }

  std::vector<std::deque<Note>>& notes_;
  int32_t unit_;
  int64_t cycle_;
  int64_t first_cycle_;
  std::vector<ChainLink> links_;  // Latest first.
};

void ChainLog::retire(int32_t unit, ChainWork& work, int64_t cycle) {
  work.retire_cycle = cycle;
  // Among the units of one cycle the choice must not depend on the order of their events.
  if (cycle == last_retiring_.source_cycle && unit > last_retiring_.source_unit) return;
  last_retiring_ = {.source_unit = unit, .source_cycle = cycle, .follows_retiring = true};
}

void ChainLog::add_draining(int32_t unit, int64_t start_cycle, int64_t end_cycle) {
  if (last_retiring_.source_cycle <= start_cycle) return;
  Handover handover = last_retiring_;
  handover.cycle = end_cycle;
  add_handover(unit, handover);
}

std::vector<ChainLink> ChainLog::walk_back(int32_t unit, int64_t cycle) {
  std::vector<ChainLink> chain = Walk(notes_, unit, cycle, walked_cycle_).chain();
  walked_cycle_ = cycle;
  for (std::deque<Note>& notes : notes_) notes.clear();
  return chain;
}

}  // namespace tosim
