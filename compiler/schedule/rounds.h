#pragma once

#include <cstdint>
#include <vector>

#include "compiler/map/mapping.h"

namespace tosim {

/// One block of output on one tile.
struct Assignment {
  int32_t tile = 0;
  Box box;  ///< With the whole reduction.
  /// The loops in which the tile's next pixel block, and its next channel block, differ from this
  /// one; all of them if there is none.
  uint32_t next_pixel_mask = 0;
  uint32_t next_channel_mask = 0;
};

/// Cuts a layer into rounds, in each of which a tile makes at most one block of output.
class Rounds {
 public:
  Rounds(const Layer& layer, const Mapping& mapping);

  int64_t count() const { return pixel_rounds_ * channel_rounds_; }
  int64_t block_count() const { return pixel_blocks_ * counts_[channel_]; }
  std::vector<Assignment> assignments(int64_t round) const;

  /// How many commands make each block, and the box of one of them.
  int64_t reduction_steps() const { return reduction_steps_; }
  Box step_box(const Box& block, int64_t step) const;

 private:
  void place(Box& box, int begin, int end, int64_t index) const;

  const Layer& layer_;
  const Mapping& mapping_;
  int channel_;
  Dims counts_;
  int64_t pixel_blocks_ = 1;
  int64_t pixel_rounds_ = 1;
  int64_t channel_rounds_ = 1;
  int64_t reduction_steps_ = 1;
};

}  // namespace tosim
