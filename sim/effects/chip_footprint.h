// Which parts of the SRAMs and the L2 a program touches. The compiler fills a memory from both
// ends, so most of a large one lies unused between them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/isa/dma_commands.h"
#include "model/isa/program.h"
#include "sim/effects/lazy_bytes.h"

namespace tosim {

/// A footprint is made of whole grains, and has one to spare on each side of every access.
inline constexpr int64_t kFootprintGrainBytes = 1 << 20;

/// For each memory that is touched, rising stretches that hold all its accesses.
using ChipFootprint = std::map<Space, std::vector<ByteStretch>>;

/// None if the stream does not tell: it is empty, or has a command or a jump that is not valid.
std::optional<ChipFootprint> chip_footprint(const Program& program);

}  // namespace tosim
