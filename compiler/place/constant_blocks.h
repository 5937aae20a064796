// Packs a constant block by block, so that each block loads as one run of bytes.
//
// That pays where a block would otherwise load in runs shorter than a burst or than the DRAM's
// rows, and lets each block be compressed by itself. It is possible where the blocks are disjoint,
// which those of a sliding window are not.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/map/mapping.h"

namespace tosim {

bool is_worth_packing(const Storage& storage, const Layer& layer, const Mapping& mapping,
                      const Operand& input, const Config& config);

/// Each block of an input that the mapping asks for, as a sorted view, in the order of the loops.
std::vector<View> blocks_of(const Layer& layer, const Mapping& mapping, const Operand& input);

/// The bytes of a block of a constant, without the gaps between its rows. They are deferred.
Bytes packed_bytes(const Storage& storage, const View& block);

/// The code of a block, if it is the shorter. Only its size is found now, which is all that a plan
/// or a run without values needs.
std::optional<Bytes> compressed_bytes(const Bytes& plain, int64_t element_bytes);

}  // namespace tosim
