#include "compiler/map/search.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "compiler/map/attention.h"
#include "compiler/map/block_shapes.h"
#include "model/isa/weight_format.h"

namespace tosim {
namespace {

/// The cost of a block that has no mapping.
constexpr double kInfeasible = std::numeric_limits<double>::infinity();

/// One buffer can be loaded while one is in use and one is stored.
constexpr int64_t kMostSearchedBuffers = 3;

/// Once every tile has work, smaller blocks only add commands. So they are not tried after one that
/// costs this many times the best. The margin is tuned, since costs do not rise evenly.
constexpr double kGiveUpRatio = 1.3;

class MappingSearch {
 public:
  MappingSearch(const Layer& layer, const Config& config, const LayerContext& context,
                Estimator& estimator, const std::optional<MappingPin>& pin)
      : layer_(layer),
        config_(config),
        context_(context),
        estimator_(estimator),
        pin_(pin),
        channel_loop_(layer.parallel_loops - 1) {}

  MappingChoice run(std::span<const InheritedBlocks> inherited) && {
    if (pin_ && pin_->block) {
      if (fits(*pin_->block)) try_block(*pin_->block);
      return choice_;
    }
    reductions_ = reduction_block_shapes(layer_, config_);
    if (context_.stripe_rows > 0) try_stripes();
    if (choice_.best) return choice_;
    for (const InheritedBlocks& blocks : inherited) try_output_block(block_that_reads(blocks));
    try_output_blocks();
    if (!choice_.best && fits(smallest_block(layer_))) try_block(smallest_block(layer_));
    return choice_;
  }

 private:
  bool fits(const Dims& block) const {
    return estimator_.allows(block) && estimator_.least_bytes(block) <= config_.sram.size_bytes;
  }

  /// Whether there would be room for as much again, so that nothing smaller needs to be tried.
  bool is_roomy(int64_t bytes) const { return bytes <= context_.free_bytes / 2; }

  /// The block that reads exactly what an earlier layer's block wrote.
  Dims block_that_reads(const InheritedBlocks& inherited) const {
    const Operand& input = layer_.inputs[inherited.input];
    Dims block = layer_.loops;
    for (int axis = 0; axis < input.view.rank(); ++axis) {
      const std::optional<int> loop = input.axes[axis].loop;
      const int64_t stride = std::abs(input.view.strides[axis]);
      if (!loop || *loop > channel_loop_ || stride == 0) continue;
      block[*loop] = std::min(inherited.extent_along(stride), block[*loop]);
    }
    return block;
  }

  /// The blocks with which a wave covers one stripe of an attention for each tile. A product may
  /// give fewer groups of tiles more rows each, and share the channels within a group.
  void try_stripes() {
    const bool is_product = layer_.as<MacKernel>() != nullptr;
    const int row_loops = channel_loop_ + (context_.deals_rows ? 1 : 0);
    for (int64_t group = 1; group <= (is_product ? config_.tiles : 1); ++group) {
      Dims block = block_of_rows(layer_, row_loops, group * context_.stripe_rows);
      const bool has_rows = product(block, 0, row_loops) > (group - 1) * context_.stripe_rows;
      if (config_.tiles % group != 0 || !has_rows) continue;
      channel_ways_ = group;
      if (!is_product) {
        try_output_block(block);
        continue;
      }
      const int64_t unit = channel_unit(layer_, config_);
      for (const int64_t channels : piece_sizes(layer_.loops[channel_loop_], unit, group)) {
        block[channel_loop_] = channels;
        try_output_block(block);
      }
    }
    channel_ways_.reset();
  }

  /// Tries each count of channels with each shape of pixels, until smaller ones stop paying.
  void try_output_blocks() {
    const std::vector<Dims> pixel_shapes = pixel_block_shapes(layer_, config_);
    const int64_t all_channels = layer_.loops[channel_loop_];
    const int64_t unit = channel_unit(layer_, config_);
    const bool needs_stripes = context_.cascaded_bytes > context_.stripe_bytes;
    for (const int64_t channels : piece_sizes(all_channels, unit, config_.tiles)) {
      const bool wastes_unit = channels < unit / 2 && channels < all_channels;
      if (choice_.best && wastes_unit && !needs_stripes) return;
      double least_cycles = kInfeasible;
      for (Dims block : pixel_shapes) {
        block[channel_loop_] = channels;
        const double cycles = try_output_block(block);
        if (last_block_fills_tiles_) {
          if (choice_.best && !config_.compiler.search_mappings) return;
          if (cycles < kInfeasible && cycles > kGiveUpRatio * least_cycles) break;
        }
        least_cycles = std::min(least_cycles, cycles);
      }
    }
  }

  /// `block` in the parallel loops, and `reduction` in the others.
  Dims with_reduction(Dims block, const Dims& reduction) const {
    for (int loop = channel_loop_ + 1; loop < block.size(); ++loop) block[loop] = reduction[loop];
    return block;
  }

  /// Tries a block of output with the longest reduction that fits at all, and with the longest that
  /// is roomy. Gives the lower cost.
  double try_output_block(const Dims& output) {
    const int64_t most_channels = config_.mac_array.command_channels;
    if (most_channels > 0 && layer_.as<MacKernel>() != nullptr &&
        output[channel_loop_] > most_channels)
      return kInfeasible;
    if (!fits(with_reduction(output, reductions_.front())) &&
        !fits(with_reduction(output, smallest_block(layer_))))
      return kInfeasible;
    std::optional<double> tight_cycles;
    for (const Dims& reduction : reductions_) {
      const Dims block = with_reduction(output, reduction);
      if (!estimator_.allows(block)) {
        if (tight_cycles) break;
        continue;
      }
      const int64_t bytes = estimator_.least_bytes(block);
      if (is_roomy(bytes)) return std::min(tight_cycles.value_or(kInfeasible), try_block(block));
      if (tight_cycles || bytes > config_.sram.size_bytes) continue;
      tight_cycles = try_block(block);
      // Behind a whole input, a product starts when all the weights of its channels have come.
      if (!config_.compiler.search_mappings || estimator_.loads_input_whole()) break;
    }
    return tight_cycles.value_or(kInfeasible);
  }

  /// Enters the best mapping of one block into the choice, and gives its cost.
  double try_block(const Dims& block) {
    estimator_.choose_block(block);
    const int64_t pixel_blocks = estimator_.pixel_blocks();
    const int64_t channel_blocks = estimator_.channel_blocks();
    last_block_fills_tiles_ = pixel_blocks * channel_blocks >= config_.tiles;
    std::optional<Mapping> best;
    // The channel ways are the powers of two, and then the most that there can be.
    const int64_t most_ways = std::min(config_.tiles, channel_blocks);
    const int64_t end_ways = channel_ways_ ? *channel_ways_ + 1 : 2 * most_ways;
    for (int64_t ways = channel_ways_.value_or(1); ways < end_ways; ways *= 2) {
      Mapping mapping{.block = block,
                      .channels_outer = context_.has_channel_stripes,
                      .multicast = config_.compiler.multicast,
                      .deals_rows = context_.deals_rows};
      mapping.channel_ways = std::min(ways, most_ways);
      mapping.pixel_ways = config_.tiles / channel_ways_.value_or(mapping.channel_ways);
      // A cascade needs its stripes finished one by one, and the order matters only to a tile that
      // has several blocks of each kind. Behind a whole input, the weights come a block at a time.
      const bool has_choice = !context_.in_cascade && channel_blocks > ways && pixel_blocks > 1;
      if (!has_choice || !estimator_.loads_input_whole()) try_buffers(mapping, best);
      if (!has_choice) continue;
      mapping.channels_outer = true;
      try_buffers(mapping, best);
    }
    if (!best) return kInfeasible;
    enter(*best);
    return best->cycles;
  }

  /// Tries a mapping with ever fewer buffers until it is roomy, and improves `best`.
  void try_buffers(Mapping mapping, std::optional<Mapping>& best) const {
    const int64_t most_buffers = config_.compiler.double_buffer ? kMostSearchedBuffers : 1;
    for (int64_t buffers = most_buffers; buffers >= 1; --buffers) {
      mapping.buffers = buffers;
      if (pin_) pin_->apply_to(mapping);
      mapping.channel_ways = std::min(mapping.channel_ways, estimator_.channel_blocks());
      mapping.pixel_ways = std::min(mapping.pixel_ways, estimator_.pixel_blocks());
      if (mapping.pixel_ways * mapping.channel_ways > config_.tiles) return;
      estimator_.estimate(mapping);
      if (mapping.sram_bytes > config_.sram.size_bytes && buffers > 1 && !pin_) continue;
      if (!best || mapping.cycles < best->cycles) best = mapping;
      if (is_roomy(mapping.sram_bytes)) return;
    }
  }

  void enter(const Mapping& mapping) {
    if (!choice_.best) {
      choice_.best = mapping;
      return;
    }
    Mapping loser = mapping;
    if (mapping.cycles < choice_.best->cycles) std::swap(loser, *choice_.best);
    if (loser.block == choice_.best->block) return;
    if (!choice_.runner_up || loser.cycles < choice_.runner_up->cycles) choice_.runner_up = loser;
  }

  const Layer& layer_;
  const Config& config_;
  const LayerContext& context_;
  Estimator& estimator_;
  const std::optional<MappingPin>& pin_;
  int channel_loop_;
  std::vector<Dims> reductions_;
  std::optional<int64_t> channel_ways_;  // While only these are tried.
  bool last_block_fills_tiles_ = false;  // Whether the last block tried gives every tile work.
  MappingChoice choice_;
};

}  // namespace

Dims smallest_block(const Layer& layer) {
  Dims block = Dims::filled(layer.loops.size(), 1);
  if (const auto* mac = layer.as<MacKernel>())  // The weights of a record stay together.
    block[MacKernel::kInputChannelLoop] = input_channel_unit(mac->command);
  return block;
}

MappingChoice search_mappings(const Layer& layer, const Config& config, const LayerContext& context,
                              std::span<const InheritedBlocks> inherited, Estimator& estimator,
                              const std::optional<MappingPin>& pin) {
  return MappingSearch(layer, config, context, estimator, pin).run(inherited);
}

}  // namespace tosim
