#pragma once

#include "cli/command.h"

/// Each is defined in the file of its name, and listed in main.cpp.
namespace tosim::cli {

Command run_command();
Command compile_command();
Command inspect_command();
Command config_command();

}  // namespace tosim::cli
