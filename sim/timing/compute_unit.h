#pragma once

#include <cstdint>
#include <memory>

#include "sim/timing/steps.h"
#include "sim/timing/unit.h"

namespace tosim {

/// A tile's MAC array or its vector unit: it works through a command step by step.
class ComputeUnit final : public Unit {
 public:
  ComputeUnit(Context& context, UnitHost& host, Queue queue, SramBanks& banks)
      : Unit(context, host, queue), banks_(banks) {}

 private:
  enum : int32_t { step_ended = first_own_reason, drained };

  void start(Job& job) override;
  void resume(int32_t reason, int32_t detail) override;
  Cost start_on_array(Job& job);
  Cost start_on_lanes(Job& job);

  SramBanks& banks_;
  std::unique_ptr<Steps> steps_;
  ArraySamples samples_;
  Step step_;
  int64_t conflict_cycles_ = 0;
  int64_t latency_cycles_ = 0;
};

}  // namespace tosim
