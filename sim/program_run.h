// One run of a program, apart from how the NPU's parts are joined: its event queue, its books, its
// values and the checks on its commands. A wiring builds the parts around it, and runs the events.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sim/effects/computations.h"
#include "sim/effects/executor.h"
#include "sim/hazards/hazard_checker.h"
#include "sim/simulate.h"
#include "sim/timing/control/command_processor.h"
#include "sim/timing/tile/tile.h"

namespace tosim {

class ProgramRun final : public StreamHost {
 public:
  /// All the references must outlive it. On a platform, `program` has no stream and no records.
  ProgramRun(const Program& program, StreamPlace stream, const Config& config,
             const SimulationOptions& options, Dram& dram);

  /// What a wiring builds the parts from.
  Context context_of(int32_t module) {
    return {.config = config_, .recorder = recorder_, .events = events_, .module = module};
  }
  Launch launch() const;
  const SimulationOptions& options() const { return options_; }
  Datapath& datapath() { return *datapath_; }
  uint8_t* l2_contents() { return executor_.l2(); }
  EventQueue& events() { return events_; }

  /// The wiring names the parts that it has built, the tiles in order.
  void watch(const CommandProcessor& processor) { processor_ = &processor; }
  void watch(const Tile& tile) { tiles_.push_back(&tile); }

  /// When the last command was finished; none until then.
  std::optional<int64_t> end_cycle() const { return processor_->end_cycle(); }
  /// For a run that has not ended, although nothing is due.
  [[noreturn]] void report_deadlock() const;
  /// After the end, once the DRAM has booked its cycles: everything but the outputs.
  SimulationResult take_result();

  void admit(Issued& issued) override;
  int32_t layer_at(int64_t offset) const override;

 private:
  std::unique_ptr<Datapath> make_datapath();
  void report_progress() const;

  const Program& program_;
  StreamPlace stream_;
  const Config& config_;
  const SimulationOptions& options_;
  Recorder recorder_;
  EventQueue events_;
  Executor executor_;
  std::optional<Computations> computations_;
  std::unique_ptr<Datapath> datapath_;
  std::optional<HazardChecker> hazards_;
  const CommandProcessor* processor_ = nullptr;
  std::vector<const Tile*> tiles_;
};

}  // namespace tosim
