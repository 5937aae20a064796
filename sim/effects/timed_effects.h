// The values under socket wiring, where they change when the hardware would change them. A DMA
// command moves its bytes burst by burst. A computation reads its operands when it starts, and its
// results are in the SRAM only once it has retired; until then their place holds other bytes. So a
// command that starts too early reads wrong ones. In a program that is checked for hazards none
// does, so there the host may take all the time in between.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "model/isa/access.h"
#include "sim/effects/computations.h"
#include "sim/timing/datapath.h"

namespace tosim {

class TimedEffects final : public Datapath {
 public:
  /// With `timing_only`, only the computations that affect timing are done. `computations` are only
  /// for a program that is checked for hazards.
  TimedEffects(Executor& executor, const Config& config, bool timing_only,
               Computations* computations);

  void start(const Issued& issued) override;
  void retire(const Issued& issued) override;

  bool bursts_carry_bytes() const override { return true; }
  uint8_t* sram(int32_t tile) override { return executor_.sram(tile); }

 private:
  /// What a computation has made, and where that is to go.
  struct PendingResult {
    std::vector<Access> places;
    std::vector<uint8_t> bytes;
  };

  bool is_skipped(const Command& command) const { return timing_only_ && !command.affects_timing; }
  std::deque<PendingResult>& results_of(Queue queue);
  void compute(const Issued& issued);
  void read_places(const std::vector<Access>& places, std::vector<uint8_t>& bytes);
  void write_places(const std::vector<Access>& places, const std::vector<uint8_t>& bytes);

  Executor& executor_;
  bool timing_only_;
  Computations* computations_;
  std::vector<std::deque<PendingResult>> results_;  // For each array and vector unit, oldest first.
  std::vector<uint8_t> unfinished_;
};

}  // namespace tosim
