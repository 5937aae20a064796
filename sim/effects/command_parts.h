// How much work a computation is for the host, and how several cores can share it.
#pragma once

#include <cstdint>
#include <vector>

#include "model/isa/command.h"

namespace tosim {

/// In products of the array. An element of the vector unit counts as several.
int64_t term_count(const Command& command);

/// Up to `most_parts` commands that together have this one's effect, in any order. None unless it
/// is a large product that carries no sums.
std::vector<Command> cut_into_parts(const Command& command, int64_t most_parts);

}  // namespace tosim
