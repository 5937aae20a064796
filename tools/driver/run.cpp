#include "tools/driver/run.h"

#include "model/base/error.h"

namespace tosim {
namespace {

/// None if the timing depends on the inputs, or on a platform.
std::vector<int64_t> time_layers(const Program& program) {
  constexpr int64_t kMostTimedInferences = 4;  // More would take as many times as long.
  if (timing_needs_inputs(program) || program.config.dram.model == DramModel::external ||
      program.inferences > kMostTimedInferences)
    return {};
  const SimulationOptions options{
      .timing_only = true, .wiring = Wiring::direct, .check_hazards = false};
  const Statistics statistics = simulate(program, program.config, {}, options).statistics;
  std::vector<int64_t> cycles;
  cycles.reserve(statistics.layers.size());
  for (const LayerStatistics& layer : statistics.layers) cycles.push_back(layer.cycles);
  return cycles;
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

Program compile_and_time(const Graph& graph, const Config& config, CompileOptions options) {
  options.time_layers = time_layers;
  return compile(graph, config, options);
}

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
  run.program = (timing_only ? program_for_timing : program_for)(model, config, options.compile);
  if (timing_only) {
    given = {.tensors = std::move(run.inputs), .seed = given.seed, .on_note = given.on_note};
    run.inputs.clear();
    if (timing_needs_inputs(run.program)) run.inputs = gather_inputs(model, given);
  }
  run.result = simulate(run.program, config, run.inputs, options.simulation);
  return run;
}

}  // namespace tosim
