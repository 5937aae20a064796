#include <memory>
#include <string>
#include <vector>

#include "tools/cli/commands.h"
#include "tools/cli/shared_options.h"
#include "tools/driver/outputs.h"

namespace tosim::cli {

Subcommand save_command() {
  const auto model = std::make_shared<ModelArguments>();
  const auto path = std::make_shared<std::string>();
  Subcommand command{.name = "save",
                     .summary = "Write a model's graph as a TOSA 1.0 file, or 1.1 if it needs that",
                     .footer = "Example:\n  tosim save builtin:resnet18 -o resnet18.tosa",
                     .options = {{"-o,--output", "FILE", "The file to write", path.get(), true}},
                     .action = [model, path] {
                       const Model loaded = model->load();
                       require_writable({*path}, "", SourceFiles(loaded.source_files));
                       write_files(std::vector<FileContent>{{*path, {saved_graph(loaded)}}});
                       return 0;
                     }};
  model->add_to(command);
  return command;
}

}  // namespace tosim::cli
