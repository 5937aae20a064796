#include "tools/explore/sweep_models.h"

#include <algorithm>
#include <filesystem>

#include "compiler/map/known_mappings.h"
#include "model/base/digest.h"
#include "model/base/files.h"
#include "model/config/config_file.h"
#include "tools/driver/check_run.h"
#include "tools/driver/version.h"

namespace tosim {
namespace {

/// All of a model that a result depends on.
std::string model_digest(const Model& model) {
  std::string text = model.file.empty() ? model.source : digest_of(read_file(model.file).span());
  // A language model's file is followed by its options.
  if (model.decoder && !model.file.empty())
    text += std::filesystem::path(model.source).filename().string();
  text += std::filesystem::path(model.imported.folder).filename().string();
  for (const TensorFile& input : model.input_files) text += digest_of(read_file(input.path).span());
  return text;
}

void require_token_metrics(const Sweep& sweep, size_t index, const Model& model) {
  if (model.decoder || (model.program && model.program->decoder)) return;
  std::vector<const Metric*> used = sweep.objectives;
  for (const Constraint& constraint : sweep.constraints) {
    if (constraint.applies_to(index)) used.push_back(constraint.metric);
  }
  const auto metric = std::ranges::find_if(used, &Metric::is_of_tokens);
  if (metric == used.end()) return;
  fail(Failure::bad_input, "{} is a figure of language models, and {} is none", (*metric)->name,
       model.source);
}

Outcome outcome_of(const Statistics& statistics) {
  Outcome outcome{.figures = figures_of(statistics), .critical_path = statistics.critical_path};
  std::ranges::transform(estimate_energy(statistics).shares(), outcome.energy_parts_pj.begin(),
                         &Share::amount);
  return outcome;
}

}  // namespace

SweepModels::SweepModels(const Sweep& sweep, bool checks_values, const Notify& on_note)
    : checks_values_(checks_values), known_mappings_(std::make_shared<KnownMappings>()) {
  for (size_t index = 0; index < sweep.models.size(); ++index) {
    models_.push_back(load_model(sweep.models[index].source, {.on_note = on_note}));
    require_token_metrics(sweep, index, models_.back());
    identities_.push_back(
        fmt::format("{} {} {}", build_identity(), model_digest(models_.back()), checks_values));
  }
}

std::vector<ModelDemand> SweepModels::demands() const {
  std::vector<ModelDemand> demands(models_.size());
  std::ranges::transform(models_, demands.begin(), demand_of);
  return demands;
}

std::vector<std::string> SweepModels::source_files() const {
  std::vector<std::string> paths;
  for (const Model& model : models_)
    paths.insert(paths.end(), model.source_files.begin(), model.source_files.end());
  return paths;
}

std::vector<std::string> SweepModels::keys_at(const Config& config) const {
  const std::string config_digest = digest_of(config_to_yaml(config));
  std::vector<std::string> keys;
  keys.reserve(identities_.size());
  for (const std::string& identity : identities_)
    keys.push_back(digest_of(identity + config_digest));
  return keys;
}

Outcome SweepModels::measure(size_t model, const Config& config, std::optional<Run>& run) const {
  try {
    check_config(config);
    // A hazard does not depend on the timing, so a program that has run needs no second check.
    const SimulationOptions simulation{.timing_only = !checks_values_,
                                       .wiring = Wiring::direct,
                                       .check_hazards = !run,
                                       .capture_tensors = checks_values_};
    if (run) {
      run->result = simulate(run->program, config, run->inputs, simulation);
    } else {
      run = run_model(
          models_[model], config,
          {.compile = {.known_mappings = known_mappings_.get()}, .simulation = simulation});
    }
    if (checks_values_)
      check_run(graph_of(models_[model], "checking values"), *run, simulation.loop_limit);
    return outcome_of(run->result.statistics);
  } catch (const Error& error) {
    const std::string prefix = error.failure() == Failure::mismatch ? "mismatch: " : "";
    return {.status = prefix + error.what()};
  }
}

}  // namespace tosim
