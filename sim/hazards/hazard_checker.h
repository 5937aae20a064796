#pragma once

#include <cstdint>
#include <memory>

#include "model/isa/command.h"
#include "model/isa/program.h"

namespace tosim {

/// Finds hazards by ordering, whatever the timing of this run: a read of bytes that nothing has
/// written, two conflicting accesses that no semaphore orders, and a write to a constant. Each is
/// Failure::fault and names the commands. It never looks at values.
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

}  // namespace tosim
