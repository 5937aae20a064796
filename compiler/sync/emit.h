#pragma once

#include "compiler/sync/timeline.h"

namespace tosim {

/// Writes the stream, with a signal after each command that another waits for. The records of
/// `program`, which count tasks, are changed to count commands.
void emit_stream(const TaskList& list, const Timeline& timeline, Program& program);

}  // namespace tosim
