#include "compiler/map/plan.h"

#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "compiler/map/residency.h"
#include "compiler/map/search.h"
#include "model/base/spelling.h"

namespace tosim {
namespace {

/// Layers with equal keys share one search.
using SearchKey = std::vector<int64_t>;

/// The key has all that decides which mappings are legal, and what a product or a chain costs. It
/// leaves out the function of a reduction or a resize, which only shifts the estimates.
SearchKey search_key(const Network& network, const Layer& layer, const Config& config,
                     const LayerContext& context, std::span<const InheritedBlocks> inherited) {
  constexpr int kNoLoop = -1;
  constexpr double kShareSteps = 16;
  SearchKey key;
  const auto add = [&](const Dims& values) {
    key.push_back(values.size());
    key.insert(key.end(), values.begin(), values.end());
  };
  add({static_cast<int64_t>(layer.kernel.index()), layer.parallel_loops});
  add({context.free_bytes, context.inputs_on_chip, context.output_stays, context.in_cascade,
       context.cascaded_bytes, context.stripe_bytes});
  add({context.inputs_in_l2, context.output_in_l2, context.free_l2_bytes});
  add({context.overlap_cycles, context.crowds_prefetching, context.stripe_rows,
       context.deals_rows});
  add(layer.loops);
  Layer::for_each_view(layer, [&](const View& view, bool /*writes*/) {
    const Storage& storage = network.storages[view.storage];
    add({storage.element_bytes, storage.channels, static_cast<int64_t>(storage.kind),
         std::llround(kShareSteps * storage.coded_share.value_or(1))});
    add(view.shape);
    add(view.strides);
  });
  for (const Operand& input : layer.inputs) {
    for (const AxisMap& map : input.axes) {
      add({map.loop.value_or(kNoLoop), map.kernel.value_or(kNoLoop), map.stride, map.dilation,
           map.origin, map.divisor});
    }
  }
  for (const InheritedBlocks& blocks : inherited) {
    add({blocks.input, blocks.pixel_ways, blocks.channel_ways});
    add(blocks.first_block.shape);
  }
  if (const auto* mac = layer.as<MacKernel>()) {
    add({static_cast<int64_t>(mac->command.input_type),
         static_cast<int64_t>(mac->command.accumulator_type), mac->command.sparse_group,
         static_cast<int64_t>(mac->command.weight_type)});
  }
  if (const auto* chain = layer.as<ChainKernel>())
    add({chain_work(config, chain->steps, /*outputs=*/1).term_cycles});
  return key;
}

class LayerMapper {
 public:
  LayerMapper(const Network& network, const Config& config, const PinnedMappings& pinned)
      : network_(network), config_(config), pinned_(pinned), left_(network.storages.size()) {}

  /// Layers must come in their order.
  MappingChoice map(size_t number, LayerContext context) {
    const Layer& layer = network_.layers[number];
    if (layer.as<JumpKernel>() != nullptr) return {.best = Mapping{}};
    const std::vector<InheritedBlocks> inherited = inherited_by(layer);
    std::optional<MappingPin> pin;
    if (is_first_of_its_name(network_, number)) pin = pinned_.pin_of(layer, config_);
    if (pin) {  // It means the same in an attention as anywhere else.
      context.stripe_rows = 0;
      context.deals_rows = false;
    }
    const MappingChoice choice =
        pin ? search(layer, context, inherited, pin) : shared_search(layer, context, inherited);
    if (context.output_stays) note_blocks_left(layer, *choice.best);
    return choice;
  }

 private:
  std::vector<InheritedBlocks> inherited_by(const Layer& layer) const {
    std::vector<InheritedBlocks> inherited;
    for (int input = 0; input < std::ssize(layer.inputs); ++input) {
      const std::optional<InheritedBlocks>& blocks = left_[layer.inputs[input].view.storage];
      if (!blocks) continue;
      inherited.push_back(*blocks);
      inherited.back().input = input;
    }
    return inherited;
  }

  void note_blocks_left(const Layer& layer, const Mapping& mapping) {
    const View first_block = part_of(*layer.output, box_at_origin(mapping.block));
    left_[first_block.storage] = InheritedBlocks{.first_block = sorted_and_merged(first_block),
                                                 .pixel_ways = mapping.pixel_ways,
                                                 .channel_ways = mapping.channel_ways};
  }

  const MappingChoice& shared_search(const Layer& layer, const LayerContext& context,
                                     std::span<const InheritedBlocks> inherited) {
    MappingChoice& choice = known_[search_key(network_, layer, config_, context, inherited)];
    if (!choice.best) choice = search(layer, context, inherited, std::nullopt);
    return choice;
  }

  MappingChoice search(const Layer& layer, const LayerContext& context,
                       std::span<const InheritedBlocks> inherited,
                       const std::optional<MappingPin>& pin) const {
    Estimator estimator(network_, layer, config_, context, inherited);
    MappingChoice choice = search_mappings(layer, config_, context, inherited, estimator, pin);
    if (!choice.best) explain_failure(layer, estimator, pin);
    choice.best->least_bytes = estimator.least_bytes(choice.best->block);
    return choice;
  }

  [[noreturn]] void explain_failure(const Layer& layer, const Estimator& estimator,
                                    const std::optional<MappingPin>& pin) const {
    const int64_t sram_bytes = config_.sram.size_bytes;
    const int64_t least_bytes = estimator.least_bytes(smallest_block(layer));
    if (!pin || least_bytes > sram_bytes) {
      fail(Failure::bad_input,
           "sram.size is too small: layer {} needs at least {} bytes, and {} are available",
           quote(layer.name), least_bytes, sram_bytes);
    }
    const Dims block = pin->block.value_or(smallest_block(layer));
    if (const int64_t bytes = estimator.least_bytes(block); bytes > sram_bytes) {
      pinned_.refuse_pin(
          layer, fmt::format("the block needs {} bytes, but sram.size is {}", bytes, sram_bytes));
    }
    if (!estimator.allows(block)) {
      pinned_.refuse_pin(layer,
                         "the layer cannot take that block: a cut reduction needs a batch of 1 and "
                         "must fit accumulator.size, and float sums must keep their order");
    }
    pinned_.refuse_pin(
        layer, fmt::format("pixel_ways times channel_ways must be at most tiles, which is {}",
                           config_.tiles));
  }

  const Network& network_;
  const Config& config_;
  const PinnedMappings& pinned_;
  std::vector<std::optional<InheritedBlocks>> left_;  // For each storage, by its latest writer.
  std::map<SearchKey, MappingChoice> known_;
};

}  // namespace

Plan make_plan(const Network& network, const Config& config, const PinnedMappings& pinned) {
  Plan plan{.residency = plan_residency(network, config)};
  LayerMapper mapper(network, config, pinned);
  for (size_t number = 0; number < network.layers.size(); ++number) {
    const MappingChoice choice = mapper.map(number, plan.residency.contexts[number]);
    plan.mappings.push_back(*choice.best);
    plan.runners_up.push_back(choice.runner_up);
  }
  return plan;
}

std::string to_text(const Network& network, const Plan& plan) {
  std::string text;
  for (size_t number = 0; number < network.layers.size(); ++number) {
    const Layer& layer = network.layers[number];
    const Mapping& mapping = plan.mappings[number];
    const LayerContext& context = plan.residency.contexts[number];
    text += fmt::format("{} {} in cascade {}: {}, {} of {} bytes, {:.0f} cycles{}\n",
                        quote(layer.name), to_text(layer.loops),
                        plan.residency.cascade_starts[number], to_text(mapping), mapping.sram_bytes,
                        context.free_bytes, mapping.cycles, context.output_stays ? ", stays" : "");
  }
  return text;
}

}  // namespace tosim
