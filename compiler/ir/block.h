#pragma once

#include <cstdint>

#include "compiler/ir/network.h"

namespace tosim {

/// A box in a layer's loops: the work of one command.
struct Box {
  Dims origin;
  Dims extent;
};

/// The part of an operand that a box reaches.
struct Reach {
  View view;   ///< An extent is 0 if the box meets only padding.
  Dims first;  ///< The coordinates at which it starts.

  bool empty() const { return view.shape.product() == 0; }
};

Reach reach_of(const Operand& operand, const Box& box);
/// The same for a view over the parallel loops.
View part_of(const View& view, const Box& box);

/// The most that any box of these extents reaches along an axis.
int64_t largest_extent(const Operand& operand, int axis, const Dims& extent);

}  // namespace tosim
