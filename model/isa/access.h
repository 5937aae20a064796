#pragma once

#include <cstdint>
#include <vector>

#include "model/isa/command.h"

namespace tosim {

/// A run of bytes for each index of `shape`. Strides are positive and descend, and axes that can
/// merge have merged, so `address` is the lowest byte.
struct Access {
  Space space = kDram;
  bool writes = false;
  /// False where the command touches only some of these bytes, as an indexed copy does.
  bool exact = true;
  int64_t address = 0;
  int64_t run_bytes = 0;
  Dims shape;
  Dims strides;

  /// One past the highest byte.
  int64_t end() const {
    int64_t last = address + run_bytes;
    for (int axis = 0; axis < shape.size(); ++axis) last += (shape[axis] - 1) * strides[axis];
    return last;
  }
};

/// Replaces `accesses` by what the command reads and writes. The compiler derives its waits from
/// this, and the simulator its hazard check.
void list_accesses(const Command& command, std::vector<Access>& accesses);

/// Whether two accesses share a byte. Exact.
bool overlap(const Access& a, const Access& b);

}  // namespace tosim
