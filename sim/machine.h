#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/effects/effect_queue.h"
#include "sim/effects/executor.h"
#include "sim/hazards/hazard_checker.h"
#include "sim/simulate.h"
#include "sim/timing/command_processor.h"
#include "sim/timing/dram_controller.h"
#include "sim/timing/interconnect.h"
#include "sim/timing/tile_memory.h"

namespace tosim {

/// Carries hops between a part and the interconnect. Parts are numbered from the DRAM, over the
/// tiles, to the command processor.
class Wiring {
 public:
  virtual ~Wiring() = default;
  virtual Receiver& from_part(int64_t part) = 0;
  virtual Receiver& to_part(int64_t part) = 0;
  virtual void attach_part(int64_t part, Receiver& receiver) = 0;
  virtual void attach_interconnect(Receiver& receiver) = 0;
};

/// The NPU's parts during one run of a program. All the arguments must outlive it.
class Machine final : private UnitHost, private StreamHost {
 public:
  Machine(const Program& program, const Config& config, const SimulationOptions& options,
          Dram& dram, Wiring& wiring);

  int64_t now() const { return context_.agenda.now(); }
  /// Runs until at least `cycle`, or to the end; returns whether that has come.
  bool run_until(int64_t cycle);
  /// After the end: everything but the outputs.
  SimulationResult take_result();

 private:
  Unit& unit(Queue queue) override { return *units_[queue.tile * units_per_tile_ + queue.unit]; }
  void execute(const Issued& issued) override;
  void read_sram(int32_t tile, int64_t address, std::span<uint8_t> bytes) override {
    apply_effects();
    executor_.read_sram(tile, address, bytes);
  }
  void notice(const Unit& unit, bool is_done) override { processor_.notice(unit, is_done); }
  void admit(const Issued& issued) override;
  bool read_condition(int64_t address) override;
  void clear_semaphores() override;
  void apply_effects() {
    if (effects_) effects_->drain();
  }
  void report_progress() const;
  [[noreturn]] void report_deadlock();

  const Program& program_;
  const SimulationOptions& options_;
  Dram& dram_;
  Recorder recorder_;
  Context context_;
  Executor executor_;
  std::optional<EffectQueue> effects_;
  std::optional<HazardChecker> hazards_;
  int64_t units_per_tile_;
  DramController dram_controller_;
  Interconnect interconnect_;
  CommandProcessor processor_;
  std::deque<TileMemory> memories_;
  std::vector<std::unique_ptr<Unit>> units_;
};

}  // namespace tosim
