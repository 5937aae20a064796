#include "sim/program_run.h"

#include <string>
#include <utility>

#include "model/base/cores.h"
#include "model/isa/disassembly.h"
#include "model/isa/encoding.h"
#include "model/isa/validation.h"
#include "model/numeric/unpredictable.h"
#include "sim/effects/timed_effects.h"
#include "sim/effects/whole_effects.h"

namespace tosim {
namespace {

constexpr int64_t kCommandsBetweenReports = 64;
constexpr int kMostListedWaits = 8;

Recording recording_of(const SimulationOptions& options) {
  if (options.record_waveforms) return Recording::waveforms;
  return options.record_events ? Recording::events : Recording::nothing;
}

}  // namespace

ProgramRun::ProgramRun(const Program& program, StreamPlace stream, const Config& config,
                       const SimulationOptions& options, Dram& dram)
    : program_(program),
      stream_(stream),
      config_(config),
      options_(options),
      recorder_(program, config, recording_of(options)),
      executor_(program, dram, options.capture_tensors),
      datapath_(make_datapath()) {
  if (options.check_hazards) hazards_.emplace(program);
}

std::unique_ptr<Datapath> ProgramRun::make_datapath() {
  if (options_.check_hazards && !options_.timing_only) {
    // Going on past a REQUIRE is a choice of this thread alone.
    const int64_t threads = goes_past_requires() ? 1 : options_.threads.value_or(usable_cores());
    computations_.emplace(executor_, config_.tiles, threads);
  }
  Computations* const computations = computations_ ? &*computations_ : nullptr;
  if (wiring_of(options_) == Wiring::sockets)
    return std::make_unique<TimedEffects>(executor_, config_, options_.timing_only, computations);
  return std::make_unique<WholeEffects>(executor_, options_.timing_only, computations);
}

Launch ProgramRun::launch() const {
  return {
      .stream = stream_, .most_inferences = program_.inferences, .loop_limit = options_.loop_limit};
}

void ProgramRun::admit(Issued& issued) {
  // Without the layers' records, the books have a single layer.
  if (program_.layers.empty()) issued.command.layer = 0;
  validate_command(program_, issued.index, issued.command);
  if (hazards_) hazards_->observe(issued.index, issued.command);
  if (recorder_.statistics().commands % kCommandsBetweenReports == 0) report_progress();
}

int32_t ProgramRun::layer_at(int64_t offset) const {
  if (program_.layers.empty()) return 0;
  const int32_t layer = decode_command(program_.stream.span(), offset).layer;
  const bool exists = layer >= 0 && layer < std::ssize(program_.layers);
  return exists ? layer : 0;  // The command is refused when it arrives.
}

void ProgramRun::report_progress() const {
  if (!options_.on_progress) return;
  options_.on_progress({.cycle = events_.now(), .fraction = processor_->fraction_done()});
}

void ProgramRun::report_deadlock() const {
  const auto describe = [&](const Issued& issued) {
    return describe_command(program_, issued.index, issued.command);
  };
  std::string lines;
  int waiting_queues = 0;
  const Issued* unissued = processor_->next();
  for (const Tile* tile : tiles_) {
    for (const auto& unit : tile->units()) {
      if (unit->held_back() != nullptr) unissued = unit->held_back();
      const Issued* issued = unit->blocking_wait();
      if (issued == nullptr) continue;
      ++waiting_queues;
      if (waiting_queues > kMostListedWaits) continue;
      const auto& wait = std::get<WaitCommand>(issued->command.operation);
      lines += fmt::format("\n  {} waits for signal {} of {}, which has given {}",
                           describe(*issued), wait.count, to_text(wait.producer),
                           processor_->semaphores().count(wait.producer));
    }
  }
  if (unissued != nullptr) lines += fmt::format("\n  {} cannot issue", describe(*unissued));
  fail(Failure::fault, "deadlock at cycle {}, with {} queues waiting:{}", events_.now(),
       waiting_queues, lines);
}

SimulationResult ProgramRun::take_result() {
  if (hazards_) hazards_->finish();
  const int64_t cycles = *end_cycle();
  for (const Tile* tile : tiles_) {
    for (const auto& unit : tile->units()) unit->book_until(cycles);
  }
  recorder_.finish(cycles);
  Events events = recorder_.take_events();
  return {.statistics = std::move(recorder_.statistics()),
          .events = std::move(events),
          .captured = executor_.take_captured()};
}

}  // namespace tosim
