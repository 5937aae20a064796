#include "driver/run.h"

#include <memory>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/shared_options.h"
#include "driver/outputs.h"
#include "driver/summary.h"
#include "model/base/error.h"
#include "model/stats/statistics_json.h"

namespace tosim::cli {
namespace {

constexpr const char* kFooter = R"(Examples:
  tosim run builtin:kws --check
  tosim run model.tflite -c micro --set sram.size=512KiB --report report.html
  tosim run model.tosa -i image=cat.npy -o outputs --stats stats.json)";

struct Arguments {
  ModelArguments model;
  ConfigChoice config;
  CompileArguments compile;
  std::vector<std::string> inputs;
  int64_t seed = 0;
  int64_t loop_limit = limits::kDefaultLoopIterations;
  bool timing_only = false;
  bool quiet = false;
  int64_t top_layers = 8;
  std::string output_folder;
  std::string stats_path;
  std::string dram_trace_path;
};

RunOptions run_options(const Arguments& arguments) {
  return {.compile = arguments.compile.options(),
          .inputs = {.files = parse_tensor_files(arguments.inputs),
                     .seed = static_cast<uint64_t>(arguments.seed),
                     .on_note = print_note},
          .simulation = {.timing_only = arguments.timing_only, .loop_limit = arguments.loop_limit}};
}

Run run_with_progress(const Model& model, const Config& config, RunOptions options) {
  ProgressLine progress;
  options.simulation.on_progress = [&](const Progress& now) {
    progress.update("Simulating", now.fraction);
  };
  return run_model(model, config, options);
}

/// All that the arguments ask for but the DRAM trace, which is made as the run goes.
std::vector<FileContent> result_files(const Arguments& arguments, const Model& model,
                                      const SimulationResult& result) {
  std::vector<FileContent> files;
  if (!arguments.output_folder.empty() && !arguments.timing_only) {
    files = tensor_files(arguments.output_folder, result.outputs, model.output_files);
  }
  if (!arguments.stats_path.empty())
    files.push_back(text_file(arguments.stats_path, statistics_to_json(result.statistics)));
  return files;
}

int run(const Arguments& arguments) {
  RunOptions options = run_options(arguments);
  const Model model = arguments.model.load(options.inputs.files);
  const Config config = resolve_config(arguments.config, model);
  require_writable({arguments.stats_path, arguments.dram_trace_path}, arguments.output_folder,
                   model.file);
  if (arguments.timing_only && !arguments.output_folder.empty()) {
    print_note("--timing-only computes no outputs, so -o gets none");
  }

  std::string dram_trace;
  if (!arguments.dram_trace_path.empty()) {
    options.simulation.on_dram_access = [&](const DramAccess& access) {
      dram_trace += dram_trace_line(access);
    };
  }
  const Run run = run_with_progress(model, config, std::move(options));

  std::vector<FileContent> files = result_files(arguments, model, run.result);
  if (!arguments.dram_trace_path.empty()) {
    files.push_back(text_file(arguments.dram_trace_path, std::move(dram_trace)));
  }
  write_outputs(files);
  if (!arguments.quiet) {
    print(summarize_run(model.source, run.result.statistics, arguments.top_layers));
  }
  return 0;
}

std::vector<Option> own_options(Arguments& to) {
  return {
      {"-i,--input", "[NAME=]FILE", "An input, as .npy; without a name, the next one", &to.inputs},
      {"--seed", "N", "For the inputs that are not given (default 0)", &to.seed},
      {"-o,--output", "DIR", "Write each output as a .npy file", &to.output_folder},
      {"--timing-only", "", "Give the same cycles sooner, without values", &to.timing_only},
      {"--stats", "FILE", "Write the statistics as JSON", &to.stats_path},
      {"--dram-trace", "FILE", "Write the DRAM accesses for DRAMsim3", &to.dram_trace_path},
      {"--top", "N", "How many layers the summary lists (default 8)", &to.top_layers},
      {"-q,--quiet", "", "Print no summary", &to.quiet},
      {.names = "--loop-limit",
       .value_name = "N",
       .help = fmt::format("Iterations allowed to a WHILE_LOOP (default {})", to.loop_limit),
       .target = &to.loop_limit,
       .minimum = 1}};
}

}  // namespace

Command run_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{.name = "run",
                  .summary = "Compile and simulate a model: its outputs, cycles and traffic",
                  .footer = kFooter,
                  .action = [arguments] { return run(*arguments); }};
  arguments->model.add_to(command);
  add_config_options(command, arguments->config);
  for (Option& option : own_options(*arguments)) command.options.push_back(std::move(option));
  arguments->compile.add_to(command);
  return command;
}

}  // namespace tosim::cli
