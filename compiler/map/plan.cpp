#include "compiler/map/plan.h"

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "compiler/map/residency.h"
#include "compiler/map/search.h"
#include "model/base/spelling.h"

namespace tosim {
namespace {

class LayerMapper {
 public:
  LayerMapper(const Network& network, const Config& config, const PinnedMappings& pinned,
              KnownMappings& known)
      : network_(network),
        config_(config),
        pinned_(pinned),
        known_(known),
        left_(network.storages.size()) {}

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
    const auto search_on = [&](const Config& config) {
      return search(layer, config, context, inherited, pin);
    };
    const MappingChoice choice =
        pin ? search_on(config_)
            : known_.find(network_, layer, config_, context, inherited, search_on);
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

  MappingChoice search(const Layer& layer, const Config& config, const LayerContext& context,
                       std::span<const InheritedBlocks> inherited,
                       const std::optional<MappingPin>& pin) const {
    Estimator estimator(network_, layer, config, context, inherited);
    MappingChoice choice = search_mappings(layer, config, context, inherited, estimator, pin);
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
  KnownMappings& known_;
  std::vector<std::optional<InheritedBlocks>> left_;  // For each storage, by its latest writer.
};

}  // namespace

Plan make_plan(const Network& network, const Config& config, const PinnedMappings& pinned,
               KnownMappings& known) {
  Plan plan{.residency = plan_residency(network, config)};
  LayerMapper mapper(network, config, pinned, known);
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
