// The values under direct wiring: a command has its whole effect at once, and bursts carry no
// bytes. That is right for any program without a hazard.
#pragma once

#include "sim/effects/computations.h"
#include "sim/timing/datapath.h"

namespace tosim {

class WholeEffects final : public Datapath {
 public:
  /// With `timing_only`, only the commands that affect timing have an effect. Without
  /// `computations`, each has it when it starts.
  WholeEffects(Executor& executor, bool timing_only, Computations* computations = nullptr)
      : executor_(executor), timing_only_(timing_only), computations_(computations) {}

  void start(const Issued& issued) override {
    if (timing_only_ && !issued.command.affects_timing) return;
    if (is_handed_over(issued)) return computations_->start(issued.index, issued.command);
    executor_.execute(issued.index, issued.command);
  }
  void retire(const Issued& issued) override {
    if (!is_handed_over(issued)) return;
    computations_->finish(issued.command.queue);
    executor_.capture(issued.index, issued.command);
  }

  bool bursts_carry_bytes() const override { return false; }
  uint8_t* sram(int32_t tile) override { return executor_.sram(tile); }

 private:
  bool is_handed_over(const Issued& issued) const {
    return computations_ != nullptr && issued.command.queue.unit < kFirstDmaUnit;
  }

  Executor& executor_;
  bool timing_only_;
  Computations* computations_;
};

}  // namespace tosim
