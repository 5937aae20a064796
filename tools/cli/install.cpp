#include <fmt/format.h>

#include "frontends/foreign/frameworks.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"

namespace tosim::cli {

std::vector<Subcommand> install_commands() {
  std::vector<Subcommand> commands;
  for (const Framework& framework : frameworks()) {
    commands.push_back(
        {.name = fmt::format("install-{}", framework.name),
         .summary = fmt::format("Install from PyPI what models of {} need", framework.title),
         .action = [&framework] {
           print(fmt::format("The packages for {} are in {}\n", framework.title,
                             install_framework(framework)));
           return 0;
         }});
  }
  return commands;
}

}  // namespace tosim::cli
