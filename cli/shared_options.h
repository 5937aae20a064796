#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "driver/config_choice.h"
#include "driver/model.h"

/// Options that several commands have, so that they read the same everywhere.
namespace tosim::cli {

/// -c, --set and -O0.
void add_config_options(Command& command, ConfigChoice& choice);

}  // namespace tosim::cli
