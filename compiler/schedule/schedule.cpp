#include "compiler/schedule/schedule.h"

#include <algorithm>
#include <utility>

#include "model/base/limits.h"
#include "model/base/spelling.h"

namespace tosim {
namespace {

/// An activation of more blocks than this passes through DRAM, which bounds the time that goes on
/// searching them.
constexpr int64_t kMostActivationBlocks = 1 << 14;

/// A reduction step has a command, a wait and a signal, and at least one load with its signal.
constexpr double kLeastCommandsPerStep = 5;

/// Refuses a plan that cannot fit the limit, before any time or memory goes on its waves.
void check_command_count(const Network& network, const Plan& plan) {
  double commands = 0;
  for (size_t number = 0; number < network.layers.size(); ++number) {
    const Layer& layer = network.layers[number];
    const Waves waves(layer, plan.mappings[number]);
    commands += kLeastCommandsPerStep * static_cast<double>(waves.block_count()) *
                static_cast<double>(waves.reduction_steps());
    if (commands > limits::kCommands) {
      fail(Failure::bad_input,
           "by layer {} the program is past the limit of {} commands; a larger sram.size or "
           "accumulator.size needs fewer",
           quote(layer.name), limits::kCommands);
    }
  }
}

/// In how many blocks each storage is written.
std::vector<int64_t> count_blocks(const Network& network, const Plan& plan) {
  std::vector<int64_t> counts(network.storages.size());
  for (size_t number = 0; number < network.layers.size(); ++number) {
    const Layer& layer = network.layers[number];
    if (!layer.output) continue;
    counts[layer.output->storage] += Waves(layer, plan.mappings[number]).block_count();
  }
  return counts;
}

/// How many waves a producer keeps ahead of its consumer. One gives a unit work while a result is
/// on its way. Along the many layers of a softmax or a norm, though, such leads would add up to
/// more than the SRAM holds.
int32_t lead_waves(const Layer& producer, const Layer& consumer) {
  return producer.is_row_wise() && consumer.is_row_wise() ? 0 : 1;
}

/// Until renumber_waves(), waves are numbered as they were listed: layer by layer.
class Scheduler {
 public:
  Scheduler(const Network& network, const Plan& plan)
      : network_(network),
        plan_(plan),
        uses_(network),
        block_counts_(count_blocks(network, plan)),
        schedule_{.activations = ActivationBlocks(network.storages.size())} {}

  Schedule run() && {
    const auto layer_count = static_cast<int32_t>(network_.layers.size());
    for (const Storage& storage : network_.storages) {
      ActivationBlocks& activations = schedule_.activations;
      if (storage.given)
        activations.all[activations.add(storage.given->elements, 0)].is_given = true;
    }
    for (int32_t layer = 0; layer < layer_count; ++layer) list_waves(layer);

    // A layer that is in no cascade counts as a cascade of one.
    const std::vector<int32_t>& starts = plan_.residency.cascade_starts;
    for (int32_t layer = 0; layer < layer_count; ++layer) {
      const bool ends_cascade = layer + 1 == layer_count || starts[layer + 1] != starts[layer];
      if (ends_cascade) order_cascade(starts[layer], layer);
    }

    renumber_waves();
    return std::move(schedule_);
  }

 private:
  struct LayerWaves {
    int32_t first = 0;
    int32_t last = 0;
    int32_t next = 0;  // The first that has no place in the order yet.
  };

  /// Lists a layer's waves, with the activation blocks that each reads and makes.
  void list_waves(int32_t number) {
    const Layer& layer = network_.layers[number];
    const LayerContext& context = plan_.residency.contexts[number];
    const bool makes_blocks =
        context.output_stays &&
        (block_counts_[layer.output->storage] <= kMostActivationBlocks || context.stripe_rows > 0 ||
         network_.storages[layer.output->storage].given);
    const bool reads_blocks = std::ranges::any_of(layer.inputs, [&](const Operand& input) {
      return schedule_.activations.covers(input.view.storage);
    });
    const Waves waves(layer, plan_.mappings[number]);
    const auto first = static_cast<int32_t>(schedule_.waves.size());
    const auto last = static_cast<int32_t>(first + waves.count() - 1);
    layer_waves_.push_back({.first = first, .last = last, .next = first});
    needed_waves_.resize(last + 1);

    for (int32_t wave = first; wave <= last; ++wave) {
      schedule_.waves.push_back({.layer = number, .number = wave - first});
      if (!makes_blocks && !reads_blocks) continue;
      const std::vector<Assignment> assignments = waves.assignments(wave - first);
      for (const Operand& input : layer.inputs) {
        if (schedule_.activations.covers(input.view.storage)) note_reads(input, assignments, wave);
      }
      if (makes_blocks) add_blocks(*layer.output, assignments, wave);
    }
  }

  void add_blocks(const View& output, const std::vector<Assignment>& assignments, int32_t wave) {
    ActivationBlocks& activations = schedule_.activations;
    schedule_.waves[wave].first_block = static_cast<ActivationBlockId>(activations.all.size());
    for (const Assignment& assignment : assignments)
      activations.add(part_of(output, assignment.box), wave);
  }

  void note_reads(const Operand& input, const std::vector<Assignment>& assignments, int32_t wave) {
    std::optional<View> previous;  // Neighbouring tiles often read the same elements.
    for (const Assignment& assignment : assignments) {
      const Reach reach = reach_of(input, assignment.box);
      if (reach.empty() || reach.view == previous) continue;
      previous = reach.view;
      for (const RequestPart& part : schedule_.activations.split(sorted(reach.view))) {
        ActivationBlock& block = schedule_.activations.all[part.block];
        if (block.is_given) continue;
        if (!block.reading_waves.empty() && block.reading_waves.back() == wave) continue;
        block.reading_waves.push_back(wave);
        needed_waves_[wave].push_back(block.making_wave);
      }
    }
  }

  /// Nothing says which part of an input in DRAM a wave needs, so the layer waits for all of it.
  void note_dram_reads(int32_t layer, int32_t cascade_start) {
    std::vector<int32_t>& needed = needed_waves_[layer_waves_[layer].first];
    for (const Operand& input : network_.layers[layer].inputs) {
      if (schedule_.activations.covers(input.view.storage)) continue;
      for (const int32_t writer : uses_.writers[input.view.storage]) {
        if (writer >= cascade_start && writer < layer) needed.push_back(layer_waves_[writer].last);
      }
    }
  }

  void order_cascade(int32_t first_layer, int32_t last_layer) {
    for (int32_t layer = first_layer; layer <= last_layer; ++layer)
      note_dram_reads(layer, first_layer);
    // The last layer pulls most waves. The others then finish what nothing in the cascade reads.
    for (int32_t layer = last_layer; layer >= first_layer; --layer)
      order_through(layer_waves_[layer].last);
  }

  /// Adds a layer's waves up to this one to the order, each after those that it needs.
  void order_through(int32_t wave) {
    const int32_t layer = schedule_.waves[wave].layer;
    while (layer_waves_[layer].next <= wave) {
      const int32_t next = layer_waves_[layer].next;
      ++layer_waves_[layer].next;
      for (const int32_t needed : needed_waves_[next]) {
        const int32_t producer = schedule_.waves[needed].layer;
        const int32_t lead = lead_waves(network_.layers[producer], network_.layers[layer]);
        order_through(std::min(needed + lead, layer_waves_[producer].last));
      }
      order_.push_back(next);
    }
  }

  void renumber_waves() {
    std::vector<int32_t> new_numbers(order_.size());
    std::vector<ScheduledWave> ordered;
    ordered.reserve(order_.size());
    for (const int32_t wave : order_) {
      new_numbers[wave] = static_cast<int32_t>(ordered.size());
      ordered.push_back(schedule_.waves[wave]);
    }
    schedule_.waves = std::move(ordered);
    for (ActivationBlock& block : schedule_.activations.all) {
      block.making_wave = new_numbers[block.making_wave];
      for (int32_t& wave : block.reading_waves) wave = new_numbers[wave];
      std::sort(block.reading_waves.begin(), block.reading_waves.end());
    }
  }

  const Network& network_;
  const Plan& plan_;
  Uses uses_;
  std::vector<int64_t> block_counts_;  // For each storage.
  Schedule schedule_;
  std::vector<LayerWaves> layer_waves_;
  std::vector<std::vector<int32_t>> needed_waves_;  // For each wave.
  std::vector<int32_t> order_;
};

}  // namespace

Schedule make_schedule(const Network& network, const Plan& plan) {
  check_command_count(network, plan);
  return Scheduler(network, plan).run();
}

std::string to_text(const Network& network, const Schedule& schedule) {
  std::string text;
  for (const ScheduledWave& wave : schedule.waves)
    text += fmt::format("wave {} of {}\n", wave.number, quote(network.layers[wave.layer].name));
  for (const ActivationBlock& block : schedule.activations.all) {
    const View& elements = block.frame.elements;
    text += fmt::format("activation block of {} at {}, shape {}: waves {} to {}\n",
                        quote(network.storages[elements.storage].name), elements.offset,
                        to_text(elements.shape), block.making_wave, block.last_wave());
  }
  return text;
}

}  // namespace tosim
