// Cuts a layer into waves, in each of which a tile makes at most one block of output.
//
// A wave covers `pixel_ways` consecutive pixel blocks and `channel_ways` consecutive channel
// blocks. Its p-th pixel block and c-th channel block go to tile `p * channel_ways + c`.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/map/mapping.h"

namespace tosim {

/// One block of output on one tile.
struct Assignment {
  int32_t tile = 0;
  Box box;  ///< With the whole reduction.
  /// A bit for each loop in which the tile's next pixel block differs from this one, if it has one.
  std::optional<uint32_t> next_pixel_changes;
  /// The same for its next channel block.
  std::optional<uint32_t> next_channel_changes;
};

/// A jump has one wave, without blocks. The layer and the mapping must outlive this.
class Waves {
 public:
  Waves(const Layer& layer, const Mapping& mapping);

  int64_t count() const { return pixel_waves_ * channel_waves_; }
  int64_t block_count() const { return pixel_blocks_ * channel_blocks_; }
  /// The blocks of a wave, by ascending tile.
  std::vector<Assignment> assignments(int64_t wave) const;

  /// How many commands make each block.
  int64_t reduction_steps() const { return reduction_steps_; }
  /// The part of a block's reduction that one of those commands does.
  Box step_box(const Box& block, int64_t step) const;

 private:
  /// Narrows the loops from `begin` up to `end` to their `index`-th block, in row-major order.
  void narrow(Box& box, int begin, int end, int64_t index) const;
  std::optional<uint32_t> next_pixel_changes(const Box& box, int64_t pixel) const;
  std::optional<uint32_t> next_channel_changes(int64_t channel) const;

  const Layer& layer_;
  const Mapping& mapping_;
  int pixel_loops_;
  Dims block_counts_;  // Along each loop.
  int64_t pixel_blocks_ = 1;
  int64_t channel_blocks_ = 0;
  int64_t reduction_steps_ = 1;
  int64_t pixel_waves_ = 1;
  int64_t channel_waves_ = 1;
};

}  // namespace tosim
