// Decides which of two candidates is faster. Their predictions do, unless those are too close to
// tell. Then both are timed, if the caller can time a program and the budget of bursts allows.
//
// The prediction is unsure where bursts meet each other in ways that it only averages: in a banked
// DRAM, on a ring or a mesh, in few SRAM banks, behind short queues, or where many tiles wait for a
// long stream of commands. There, more counts as close, and the winner is always timed.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "compiler/candidate.h"

namespace tosim {

class Judge {
 public:
  /// Gives each layer's cycles, or none.
  using Timer = std::function<std::vector<int64_t>(Candidate&)>;

  /// `timer` may be empty.
  Judge(const Config& config, Timer timer);

  /// The challenger's cycles over the holder's, for the whole graph if theirs is shortened.
  double slowdown(Candidate& challenger, Candidate& holder);
  /// Times the candidate, if its prediction is unsure.
  void confirm(Candidate& candidate);

 private:
  bool is_unsure(const Candidate& candidate) const;
  /// Says whether the candidate has been timed. All runs together may take `most_bursts`.
  bool time(Candidate& candidate, int64_t most_bursts);

  const Config& config_;
  Timer timer_;
  int64_t spent_bursts_ = 0;
};

/// Timed if it has been, and else predicted.
int64_t best_known_cycles(const Candidate& candidate);
/// Likewise, with each layer of a shortened graph counted for all that it stands for.
int64_t whole_graph_cycles(const Candidate& candidate);

}  // namespace tosim
