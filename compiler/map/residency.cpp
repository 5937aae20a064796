#include "compiler/map/residency.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/map/attention.h"
#include "compiler/map/channel_stripes.h"
#include "compiler/map/overlap.h"
#include "compiler/map/shared_homes.h"

namespace tosim {
namespace {

// The shares and limits in this file are tuned heuristics.

/// Whole activations may take this share of all the SRAM. The rest is for the layers' buffers.
constexpr double kActivationShare = 0.8;

/// An attention leaves whole activations, such as its queries and results, at least the first
/// share. With them it may fill the second, so its products' buffers give way a little.
constexpr double kShareBesideAttention = 0.15;
constexpr double kFullestAttentionShare = 0.95;

/// Two layers cascade if what is live between them exceeds this share of all the SRAM.
constexpr double kCrowdedShare = 0.55;

/// The weights of a whole cascade may take this share of one tile's SRAM, since any tile may need
/// all of them for each stripe.
constexpr double kCascadeWeightShare = 0.4;

/// Stripes of channels are taken where the halo of a stripe of rows would fill the first share of
/// all the SRAM. One of them may fill the second.
constexpr double kLeastSavedHaloShare = 0.05;
constexpr double kChannelStripeShare = 0.07;

/// The most layers in a cascade. Each one that joins leaves the others less room.
constexpr int32_t kLongestCascade = 64;

/// However many activations are live, a layer may count on one part in this many of the SRAM.
constexpr int64_t kLeastFreeParts = 8;

/// In a cascade, the stripes that wait may fill one part in this many of the free SRAM.
constexpr int64_t kStripeParts = 2;

/// A cascade's free SRAM is cut into a part for each layer's buffers, and this many for stripes.
constexpr int64_t kSpareCascadeParts = 2;

/// The bytes that a layer needs again for every stripe: those of the operands, such as weights,
/// that do not change from pixel to pixel. None if the layer cannot be in a cascade.
std::optional<int64_t> cascade_weight_bytes(const Network& network, const Layer& layer) {
  if (!layer.output || layer.as<IndexedKernel>() != nullptr || layer.runs_once ||
      network.storages[layer.output->storage].is_rewritten)
    return std::nullopt;
  int64_t bytes = 0;
  for (const Operand& input : layer.inputs) {
    const Storage& storage = network.storages[input.view.storage];
    uint32_t striped_loops = (1U << (layer.parallel_loops - 1)) - 1;
    // A layer without pixel loops takes its activations in stripes along the channel loop.
    if (layer.parallel_loops == 1 && storage.kind != Storage::Kind::constant) striped_loops = 1;
    if ((input.loop_mask() & striped_loops) == 0)
      bytes += distinct_element_count(input.view) * storage.element_bytes;
  }
  return bytes;
}

/// Whether a layer's waves go through an input from its start to its end. They do if a parallel
/// loop walks along the input's outermost axis.
bool walks_along(const Layer& layer, const Operand& input) {
  for (const int64_t axis : storage_order(input.view)) {
    if (!input.view.moves_along(static_cast<int>(axis))) continue;
    const std::optional<int> loop = input.axes[axis].loop;
    return loop && *loop < layer.parallel_loops && layer.loops[*loop] > 1;
  }
  return false;
}

/// When all of an activation may be live: from the start of the cascade that first writes it, to
/// the end of the cascade that last reads it.
struct WholeLifetime {
  int32_t first_layer = 0;
  int32_t last_layer = 0;
};

class ResidencyPlanner {
 public:
  ResidencyPlanner(const Network& network, const Config& config)
      : network_(network),
        config_(config),
        uses_(network),
        layer_count_(static_cast<int32_t>(network.layers.size())),
        total_sram_bytes_(static_cast<double>(config.tiles * config.sram.size_bytes)),
        cascade_starts_(layer_count_),
        has_channel_stripes_(layer_count_),
        attention_(layer_count_),
        whole_bytes_after_(layer_count_) {
    std::iota(cascade_starts_.begin(), cascade_starts_.end(), 0);
  }

  Residency plan() && {
    find_activations();
    if (config_.compiler.stripes && config_.compiler.overlap_layers) {
      if (config_.compiler.keep_on_chip) note_attention();
      form_cascades();
      turn_cascades();
    }
    admit_whole_activations();
    const std::vector<int64_t> cascaded_bytes = cascaded_bytes_by_layer();
    std::vector<LayerContext> contexts;
    for (int32_t number = 0; number < layer_count_; ++number)
      contexts.push_back(context_of(number, cascaded_bytes[number]));
    return {.stays = std::move(stays_),
            .contexts = std::move(contexts),
            .cascade_starts = std::move(cascade_starts_)};
  }

 private:
  StorageId storage_count() const { return static_cast<StorageId>(network_.storages.size()); }
  /// That are made.
  int64_t bytes_of(StorageId id) const {
    const Storage& storage = network_.storages[id];
    const int64_t given_count = storage.given ? storage.given->elements.shape.product() : 0;
    return (storage.count - given_count) * storage.element_bytes;
  }
  int32_t first_writer(StorageId id) const { return uses_.writers[id].front(); }
  int32_t last_reader(StorageId id) const { return uses_.readers[id].back(); }

  int32_t last_of_cascade(int32_t layer) const {
    while (layer + 1 < layer_count_ && cascade_starts_[layer + 1] == cascade_starts_[layer])
      ++layer;
    return layer;
  }

  /// None for a cascaded activation, which is made and used up within one cascade.
  std::optional<WholeLifetime> whole_lifetime(StorageId id) const {
    const int32_t first_layer = cascade_starts_[first_writer(id)];
    if (cascade_starts_[last_reader(id)] == first_layer) return std::nullopt;
    return WholeLifetime{.first_layer = first_layer,
                         .last_layer = last_of_cascade(last_reader(id))};
  }

  /// At first, everything that could stay is taken to do so.
  void find_activations() {
    for (StorageId id = 0; id < storage_count(); ++id) {
      const bool is_activation = !uses_.writers[id].empty() && !uses_.readers[id].empty();
      const Storage& storage = network_.storages[id];
      stays_.push_back(is_activation && !storage.in_dram &&
                       (config_.compiler.keep_on_chip || storage.given));
    }
  }

  /// What would be live just before each layer if there were no cascades.
  std::vector<int64_t> live_bytes_before_layers() const {
    std::vector<int64_t> bytes(layer_count_ + 1);  // At first, the change from the layer before.
    for (StorageId id = 0; id < storage_count(); ++id) {
      if (!stays_[id]) continue;
      bytes[first_writer(id) + 1] += bytes_of(id);
      bytes[last_reader(id) + 1] -= bytes_of(id);
    }
    std::partial_sum(bytes.begin(), bytes.end(), bytes.begin());
    return bytes;
  }

  /// That an attention takes on all tiles, before any whole activation does.
  int64_t claimed_bytes(const AttentionPlan& plan) const {
    const double most_bytes = (kActivationShare - kShareBesideAttention) * total_sram_bytes_;
    return std::min(plan.tile_bytes() * config_.tiles, static_cast<int64_t>(most_bytes));
  }

  void note_attention() {
    for (const AttentionPlan& plan : plan_attention(network_, config_)) {
      for (int32_t number = plan.first_layer; number <= plan.last_layer; ++number) {
        attention_[number] = plan;
        if (number < plan.last_layer) whole_bytes_after_[number] = claimed_bytes(plan);
      }
    }
  }

  /// For the buffers of each of an attention's products, on one tile.
  int64_t product_bytes(const AttentionPlan& plan) const {
    const int64_t whole_bytes = whole_bytes_after_[plan.first_layer] - claimed_bytes(plan);
    const auto room_bytes = static_cast<int64_t>(kFullestAttentionShare * total_sram_bytes_);
    const int64_t left_bytes = (room_bytes - whole_bytes) / config_.tiles - plan.stripe_bytes;
    return std::clamp<int64_t>(left_bytes / 2, 0, plan.product_bytes);
  }

  void form_cascades() {
    const std::vector<int64_t> live_bytes = live_bytes_before_layers();
    const double weight_limit = kCascadeWeightShare * static_cast<double>(config_.sram.size_bytes);
    bool is_open = false;      // Whether another layer may join the cascade so far.
    int64_t open_weights = 0;  // Of that cascade.
    for (int32_t number = 0; number < layer_count_; ++number) {
      if (attention_[number]) {
        cascade_starts_[number] = attention_[number]->first_layer;
        is_open = false;
        continue;
      }
      const std::optional<int64_t> weights =
          cascade_weight_bytes(network_, network_.layers[number]);
      const bool is_crowded =
          static_cast<double>(live_bytes[number]) > kCrowdedShare * total_sram_bytes_;
      const bool can_join = weights && is_open &&
                            static_cast<double>(*weights + open_weights) <= weight_limit &&
                            number - cascade_starts_[number - 1] < kLongestCascade;
      if (is_crowded && can_join) {
        cascade_starts_[number] = cascade_starts_[number - 1];
        open_weights += *weights;
      } else {
        is_open = weights.has_value();
        open_weights = weights.value_or(0);
      }
    }
  }

  /// Lets the first two layers of a cascade take stripes of channels, where rows serve them badly.
  /// That ends the cascade, so the second's whole result must fit, or else have been whole anyway.
  void turn_cascades() {
    const std::vector<int64_t> live_bytes = live_bytes_before_layers();
    for (int32_t first = 0; first + 1 < layer_count_; first = last_of_cascade(first) + 1) {
      const int32_t last = last_of_cascade(first);
      if (last == first || attention_[first]) continue;
      const std::optional<int64_t> halo_bytes =
          halo_saved_by_channel_stripes(network_, uses_, config_, first);
      if (!halo_bytes ||
          static_cast<double>(*halo_bytes) < kLeastSavedHaloShare * total_sram_bytes_)
        continue;
      const int32_t next = first + 2;
      const bool result_fits =
          static_cast<double>(live_bytes[next]) <= kActivationShare * total_sram_bytes_;
      if (last >= next && !result_fits) continue;
      has_channel_stripes_[first] = true;
      has_channel_stripes_[first + 1] = true;
      for (int32_t number = next; number <= last; ++number) cascade_starts_[number] = next;
    }
  }

  /// Admits the activations that hold SRAM for the shortest time first, and sends those that then
  /// do not fit to DRAM.
  void admit_whole_activations() {
    std::vector<std::pair<int32_t, StorageId>> by_duration;
    for (StorageId id = 0; id < storage_count(); ++id) {
      if (!stays_[id]) continue;
      if (const std::optional<WholeLifetime> lifetime = whole_lifetime(id))
        by_duration.emplace_back(lifetime->last_layer - lifetime->first_layer, id);
    }
    std::sort(by_duration.begin(), by_duration.end());
    for (const auto& [duration, id] : by_duration) {
      // A layer frees its input as it makes its output, so what must fit is what is live between
      // two layers. The cascade that last reads an activation uses it up.
      const auto begin = whole_bytes_after_.begin() + cascade_starts_[first_writer(id)];
      // An attention, though, needs all its room from the start.
      const int32_t reader = last_reader(id);
      const auto end =
          whole_bytes_after_.begin() + cascade_starts_[reader] + (attention_[reader] ? 1 : 0);
      const int64_t peak_bytes = *std::max_element(begin, end) + bytes_of(id);
      stays_[id] = static_cast<double>(peak_bytes) <= kActivationShare * total_sram_bytes_ ||
                   network_.storages[id].given;
      if (!stays_[id]) continue;
      for (auto bytes = begin; bytes != end; ++bytes) *bytes += bytes_of(id);
    }
  }

  /// Whether each layer works on one stripe after another. The first of a cascade does, and so does
  /// a layer that walks along what such a layer of its cascade makes.
  std::vector<bool> layers_that_follow_stripes() const {
    std::vector<bool> follows(layer_count_);
    for (int32_t number = 0; number < layer_count_; ++number) {
      const Layer& layer = network_.layers[number];
      follows[number] = cascade_starts_[number] == number;
      for (const Operand& input : layer.inputs) {
        if (!stays_[input.view.storage] || !walks_along(layer, input)) continue;
        const int32_t writer = first_writer(input.view.storage);
        if (writer >= cascade_starts_[number] && follows[writer]) follows[number] = true;
      }
    }
    return follows;
  }

  /// The whole size of the cascaded activations that are live during each layer that follows the
  /// stripes. Smaller blocks would not help any other layer.
  std::vector<int64_t> cascaded_bytes_by_layer() const {
    const std::vector<bool> follows = layers_that_follow_stripes();
    std::vector<int64_t> bytes(layer_count_);
    for (StorageId id = 0; id < storage_count(); ++id) {
      if (!stays_[id] || whole_lifetime(id)) continue;
      for (int32_t number = first_writer(id); number <= last_reader(id); ++number) {
        if (follows[number]) bytes[number] += bytes_of(id);
      }
    }
    return bytes;
  }

  /// What the whole activations leave of one tile's SRAM during a layer's cascade. Those from
  /// before it shrink as those for after it grow, so the smaller of the two counts half.
  int64_t free_bytes_during(int32_t number) const {
    const int32_t start = cascade_starts_[number];
    const int64_t before = start > 0 ? whole_bytes_after_[start - 1] : 0;
    const int64_t after = whole_bytes_after_[number];
    const int64_t live_bytes = std::max(before, after) + std::min(before, after) / 2;
    const int64_t sram_bytes = config_.sram.size_bytes;
    return std::max(sram_bytes / kLeastFreeParts, sram_bytes - live_bytes / config_.tiles);
  }

  LayerContext context_of(int32_t number, int64_t cascaded_bytes) const {
    const Layer& layer = network_.layers[number];
    const int64_t cascade_length = last_of_cascade(number) - cascade_starts_[number] + 1;
    const int64_t free_bytes = free_bytes_during(number);
    LayerContext context{.free_bytes = free_bytes,
                         .output_stays = layer.output && stays_[layer.output->storage],
                         .in_cascade = cascade_length > 1};
    for (size_t input = 0; input < layer.inputs.size(); ++input) {
      const StorageId id = layer.inputs[input].view.storage;
      if (stays_[id] && !network_.storages[id].given) context.inputs_on_chip |= 1U << input;
    }
    if (const std::optional<AttentionPlan>& plan = attention_[number]) {
      context.free_bytes = layer.is_row_wise() ? plan->tile_bytes() : product_bytes(*plan);
      context.stripe_rows = plan->stripe_rows;
      context.deals_rows = has_result_for_each_row(layer, network_.layers[plan->first_layer]);
      return context;
    }
    if (!context.in_cascade) return context;
    if (has_channel_stripes_[number]) {
      context.has_channel_stripes = true;
      context.free_bytes = free_bytes / cascade_length;
      context.cascaded_bytes = cascaded_bytes;
      context.stripe_bytes = static_cast<int64_t>(kChannelStripeShare * total_sram_bytes_);
      return context;
    }

    context.free_bytes = free_bytes / (cascade_length + kSpareCascadeParts) +
                         cascade_weight_bytes(network_, layer).value_or(0);
    // The blocks of a layer on the array are kept small by its share of the SRAM alone.
    if (layer.as<MacKernel>() == nullptr) {
      context.cascaded_bytes = cascaded_bytes;
      context.stripe_bytes = free_bytes * config_.tiles / kStripeParts;
    }
    return context;
  }

  const Network& network_;
  const Config& config_;
  Uses uses_;
  int32_t layer_count_;
  double total_sram_bytes_;
  std::vector<bool> stays_;
  std::vector<int32_t> cascade_starts_;
  std::vector<bool> has_channel_stripes_;                // For each layer.
  std::vector<std::optional<AttentionPlan>> attention_;  // For each layer.
  std::vector<int64_t> whole_bytes_after_;  // Of the admitted activations, after each layer.
};

}  // namespace

Residency plan_residency(const Network& network, const Config& config) {
  Residency residency = ResidencyPlanner(network, config).plan();
  if (config.compiler.overlap_layers) {
    plan_overlap(network, config, residency);
    plan_prefetching(network, config, residency);
  }
  plan_shared_homes(network, config, residency);
  return residency;
}

}  // namespace tosim
