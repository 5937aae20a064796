#include "compiler/schedule/waves.h"

#include <algorithm>

#include "model/base/rounding.h"

namespace tosim {

Waves::Waves(const Layer& layer, const Mapping& mapping)
    : layer_(layer),
      mapping_(mapping),
      pixel_loops_(layer.parallel_loops - (mapping.deals_rows ? 0 : 1)) {
  if (layer.loops.empty()) return;  // A jump.
  for (int loop = 0; loop < layer.loops.size(); ++loop) {
    const int64_t blocks = ceil_div(layer.loops[loop], mapping.block[loop]);
    block_counts_.push_back(blocks);
    if (loop < pixel_loops_) pixel_blocks_ *= blocks;
    if (loop >= layer.parallel_loops) reduction_steps_ *= blocks;
  }
  channel_blocks_ = product(block_counts_, pixel_loops_, layer.parallel_loops);
  pixel_waves_ = ceil_div(pixel_blocks_, mapping.pixel_ways);
  channel_waves_ = ceil_div(channel_blocks_, mapping.channel_ways);
}

void Waves::narrow(Box& box, int begin, int end, int64_t index) const {
  for (int loop = end - 1; loop >= begin; --loop) {
    if (block_counts_[loop] == 1) continue;
    box.origin[loop] = index % block_counts_[loop] * mapping_.block[loop];
    box.extent[loop] = std::min(mapping_.block[loop], layer_.loops[loop] - box.origin[loop]);
    index /= block_counts_[loop];
  }
}

Box Waves::step_box(const Box& block, int64_t step) const {
  Box box = block;
  narrow(box, layer_.parallel_loops, block_counts_.size(), step);
  return box;
}

std::optional<uint32_t> Waves::next_pixel_changes(const Box& box, int64_t pixel) const {
  const int64_t next_pixel = pixel + mapping_.pixel_ways;
  if (next_pixel >= pixel_blocks_) return std::nullopt;
  Box next = box;
  narrow(next, 0, pixel_loops_, next_pixel);
  uint32_t changes = 0;
  for (int loop = 0; loop < pixel_loops_; ++loop) {
    if (next.origin[loop] != box.origin[loop]) changes |= 1U << loop;
  }
  return changes;
}

std::optional<uint32_t> Waves::next_channel_changes(int64_t channel) const {
  if (channel + mapping_.channel_ways >= channel_blocks_) return std::nullopt;
  return 1U << pixel_loops_;
}

std::vector<Assignment> Waves::assignments(int64_t wave) const {
  std::vector<Assignment> result;
  if (layer_.loops.empty()) return result;
  const int64_t pixel_wave = mapping_.channels_outer ? wave % pixel_waves_ : wave / channel_waves_;
  const int64_t channel_wave =
      mapping_.channels_outer ? wave / pixel_waves_ : wave % channel_waves_;
  const int64_t first_pixel = pixel_wave * mapping_.pixel_ways;
  const int64_t first_channel = channel_wave * mapping_.channel_ways;
  const int64_t pixels = std::min(mapping_.pixel_ways, pixel_blocks_ - first_pixel);
  const int64_t channels = std::min(mapping_.channel_ways, channel_blocks_ - first_channel);

  result.reserve(pixels * channels);
  Box box{.origin = Dims::filled(layer_.loops.size(), 0), .extent = layer_.loops};
  for (int64_t pixel = 0; pixel < pixels; ++pixel) {
    narrow(box, 0, pixel_loops_, first_pixel + pixel);
    const std::optional<uint32_t> pixel_changes = next_pixel_changes(box, first_pixel + pixel);
    for (int64_t channel = 0; channel < channels; ++channel) {
      narrow(box, pixel_loops_, layer_.parallel_loops, first_channel + channel);
      result.push_back({.tile = static_cast<int32_t>(pixel * mapping_.channel_ways + channel),
                        .box = box,
                        .next_pixel_changes = pixel_changes,
                        .next_channel_changes = next_channel_changes(first_channel + channel)});
    }
  }
  return result;
}

}  // namespace tosim
