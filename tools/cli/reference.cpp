#include <algorithm>
#include <filesystem>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "model/tensor/npy.h"
#include "tools/cli/commands.h"
#include "tools/cli/shared_options.h"
#include "tools/driver/outputs.h"
#include "tools/driver/run.h"

namespace tosim::cli {
namespace {

namespace fs = std::filesystem;

struct ReferenceArguments {
  ConfigChoice config;
  std::string description;
  std::string case_folder;
  std::string output_folder;
  std::string graph_path;
  std::string input_names;
  std::string input_files;
  std::string output_names;
  std::string output_files;
  int64_t validate_only = 0;
  int64_t evaluate = 1;
  int64_t write_outputs = 1;
  int64_t dump = 0;
  int64_t precise = 0;
  std::string ignored;
};

std::vector<TensorFile> paired(const std::string& names, const std::string& files,
                               const char* what) {
  std::vector<TensorFile> pairs;
  std::istringstream name_list(names);
  std::istringstream file_list(files);
  for (TensorFile next;
       std::getline(name_list, next.name, ',') && std::getline(file_list, next.path, ',');)
    pairs.push_back(next);
  if (std::count(names.begin(), names.end(), ',') != std::count(files.begin(), files.end(), ',') ||
      names.empty() != files.empty()) {
    fail(Failure::bad_input, "--{0}_name and --{0}_file must list equally many", what);
  }
  return pairs;
}

TestCase case_of(const ReferenceArguments& arguments) {
  TestCase test_case{.folder = arguments.case_folder.empty() ? "." : arguments.case_folder};
  if (!arguments.description.empty())
    test_case = read_case(arguments.description, arguments.case_folder);
  const fs::path folder = test_case.folder;
  if (!arguments.graph_path.empty()) test_case.graph_path = folder / arguments.graph_path;
  if (test_case.graph_path.empty()) fail(Failure::bad_input, "give --test_desc or --tosa_file");
  if (!arguments.input_names.empty()) test_case.inputs.clear();
  for (const TensorFile& input : paired(arguments.input_names, arguments.input_files, "ifm"))
    test_case.inputs.push_back({input.name, folder / input.path});
  if (!arguments.output_names.empty()) test_case.outputs.clear();
  for (const TensorFile& output : paired(arguments.output_names, arguments.output_files, "ofm"))
    test_case.outputs.push_back({output.name, output.path});
  return test_case;
}

int stand_in(const ReferenceArguments& arguments) {
  if (arguments.precise != 0)
    fail(Failure::bad_input,
         "--precise_mode computes in fp64, which an NPU does not; leave it at 0");
  const Model model = load_case(case_of(arguments));
  const TosaVersion version = graph_of(model, "standing in for the reference model").version;
  if (arguments.validate_only != 0 || arguments.evaluate == 0) return 0;
  const Run run = run_model(model, resolve_config(arguments.config),
                            {.simulation = {.capture_tensors = arguments.dump != 0}});
  const std::string folder = arguments.output_folder.empty()
                                 ? fs::path(arguments.description).parent_path().string()
                                 : arguments.output_folder;
  const ArrayStyle style = version <= TosaVersion::v0_80   ? ArrayStyle::reference_0_80
                           : version == TosaVersion::v0_90 ? ArrayStyle::reference_0_90
                                                           : ArrayStyle::reference_1_0;
  const SourceFiles sources = sources_of(model, arguments.config);
  if (arguments.dump != 0)
    write_outputs(dump_files(fs::path(folder) / "intermediates", run.result), sources);
  if (arguments.write_outputs != 0)
    write_outputs(tensor_files(folder, run.result.outputs, model.output_files, style), sources);
  return 0;
}

}  // namespace

Subcommand reference_command() {
  const auto arguments = std::make_shared<ReferenceArguments>();
  ReferenceArguments& to = *arguments;
  Subcommand command{
      .name = "reference",
      .summary = "Stand in for Arm's TOSA reference model, with its flags and files",
      .footer = "The command's name may be left out: tosim --test_desc desc.json",
      .options = {{"--test_desc", "FILE", "The test's desc.json", &to.description},
                  {"--flatbuffer_dir", "DIR",
                   "Where the graph and the inputs are (default: beside it)", &to.case_folder},
                  {"--output_dir", "DIR", "Where the outputs go (default: beside it)",
                   &to.output_folder},
                  {"--tosa_file", "FILE", "The graph", &to.graph_path},
                  {"--ifm_name", "LIST", "The inputs' names, with commas between", &to.input_names},
                  {"--ifm_file", "LIST", "Their files", &to.input_files},
                  {"--ofm_name", "LIST", "The outputs' names", &to.output_names},
                  {"--ofm_file", "LIST", "Their files", &to.output_files},
                  {"--validate_only", "0|1", "Only check the graph", &to.validate_only},
                  {"--eval", "0|1", "0 also only checks it", &to.evaluate},
                  {"--output_tensors", "0|1", "Write the outputs (default 1)", &to.write_outputs},
                  {"--dump_intermediates", "0|1", "Write the other tensors too", &to.dump},
                  {.names = "-p,--precise_mode",
                   .value_name = "0",
                   .target = &to.precise,
                   .hidden = true}},
      .action = [arguments] { return stand_in(*arguments); },
      .implied_by = {"--test_desc", "--tosa_file"}};
  for (const char* names : {"--operator_fbs", "--tosa_level", "--fp_format", "-l,--loglevel",
                            "-d,--debugmask", "-o,--logfile"}) {
    command.options.push_back(
        {.names = names, .value_name = "IGNORED", .target = &to.ignored, .hidden = true});
  }
  add_config_options(command, to.config);
  return command;
}

}  // namespace tosim::cli
