// Works out the values of computations on all the host's cores. Each has the time from its start to
// its retiring for that: in a program without hazards, nothing else touches its operands or its
// result meanwhile. A unit's computations keep their order, and a large one is cut into parts where
// there are more cores than tiles.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/effects/executor.h"

namespace tosim {

class Computations {
 public:
  /// `threads` includes the caller's, which helps whenever it has to wait.
  Computations(Executor& executor, int64_t tiles, int64_t threads);
  /// Drops what has not begun.
  ~Computations();

  /// The command is one of an array or a vector unit.
  void start(int64_t index, const Command& command);
  /// Returns when the oldest computation of a unit has been applied. If that has failed, it throws
  /// the failure of the earliest one that has, as a single thread would.
  void finish(Queue queue);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tosim
