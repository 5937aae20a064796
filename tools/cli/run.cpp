#include "tools/driver/run.h"

#include <algorithm>
#include <memory>

#include "frontends/images/image.h"
#include "model/base/error.h"
#include "model/stats/statistics_json.h"
#include "model/tensor/tensor_file.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"
#include "tools/driver/check_run.h"
#include "tools/driver/compare_with_framework.h"
#include "tools/driver/memory_images.h"
#include "tools/driver/outputs.h"
#include "tools/driver/summary.h"
#include "tools/explore/what_if.h"
#include "traces/perfetto_trace.h"
#include "traces/run_report.h"
#include "traces/vcd.h"

namespace tosim::cli {
namespace {

constexpr const char* kFooter = R"(Examples:
  tosim run builtin:kws --check
  tosim run model.tflite -c micro --set sram.size=512KiB --report report.html
  tosim run model.tosa -i image=cat.npy -o outputs --stats stats.json)";

struct RunArguments {
  ModelArguments model;
  ConfigChoice config;
  CompileArguments compile;
  std::vector<std::string> inputs;
  std::string pixel_range;
  int64_t seed = 0;
  int64_t loop_limit = limits::kDefaultLoopIterations;
  bool timing_only = false;
  bool quiet = false;
  int64_t top_layers = 8;
  std::string output_folder;
  std::string stats_path;
  std::string dram_trace_path;
  std::string trace_path;
  std::string trace_detail = "auto";
  std::string report_path;
  std::string vcd_path;
  std::string wiring;
  std::string dump_folder;
  std::string image_folder;
  bool dequantize = false;
  bool keep_going = false;
  bool check = false;
  bool compare = false;
  bool what_if = false;
};

std::optional<Wiring> chosen_wiring(const RunArguments& arguments) {
  if (arguments.wiring.empty()) return std::nullopt;
  return wiring_named(arguments.wiring);
}

RunOptions run_options(const RunArguments& arguments) {
  return {
      .inputs = {.files = parse_tensor_files(arguments.inputs),
                 .seed = static_cast<uint64_t>(arguments.seed),
                 .on_note = print_note,
                 .pixel_range = arguments.pixel_range},
      .simulation = {
          .timing_only = arguments.timing_only,
          .wiring = chosen_wiring(arguments),
          .record_events = !arguments.trace_path.empty() || !arguments.report_path.empty(),
          .record_waveforms = !arguments.vcd_path.empty(),
          .capture_tensors = arguments.check || arguments.compare || !arguments.dump_folder.empty(),
          .loop_limit = arguments.loop_limit}};
}

/// It goes on past unpredictable results if it has a place for that.
Run run_with_progress(const Model& model, const Config& config, RunOptions options,
                      std::optional<PastRequires>* going_on) {
  ProgressLine progress;
  options.simulation.on_progress = [&](const Progress& now) {
    progress.update("Simulating", now.fraction);
  };
  if (going_on != nullptr) return run_past_requires(model, config, options, *going_on);
  return run_model(model, config, options);
}

/// All that the arguments ask for, but for what is made as the run goes.
std::vector<FileContent> result_files(const RunArguments& arguments, const Model& model,
                                      const SimulationResult& result) {
  std::vector<FileContent> files;
  if (!arguments.output_folder.empty() && !arguments.timing_only) {
    const std::vector<Tensor> outputs =
        arguments.dequantize ? dequantized_outputs(model, result.outputs) : result.outputs;
    files = tensor_files(arguments.output_folder, outputs, model.output_files);
  }
  if (!arguments.stats_path.empty())
    files.push_back(text_file(arguments.stats_path, statistics_to_json(result.statistics)));
  if (!arguments.trace_path.empty())
    files.push_back(text_file(arguments.trace_path,
                              perfetto_trace(result.statistics, result.events,
                                             trace_detail_named(arguments.trace_detail))));
  if (!arguments.report_path.empty())
    files.push_back(text_file(arguments.report_path,
                              run_report(model.source, result.statistics, result.events)));
  if (!arguments.vcd_path.empty())
    files.push_back(
        text_file(arguments.vcd_path, value_change_dump(result.statistics, result.events)));
  return files;
}

void check_request(const RunArguments& arguments, const Model& model, const SourceFiles& sources) {
  if (arguments.timing_only &&
      (arguments.check || arguments.compare || !arguments.dump_folder.empty() ||
       !arguments.image_folder.empty())) {
    fail(Failure::bad_input,
         "--check, --compare, --dump and --readmemh need values, which --timing-only leaves out");
  }
  if (arguments.check || arguments.what_if)
    graph_of(model, arguments.check ? "--check" : "--what-if");
  if (arguments.compare) require_framework(model);
  const auto is_quantized = [&](const Tensor& output) {
    return scaling_of(model, output.name).has_value();
  };
  if (arguments.dequantize && std::ranges::none_of(declared_outputs(model), is_quantized))
    print_note("the model gives no output a scale, so --dequantize changes nothing");
  require_writable({arguments.stats_path, arguments.dram_trace_path, arguments.trace_path,
                    arguments.report_path, arguments.vcd_path},
                   arguments.output_folder, sources);
  for (const std::string& folder : {arguments.dump_folder, arguments.image_folder})
    require_writable({}, folder, sources);
}

int run(const RunArguments& arguments) {
  RunOptions options = run_options(arguments);
  const Model model = arguments.model.load(options.inputs.files);
  const Config config = resolve_config(arguments.config, model);
  SourceFiles sources = sources_of(model, arguments.config);
  for (const TensorFile& input : options.inputs.files) {
    sources.add(input.path);
    sources.add(scales_path(input.path));
  }
  options.compile = arguments.compile.options(sources);
  check_request(arguments, model, sources);
  if (arguments.timing_only && !arguments.output_folder.empty()) {
    print_note("--timing-only computes no outputs, so -o gets none");
  }

  std::string dram_trace;
  if (!arguments.dram_trace_path.empty()) {
    options.simulation.on_dram_access = [&](const DramAccess& access) {
      dram_trace += dram_trace_line(access);
    };
  }
  MemoryImages images;
  if (!arguments.image_folder.empty()) images.attach(options.simulation);
  std::optional<PastRequires> going_on;
  const Run run =
      run_with_progress(model, config, options, arguments.keep_going ? &going_on : nullptr);
  // The dump is what shows the cause of a mismatch, so it does not wait for the check.
  if (!arguments.dump_folder.empty())
    write_outputs(dump_files(arguments.dump_folder, run.result), sources);
  const int64_t checked = arguments.check ? check_run(*model.graph, run, arguments.loop_limit) : 0;

  std::vector<FileContent> files = result_files(arguments, model, run.result);
  if (!arguments.dram_trace_path.empty()) {
    files.push_back(text_file(arguments.dram_trace_path, std::move(dram_trace)));
  }
  if (!arguments.image_folder.empty()) {
    for (FileContent& file : images.files(arguments.image_folder, run.program))
      files.push_back(std::move(file));
  }
  write_outputs(files, sources);
  if (!arguments.quiet) {
    print(summarize_run(model.source, run.result.statistics, arguments.top_layers));
    if (arguments.check)
      print(fmt::format(
          "\nChecked {} tensors: each equals the reference interpreter's, bit for bit.\n",
          checked));
  }
  if (arguments.what_if)
    print("\n" + describe_what_if(what_if(model, run.result.statistics, run.inputs, options.compile,
                                          arguments.loop_limit)));
  if (!arguments.compare) return 0;
  const FrameworkComparison comparison = compare_with_framework(model, run);
  print("\n" + comparison.text);
  return comparison.agrees ? 0 : static_cast<int>(Failure::mismatch);
}

std::vector<Option> own_options(RunArguments& to) {
  return {{"-i,--input", "[NAME=]FILE",
           "An input, as .npy or a picture; without a name, the next one", &to.inputs},
          {.names = "--pixel-range",
           .value_name = "RANGE",
           .help = "Of a picture: 0..1, -1..1, 0..255 or imagenet",
           .target = &to.pixel_range,
           .choices = pixel_range_names()},
          {"--seed", "N", "For the inputs that are not given (default 0)", &to.seed},
          {"-o,--output", "DIR", "Write each output as a .npy file", &to.output_folder},
          {"--dequantize", "", "Write quantised outputs as real numbers", &to.dequantize},
          {"--timing-only", "", "Give the same cycles sooner, without values", &to.timing_only},
          {"--check", "", "Compare every tensor with the reference interpreter", &to.check},
          {"--compare", "", "Compare with LiteRT, ONNX Runtime or PyTorch on the same inputs",
           &to.compare},
          {"--keep-going", "", "Go on past results that TOSA calls unpredictable", &to.keep_going},
          {"--stats", "FILE", "Write the statistics as JSON", &to.stats_path},
          {"--report", "FILE", "Write an HTML report", &to.report_path},
          {"--trace", "FILE", "Write a Perfetto trace", &to.trace_path},
          {.names = "--trace-detail",
           .value_name = "LEVEL",
           .help = "auto, commands, phases or layers",
           .target = &to.trace_detail,
           .choices = trace_detail_names()},
          {"--vcd", "FILE", "Write waveforms of the units, queues and semaphores", &to.vcd_path},
          {.names = "--wiring",
           .value_name = "HOW",
           .help = "sockets, or direct, which is quicker and the default for --timing-only",
           .target = &to.wiring,
           .choices = wiring_names()},
          {"--what-if", "", "Run again with each main resource doubled", &to.what_if},
          {"--dump", "DIR", "Write the intermediate tensors as .npy files", &to.dump_folder},
          {"--readmemh", "DIR", "Write the memory before and after, for a test bench",
           &to.image_folder},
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

Subcommand run_command() {
  const auto arguments = std::make_shared<RunArguments>();
  Subcommand command{.name = "run",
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
