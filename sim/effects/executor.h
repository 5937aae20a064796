// Applies commands to the DRAM, the SRAMs and the accumulators. It knows nothing of time: each
// command applies whole, in the order of the calls. A tuned kernel is tried first, and the plain
// effect runs if that declines.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/isa/command.h"
#include "model/isa/program.h"
#include "sim/effects/dram.h"

namespace tosim {

/// What the commands made of a graph tensor. In a loop, the last pass counts.
struct CapturedTensor {
  Tensor tensor;           ///< Without data if no command made any of it.
  std::vector<bool> made;  ///< For each element; the others are zero.
};

/// It owns the SRAMs and the accumulators. Of the program it needs the config; the records only
/// improve messages.
class Executor {
 public:
  /// Both must outlive it. `capture` keeps the values of Program::intermediates.
  Executor(const Program& program, Dram& dram, bool capture = false);
  ~Executor();

  /// Applies all of a validated command, number `index` of the stream; control commands do
  /// nothing. A failed REQUIRE is Failure::unpredictable and names the tensor and the element.
  void execute(int64_t index, const Command& command);

  /// The two halves of execute(), for a caller that lets time pass between them. Several
  /// threads may apply computations that share no byte and no carried sums.
  void apply(int64_t index, const Command& command);
  void capture(int64_t index, const Command& command);
  /// In place of apply(), for a DMA command whose bytes the caller moves: checks its indices.
  void check_transfer(int64_t index, const Command& command);

  /// Once they have been moved: decodes any compressed weights where they have landed.
  void finish_transfer(int64_t index, const Command& command);

  uint8_t* l2();
  uint8_t* sram(int32_t tile);

  /// In the order of Program::intermediates; empty unless capturing.
  std::vector<CapturedTensor> take_captured();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tosim
