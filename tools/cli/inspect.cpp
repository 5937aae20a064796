#include <memory>

#include "model/isa/disassembly.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"
#include "tools/driver/run.h"
#include "tosa/graph/describe_graph.h"

namespace tosim::cli {
namespace {

constexpr const char* kFooter =
    R"(For a graph this lists the operators and tensors. With --layers, or any option of the compiler, it
shows what the compiler chooses instead: each layer's mapping, the runner-up, and where its tensors
live. For a program it shows those choices and the commands.

Examples:
  tosim inspect builtin:kws
  tosim inspect builtin:kws --layers -c micro)";

struct InspectArguments {
  ModelArguments model;
  ConfigChoice config;
  CompileArguments compile;
  bool layers = false;
  bool commands = false;
};

int inspect(const InspectArguments& arguments) {
  const Model model = arguments.model.load();
  const bool compiles = arguments.layers || arguments.commands ||
                        arguments.config != ConfigChoice{} ||
                        arguments.compile != CompileArguments{};
  if (model.graph && !compiles) {
    print(describe_graph(*model.graph));
    return 0;
  }
  SourceFiles sources = sources_of(model, arguments.config);
  const Program program = program_for(model, resolve_config(arguments.config, model),
                                      arguments.compile.options(sources));
  const bool shows_commands = arguments.commands || (model.program && !arguments.layers);
  print(shows_commands ? disassemble(program) : describe_program(program));
  return 0;
}

}  // namespace

Subcommand inspect_command() {
  const auto arguments = std::make_shared<InspectArguments>();
  Subcommand command{
      .name = "inspect",
      .summary = "Show a graph's operators, the compiler's choices, or a program's commands",
      .footer = kFooter,
      .options = {{"--layers", "", "Show each layer's mapping", &arguments->layers},
                  {"--commands", "", "Show the commands too", &arguments->commands}},
      .action = [arguments] { return inspect(*arguments); }};
  arguments->model.add_to(command);
  add_config_options(command, arguments->config);
  arguments->compile.add_to(command);
  return command;
}

}  // namespace tosim::cli
