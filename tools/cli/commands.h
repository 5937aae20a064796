#pragma once

#include "tools/cli/subcommand.h"

/// Each is defined in the file of its name, and listed in main.cpp.
namespace tosim::cli {

Subcommand run_command();
Subcommand compile_command();
Subcommand inspect_command();
Subcommand check_command();
Subcommand sweep_command();
Subcommand compare_command();
Subcommand config_command();
Subcommand workloads_command();
Subcommand save_command();
Subcommand reference_command();
std::vector<Subcommand> install_commands();  ///< One for each framework.

}  // namespace tosim::cli
