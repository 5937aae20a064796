#include "tools/driver/trial_runs.h"

#include <algorithm>
#include <utility>

#include "sim/hazards/hazard_checker.h"

namespace tosim {
namespace {

constexpr int64_t kMostTimedInferences = 4;  // More would take as many times as long.

bool asks_only_for_statistics(const SimulationOptions& options) {
  const bool records = options.record_events || options.record_waveforms || options.capture_tensors;
  const bool observes = options.on_dram_access || options.on_start || options.on_finish;
  return options.timing_only && wiring_of(options) == Wiring::direct && !records && !observes;
}

}  // namespace

std::vector<int64_t> TrialRuns::time_layers(const Program& program) {
  if (timing_needs_inputs(program) || program.config.dram.model == DramModel::external ||
      program.inferences > kMostTimedInferences)
    return {};
  const SimulationOptions options{
      .timing_only = true, .wiring = Wiring::direct, .check_hazards = false};
  Statistics statistics = simulate(program, program.config, {}, options).statistics;
  std::vector<int64_t> cycles;
  cycles.reserve(statistics.layers.size());
  for (const LayerStatistics& layer : statistics.layers) cycles.push_back(layer.cycles);
  trials_.push_back({.stream = program.stream, .statistics = std::move(statistics)});
  return cycles;
}

std::optional<SimulationResult> TrialRuns::take_result(const Program& program, const Config& config,
                                                       const SimulationOptions& options) {
  // A trial knows nothing of a language model's tokens, or of the layers that stand for several.
  if (program.decoder || program.inferences > 1 || !asks_only_for_statistics(options))
    return std::nullopt;
  const auto trial = std::ranges::find_if(trials_, [&](const Trial& each) {
    return each.statistics.config == config &&
           std::ranges::equal(each.stream.span(), program.stream.span());
  });
  if (trial == trials_.end()) return std::nullopt;
  if (options.check_hazards) check_straight_program(program);

  // The program has learnt these since.
  SimulationResult result{.statistics = std::move(trial->statistics)};
  result.statistics.left_to_host = program.left_to_host;
  for (size_t number = 0; number < program.layers.size(); ++number)
    result.statistics.layers[number].predicted_cycles = program.layers[number].predicted_cycles;
  trials_.clear();
  return result;
}

}  // namespace tosim
