#include "compiler/map/known_mappings.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tosim {
namespace {

/// Beyond either limit all is forgotten, so a sweep of any length keeps about 15 MB at most.
constexpr int64_t kMostEntries = 8192;
constexpr int64_t kMostConfigs = 512;

/// With their defaults in place of the keys that do not bear on a layer's search.
Config config_seen_by(const Layer& layer, Config config) {
  if (layer.as<MacKernel>() != nullptr) {
    config.vector = {};
  } else if (layer.as<FourierKernel>() == nullptr) {
    config.mac_array = {};
    config.accumulator = {};
  }
  if (layer.as<PoolKernel>() == nullptr) config.pooling = {};
  // These have had their effect on the layers and their contexts.
  for (const auto spent : {&CompilerSettings::fold_padding, &CompilerSettings::alias_layouts,
                           &CompilerSettings::fuse_elementwise, &CompilerSettings::split_reductions,
                           &CompilerSettings::keep_on_chip, &CompilerSettings::stripes})
    config.compiler.*spent = true;
  return config;
}

class SearchKey {
 public:
  void add_context(const LayerContext& context) {
    add(context.free_bytes, context.inputs_on_chip, context.output_stays, context.in_cascade,
        context.has_channel_stripes, context.cascaded_bytes, context.stripe_bytes);
    add(context.inputs_in_l2, context.output_in_l2, context.free_l2_bytes);
    add(context.overlap_cycles, context.crowds_prefetching, context.stripe_rows,
        context.deals_rows);
  }

  void add_operands(const Network& network, const Layer& layer) {
    add(layer.parallel_loops, layer.inputs.size(), layer.output.has_value());
    add_list(layer.loops);
    Layer::for_each_view(layer, [&](const View& view, bool /*writes*/) {
      const Storage& storage = network.storages[view.storage];
      add(storage.element_bytes, storage.channels, storage.kind,
          std::bit_cast<int64_t>(storage.coded_share.value_or(0)));
      add_list(view.shape);
      add_list(view.strides);
    });
    constexpr int kNoLoop = -1;
    for (const Operand& input : layer.inputs) {
      for (const AxisMap& map : input.axes) {
        add(map.loop.value_or(kNoLoop), map.kernel.value_or(kNoLoop), map.stride, map.dilation,
            map.origin, map.divisor, map.reach);
      }
    }
  }

  void add_kernel(const Layer& layer, const Config& config) {
    add(layer.kernel.index());
    if (const auto* mac = layer.as<MacKernel>()) {
      const MacCommand& command = mac->command;
      add(command.input_type, command.weight_type, command.accumulator_type, command.output_type());
      add(command.depth_multiplier, command.sparse_group, command.packed_weights,
          command.input_scales.has_value(), command.weight_scales.has_value());
    }
    if (const auto* fourier = layer.as<FourierKernel>()) add(fourier->transform.real_input);
    if (const auto* chain = layer.as<ChainKernel>())
      add(chain_work(config, chain->steps, /*outputs=*/1).term_cycles);
    if (const auto* reduce = layer.as<ReduceKernel>())
      add(reduce->op.function, reduce->op.input_type);
    if (const auto* pool = layer.as<PoolKernel>()) add(pool->op.function, pool->op.input_type);
    if (const auto* resize = layer.as<ResizeKernel>())
      add(resize->op.bilinear, resize->op.input_type);
  }

  void add_inherited(const Layer& layer, const InheritedBlocks& blocks) {
    const int64_t distance = blocks.first_block.offset - layer.inputs[blocks.input].view.offset;
    add(blocks.input, blocks.pixel_ways, blocks.channel_ways, distance);
    add_list(blocks.first_block.shape);
    add_list(blocks.first_block.strides);
  }

  std::vector<int64_t> numbers;

 private:
  void add(auto... values) { numbers.insert(numbers.end(), {static_cast<int64_t>(values)...}); }
  void add_list(const Dims& values) {
    add(values.size());
    numbers.insert(numbers.end(), values.begin(), values.end());
  }
};

}  // namespace

MappingChoice KnownMappings::find(const Network& network, const Layer& layer, const Config& config,
                                  const LayerContext& context,
                                  std::span<const InheritedBlocks> inherited,
                                  const Search& search) {
  if (entry_count_ >= kMostEntries || std::ssize(by_config_) >= kMostConfigs) {
    by_config_.clear();
    entry_count_ = 0;
  }
  const Config seen = config_seen_by(layer, config);
  const auto known =
      std::ranges::find(by_config_.rbegin(), by_config_.rend(), seen, &ForConfig::config);
  ForConfig& own =
      known != by_config_.rend() ? *known : by_config_.emplace_back(ForConfig{.config = seen});

  SearchKey key;
  key.add_context(context);
  key.add_operands(network, layer);
  key.add_kernel(layer, seen);
  for (const InheritedBlocks& blocks : inherited) key.add_inherited(layer, blocks);
  if (const auto entry = own.choices.find(key.numbers); entry != own.choices.end())
    return entry->second;

  const MappingChoice choice = search(seen);
  own.choices.emplace(key.numbers, choice);
  ++entry_count_;
  ++search_count_;
  return choice;
}

}  // namespace tosim
