#include "compiler/schedule/rounds.h"

#include <algorithm>

#include "model/base/rounding.h"

namespace tosim {

Rounds::Rounds(const Layer& layer, const Mapping& mapping)
    : layer_(layer), mapping_(mapping), channel_(layer.parallel_loops - 1) {
  if (layer.loops.empty()) return;  // A jump.
  for (int loop = 0; loop < layer.loops.size(); ++loop) {
    counts_.push_back(ceil_div(layer.loops[loop], mapping.block[loop]));
    if (loop != channel_) (loop < channel_ ? pixel_blocks_ : reduction_steps_) *= counts_[loop];
  }
  pixel_rounds_ = ceil_div(pixel_blocks_, mapping.pixel_ways);
  channel_rounds_ = ceil_div(counts_[channel_], mapping.channel_ways);
}

void Rounds::place(Box& box, int begin, int end, int64_t index) const {
  for (int loop = end; loop-- > begin;) {
    if (counts_[loop] == 1) continue;
    box.origin[loop] = index % counts_[loop] * mapping_.block[loop];
    box.extent[loop] = std::min(mapping_.block[loop], layer_.loops[loop] - box.origin[loop]);
    index /= counts_[loop];
  }
}

Box Rounds::step_box(const Box& block, int64_t step) const {
  Box box = block;
  place(box, channel_ + 1, counts_.size(), step);
  return box;
}

std::vector<Assignment> Rounds::assignments(int64_t round) const {
  std::vector<Assignment> result;
  if (layer_.loops.empty()) return result;
  const int64_t first_pixel =
      (mapping_.channels_outer ? round % pixel_rounds_ : round / channel_rounds_) *
      mapping_.pixel_ways;
  const int64_t first_channel =
      (mapping_.channels_outer ? round / pixel_rounds_ : round % channel_rounds_) *
      mapping_.channel_ways;
  for (int64_t pixel = first_pixel;
       pixel < std::min(pixel_blocks_, first_pixel + mapping_.pixel_ways); ++pixel) {
    Box box{Dims::filled(counts_.size(), 0), layer_.loops};
    Box next = box;
    place(box, 0, channel_, pixel);
    place(next, 0, channel_, pixel + mapping_.pixel_ways);
    uint32_t pixel_mask = pixel + mapping_.pixel_ways < pixel_blocks_ ? 0 : ~0U;
    for (int loop = 0; loop < channel_; ++loop)
      pixel_mask |= next.origin[loop] != box.origin[loop] ? 1U << loop : 0;
    for (int64_t channel = first_channel;
         channel < std::min(counts_[channel_], first_channel + mapping_.channel_ways); ++channel) {
      place(box, channel_, channel_ + 1, channel);
      const auto tile = static_cast<int32_t>((pixel - first_pixel) * mapping_.channel_ways +
                                             channel - first_channel);
      result.push_back(
          {tile, box, pixel_mask,
           channel + mapping_.channel_ways < counts_[channel_] ? 1U << channel_ : ~0U});
    }
  }
  return result;
}

}  // namespace tosim
