#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/block.h"

namespace tosim {

/// A box of a layer, with its operands as views of bytes whose `storage` is a Space.
struct PlacedBox {
  Box box;
  Carry carry;
  std::vector<Reach> inputs;
  View output;  ///< Only if the box ends its reduction.
  int64_t state_address = 0;
  View table;  ///< Of an indexed layer; so are the marks, whose address is negative for none.
  View marks{.offset = -1};
};

/// The command that does the box's work.
Operation box_command(const Layer& layer, const PlacedBox& placed, int64_t output_element_bytes);

/// A copy between two views of bytes that have one shape, with runs as long as they allow.
CopyCommand copy_command(View from, View to, int64_t element_bytes);

}  // namespace tosim
