#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "compiler/ir/view.h"

namespace tosim {

using PatchId = int32_t;

/// A block of an activation that one command makes and that can stay on its tile.
struct Patch {
  Frame frame;                 ///< Its elements, packed from 0 in units of one element.
  int32_t round = 0;           ///< That makes it, as an index into Schedule::rounds.
  std::vector<int32_t> reads;  ///< The rounds that read it, in order.
};

/// A regular part of a request that lies in one patch.
struct Piece {
  PatchId patch = 0;
  View elements;
  View target;  ///< The same elements in the request's own dense buffer.
};

/// Finds which patches hold the elements that a block asks for.
class Patches {
 public:
  explicit Patches(size_t storage_count) : by_offset_(storage_count) {}

  PatchId add(const View& elements, int32_t round);
  bool covers(StorageId storage) const { return !by_offset_[storage].empty(); }
  /// The patch that has this element.
  PatchId find(StorageId storage, int64_t offset) const;
  /// Cuts a sorted view, all of which has been made, into pieces.
  std::vector<Piece> split(const View& request) const;

  std::vector<Patch> all;

 private:
  void fit(Piece& piece, std::vector<Piece>& rest) const;

  std::vector<std::map<int64_t, PatchId>> by_offset_;
};

}  // namespace tosim
