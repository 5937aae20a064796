#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "sim/effects/executor.h"

namespace tosim {

/// Applies commands in the order given, on a thread of its own, so that working out values does not
/// hold up the timing. A few commands start no thread.
class EffectQueue {
 public:
  /// Only the queue may use the executor and its DRAM, except right after drain().
  /// `while_waiting` is called many times a second while the queue holds its caller up; it may
  /// throw.
  EffectQueue(Executor& executor, std::function<void()> while_waiting);
  /// Drops what has not been applied.
  ~EffectQueue();

  /// Either throws what the first command that failed has thrown.
  void push(int64_t index, const Command& command);
  void drain();

  /// Of the commands that it has been given.
  double fraction_applied() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tosim
