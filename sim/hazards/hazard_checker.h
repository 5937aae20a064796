// Finds the hazards of a program by ordering, whatever the timing of this run: a read of bytes that
// nothing has written, a write to a constant, and two accesses to one byte, not both reads, that
// are not ordered. An access is ordered after another only by a chain of signals and waits, or by a
// branch or a repeat between them. Sharing a queue is not enough.
#pragma once

#include <cstdint>
#include <memory>

#include "model/isa/command.h"
#include "model/isa/program.h"

namespace tosim {

/// Each hazard is Failure::fault and names the commands. It never looks at values.
class HazardChecker {
 public:
  /// The program must outlive it. Its constants and inputs count as written.
  explicit HazardChecker(const Program& program);
  ~HazardChecker();

  /// Counts more of the DRAM as written by the host.
  void preload(int64_t address, int64_t size_bytes);

  /// Takes every validated command, number `index` of the stream, as it is dispatched. A hazard is
  /// then found before its effect, unless a wait comes before its signal in the stream.
  void observe(int64_t index, const Command& command);

  /// After the last command: checks that every output has been written.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Checks, without running it, a program whose commands run once each, in the stream's order.
void check_straight_program(const Program& program);

}  // namespace tosim
