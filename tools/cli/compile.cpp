#include <memory>

#include "model/isa/program_file.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"
#include "tools/driver/outputs.h"
#include "tools/driver/run.h"
#include "tools/driver/summary.h"

namespace tosim::cli {
namespace {

struct CompileRequest {
  ModelArguments model;
  ConfigChoice config;
  CompileArguments compile;
  std::string program_path;
};

int compile_model(const CompileRequest& arguments) {
  const Model model = arguments.model.load();
  const Config config = resolve_config(arguments.config);
  SourceFiles sources = sources_of(model, arguments.config);
  const CompileOptions options = arguments.compile.options(sources);
  require_writable({arguments.program_path}, "", sources);
  const Program program = compile_whole(model, config, options);
  write_program(program, arguments.program_path);
  print(summarize_program(model.source, program));
  return 0;
}

}  // namespace

Subcommand compile_command() {
  const auto arguments = std::make_shared<CompileRequest>();
  Subcommand command{.name = "compile",
                     .summary = "Compile a model into a program that runs without it",
                     .footer = "Example:\n  tosim compile builtin:kws -c micro -o kws.program",
                     .action = [arguments] { return compile_model(*arguments); }};
  arguments->model.add_to(command);
  add_config_options(command, arguments->config);
  command.options.push_back(
      {"-o,--output", "PROGRAM", "The file to write", &arguments->program_path, true});
  arguments->compile.add_to(command);
  return command;
}

}  // namespace tosim::cli
