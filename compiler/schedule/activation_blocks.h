// Keeps track of the blocks of activations that may stay on chip, and of which hold what elements.
//
// A consumer seldom asks for just what one producer made: it wants a halo, other channels or
// another shape. Its request is therefore split into parts, each of which lies in one block and is
// regular there, so that one strided copy can fetch it.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "compiler/ir/view.h"

namespace tosim {

using ActivationBlockId = int32_t;

/// A block of an activation that one command makes and that can stay on its tile. Waves are indices
/// into Schedule::waves.
struct ActivationBlock {
  Frame frame;  ///< Its elements, packed from 0 in units of one element.
  int32_t making_wave = 0;
  std::vector<int32_t> reading_waves;  ///< In ascending order, and each once.
  bool is_given = false;               ///< It is a storage's given part, which no wave makes.

  /// The wave after which it is no longer needed.
  int32_t last_wave() const { return reading_waves.empty() ? making_wave : reading_waves.back(); }
};

/// A regular part of a request that lies in one activation block.
struct RequestPart {
  ActivationBlockId block = 0;
  View elements;
  View target;  ///< The same elements in the request's own dense buffer.
};

class ActivationBlocks {
 public:
  explicit ActivationBlocks(size_t storage_count) : by_offset_(storage_count) {}

  /// The blocks of one storage must be disjoint. They are numbered in the order of these calls.
  ActivationBlockId add(const View& elements, int32_t making_wave);
  /// Whether a storage is made as activation blocks. If not, it passes through DRAM.
  bool covers(StorageId storage) const { return !by_offset_[storage].empty(); }
  /// The block that has this element. Failure::fault if none has.
  ActivationBlockId find(StorageId storage, int64_t offset) const;
  /// Cuts a sorted view, all of which has been made, into parts that have each element once.
  std::vector<RequestPart> split(const View& request) const;

  std::vector<ActivationBlock> all;

 private:
  /// For each storage, its blocks by the offset of their first element.
  std::vector<std::map<int64_t, ActivationBlockId>> by_offset_;
};

}  // namespace tosim
