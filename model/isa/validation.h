#pragma once

#include <cstdint>

#include "model/isa/command.h"
#include "model/isa/program.h"

namespace tosim {

/// Fails with Failure::fault, naming command `index`, unless the program's NPU can run it: its
/// queue and layer exist, its types and extents agree, its addresses lie in the SRAM or in the DRAM
/// below the stream, and a jump stays within `command_count`. Code that is given a validated
/// command needs no checks of its own. The layer is not checked if the program records none.
void validate_command(const Program& program, int64_t index, const Command& command);

}  // namespace tosim
