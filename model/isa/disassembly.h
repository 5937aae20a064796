#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/isa/access.h"
#include "model/isa/command.h"
#include "model/isa/program.h"

namespace tosim {

/// "copy", "mac", "wait", ...
std::string_view mnemonic(const Operation& operation);

/// "tile0.mac", "tile2.dma1"
std::string to_text(const Queue& queue);

/// "dram:0x40", "tile1:0x200"
std::string to_text(const Location& location);

/// From its first byte to its last: "tile1:0x200..0x3ff".
std::string to_text(const Access& access);

/// One line: the queue, the mnemonic, and each field that is not at its default.
std::string to_text(const Command& command);

/// For messages: "command 12 (copy on tile0.dma1, layer 'conv1')".
std::string describe_command(const Program& program, int64_t index, const Command& command);

/// The same for a command that is no longer at hand, found by reading the stream from its start.
std::string describe_command(const Program& program, int64_t index);

/// The memory map, and what the compiler chose for each layer.
std::string describe_program(const Program& program);

/// That, and every command.
std::string disassemble(const Program& program);

}  // namespace tosim
