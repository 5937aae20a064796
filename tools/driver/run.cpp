#include "tools/driver/run.h"

#include "model/base/error.h"
#include "tools/driver/trial_runs.h"

namespace tosim {
namespace {

/// compile(), with the simulator at hand to time its candidates.
Program compile_and_time(const Graph& graph, const Config& config, CompileOptions options) {
  if (!options.time_layers)
    options.time_layers = [](const Program& program) { return TrialRuns().time_layers(program); };
  return compile(graph, config, options);
}

/// Adds what the source model says beyond its graph.
void add_import_facts(const Model& model, Program& program) {
  const std::vector<InputDomain> domains = input_domains(model);
  for (size_t number = 0; number < domains.size(); ++number)
    program.inputs[number].domain = domains[number];
  for (auto* ends : {&program.inputs, &program.outputs}) {
    for (ProgramTensor& end : *ends) end.scaling = scaling_of(model, end.tensor.name);
  }
  program.left_to_host = model.imported.left_to_host;
}

}  // namespace

Program program_for(const Model& model, const Config& config, CompileOptions options) {
  options.decoder = model.decoder;
  options.earlier_names = model.imported.earlier_names;
  if (model.graph) {
    Program program = compile_and_time(*model.graph, config, options);
    if (model.imported.framework != nullptr) add_import_facts(model, program);
    return program;
  }
  if (options.inferences != 1 && options.inferences != model.program->inferences) {
    graph_of(model, "another number of inferences");
  }
  if (!options.mappings_path.empty()) graph_of(model, "pinning mappings");
  if (options.on_pass) graph_of(model, "dumping the passes");
  return *model.program;
}

Program program_for_timing(const Model& model, const Config& config, CompileOptions options) {
  // Pins name any layer, and between inferences the SRAM keeps a share of all the weights.
  if (!model.shortened || !options.mappings_path.empty() || options.inferences > 1)
    return program_for(model, config, options);
  options.decoder = model.decoder;
  options.repeats = model.shortened->repeats;
  return compile_and_time(model.shortened->graph, config, options);
}

Program compile_whole(const Model& model, const Config& config, const CompileOptions& options) {
  graph_of(model, "compiling");
  require_weights(model, "a compiled program");
  return program_for(model, config, options);
}

Run run_past_requires(const Model& model, const Config& config, RunOptions options,
                      std::optional<PastRequires>& going_on) {
  try {
    return run_model(model, config, options);
  } catch (const Error& error) {
    if (error.failure() != Failure::unpredictable) throw;
    options.inputs.on_note(fmt::format(
        "going on past this, and any later result that TOSA leaves open: {}", error.what()));
  }
  going_on.emplace();
  options.inputs.on_note = [](const std::string& /*said_already*/) {};
  return run_model(model, config, options);
}

Run run_model(const Model& model, const Config& config, const RunOptions& options) {
  const bool timing_only = options.simulation.timing_only;
  if (!timing_only || options.simulation.wiring == Wiring::sockets)
    require_weights(model, "a run with values or sockets");
  InputOptions given = options.inputs;
  given.draw_missing = !timing_only;

  Run run;
  run.inputs = gather_inputs(model, given);
  TrialRuns trials;
  CompileOptions compiling = options.compile;
  compiling.time_layers = [&](const Program& program) { return trials.time_layers(program); };
  run.program = (timing_only ? program_for_timing : program_for)(model, config, compiling);
  if (timing_only) {
    given = {.tensors = std::move(run.inputs), .seed = given.seed, .on_note = given.on_note};
    run.inputs.clear();
    if (timing_needs_inputs(run.program)) run.inputs = gather_inputs(model, given);
  }
  if (auto known = trials.take_result(run.program, config, options.simulation)) {
    run.result = std::move(*known);
  } else {
    run.result = simulate(run.program, config, run.inputs, options.simulation);
  }
  return run;
}

}  // namespace tosim
