#include "compiler/place/wave_placer.h"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "compiler/place/block_commands.h"
#include "compiler/place/join_taps.h"

namespace tosim {
namespace {

/// The array's first two operands are its input and its weights. The others, but for scales, feed
/// its output stage.
constexpr size_t kFirstOutputStageOperand = 2;

/// How the buffers of a step are laid out: for their purposes, or side by side as a last resort.
enum class BufferPacking : uint8_t { by_purpose, tight };

TaskLane lane_for(const Layer& layer) {
  if (layer.as<MacKernel>() != nullptr || layer.as<FourierKernel>() != nullptr)
    return TaskLane::mac;
  const bool only_moves = layer.as<MoveKernel>() != nullptr || layer.as<FillKernel>() != nullptr ||
                          layer.as<IndexedKernel>() != nullptr;
  return only_moves ? TaskLane::move : TaskLane::vector;
}

/// The array carries its sums in the accumulators; the vector unit needs SRAM for that.
bool carries_state_in_sram(const Layer& layer) {
  return layer.as<ReduceKernel>() != nullptr || layer.as<PoolKernel>() != nullptr;
}

/// A tile's command in the current step, and its buffers.
struct TileCommand {
  Assignment assignment;
  std::optional<ActivationBlockId> block;  // What its output becomes, if that stays on chip.
  PlacedBox placed;
  std::vector<std::optional<BufferId>> inputs;  // None for an input that the step does not read.
  std::vector<BufferId> to_load;
  std::optional<BufferId> output;  // Only in the last step.
  std::optional<BufferId> state;

  int32_t tile() const { return assignment.tile; }
};

/// In a softmax, the layer whose wave comes next, if each tile has the same rows in that one.
const Layer* next_on_same_stripes(const PlacementState& state, int32_t index) {
  const std::vector<ScheduledWave>& waves = state.schedule.waves;
  if (index + 1 == std::ssize(waves) || waves[index + 1].number != waves[index].number)
    return nullptr;
  for (const int32_t layer : {waves[index].layer, waves[index + 1].layer}) {
    const bool is_striped = state.plan.residency.contexts[layer].stripe_rows > 0;
    if (!is_striped || !state.network.layers[layer].is_row_wise()) return nullptr;
  }
  return &state.network.layers[waves[index + 1].layer];
}

class WavePlacer {
 public:
  WavePlacer(const PlacementState& state, int32_t index)
      : network_(state.network),
        residents_(state.residents),
        buffers_(state.buffers),
        loader_(state.loader),
        result_(state.result),
        index_(index),
        wave_(state.schedule.waves[index]),
        layer_(state.network.layers[wave_.layer]),
        tiles_(state.plan.tiles),
        mapping_(state.plan.mappings[wave_.layer]),
        record_(state.records[wave_.layer]),
        keeps_constants_(state.residents.keeps_constants_of(wave_.layer)),
        next_on_stripes_(next_on_same_stripes(state, index)) {}

  void place() {
    const Waves waves(layer_, mapping_);
    std::vector<TileCommand> commands = list_commands(waves);
    for (int64_t step = 0; step < waves.reduction_steps(); ++step) {
      buffers_.start_step(index_);
      for (TileCommand& command : commands) {
        command.placed.box = waves.step_box(command.assignment.box, step);
        command.placed.carry = {.first = step == 0, .last = step + 1 == waves.reduction_steps()};
        find_room(command);
      }
      load_inputs(commands);
      for (TileCommand& command : commands) compute(command);
      for (const TileCommand& command : commands) {
        release_inputs(command);
        if (command.placed.carry.last) finish_block(command);
      }
    }
    buffers_.release_dead_blocks();
  }

 private:
  std::vector<TileCommand> list_commands(const Waves& waves) const {
    const std::vector<Assignment> assignments = waves.assignments(wave_.number);
    std::vector<TileCommand> commands(assignments.size());
    for (int32_t number = 0; number < std::ssize(commands); ++number) {
      Assignment& assignment = commands[number].assignment;
      assignment = assignments[number];
      if (!tiles_.empty()) assignment.tile = tiles_[assignment.tile];
      if (wave_.first_block) commands[number].block = *wave_.first_block + number;
    }
    return commands;
  }

  void find_room(TileCommand& command) {
    const Carry carry = command.placed.carry;
    if (carry.first && !carry.last && carries_state_in_sram(layer_)) allocate_state(command);
    if (acquire_buffers(command, BufferPacking::by_purpose)) return;

    // The step's own buffers have cut the room up, so it starts again in an empty SRAM. Resident
    // ones outlast that, and must hold their constants when they are found again.
    for (const BufferId id : command.to_load) {
      if (buffers_[id].is_resident()) loader_.load(std::span(&id, 1), record_, keeps_constants_);
    }
    buffers_.clear_tile(command.tile());
    const bool fits = acquire_buffers(command, BufferPacking::tight);
    ensure(fits, "a block fits an empty SRAM");
  }

  void allocate_state(TileCommand& command) {
    const int64_t outputs = part_of(*layer_.output, command.placed.box).shape.product();
    command.state = buffers_.allocate_state(command.tile(), outputs * int64_t{sizeof(ReduceState)});
    command.placed.state_address = buffers_[*command.state].address();
  }

  /// Whether there was room for every operand.
  bool acquire_buffers(TileCommand& command, BufferPacking packing) {
    // What the tile has already is claimed first, so that making room for the rest cannot evict it.
    find_inputs(command);
    command.to_load.clear();
    command.to_load.reserve(layer_.inputs.size());
    for (size_t number = 0; number < layer_.inputs.size(); ++number) {
      if (command.inputs[number] || !reads_input(command.placed, number)) continue;
      command.inputs[number] = allocate_input(command, number, packing);
      if (!command.inputs[number]) return false;
    }

    if (!layer_.output || !command.placed.carry.last) return true;
    const View elements = sorted(part_of(*layer_.output, command.placed.box));
    const BufferPurpose purpose = command.block ? BufferPurpose::staying : BufferPurpose::passing;
    command.output = allocate(command.tile(), elements, purpose, packing);
    return command.output.has_value();
  }

  void find_inputs(TileCommand& command) {
    PlacedBox& placed = command.placed;
    placed.inputs.clear();
    placed.inputs.reserve(layer_.inputs.size());
    command.inputs.assign(layer_.inputs.size(), std::nullopt);
    for (size_t number = 0; number < layer_.inputs.size(); ++number) {
      placed.inputs.push_back(reach_of(layer_.inputs[number], placed.box));
      if (reads_input(placed, number))
        command.inputs[number] = buffers_.find(command.tile(), needed_part(placed, number));
    }
  }

  /// What must be in SRAM of an input.
  View needed_part(const PlacedBox& placed, size_t number) const {
    const Operand& input = layer_.inputs[number];
    if (mapping_.loads_whole(number)) return whole_of(input, network_.storages[input.view.storage]);
    return placed.inputs[number].view;
  }

  /// A step reads no input of which it meets only padding, and only the last has an output stage.
  bool reads_input(const PlacedBox& placed, size_t number) const {
    if (placed.inputs[number].empty()) return false;
    const auto* mac = layer_.as<MacKernel>();
    if (mac == nullptr || placed.carry.last || number < kFirstOutputStageOperand) return true;
    const auto operand = static_cast<int>(number);
    return mac->input_scales == operand || mac->weight_scales == operand ||
           mac->command.starts_from_bias();
  }

  /// A buffer that is among the command's `to_load`, or none if there is no room.
  std::optional<BufferId> allocate_input(TileCommand& command, size_t number,
                                         BufferPacking packing) {
    const View elements = sorted(needed_part(command.placed, number));
    for (const BufferId id : command.to_load) {
      if (buffers_[id].elements == elements) return id;  // As in x * x.
    }
    const Storage& storage = network_.storages[elements.storage];
    const bool is_constant = storage.kind == Storage::Kind::constant;
    std::optional<BufferId> id;
    if (is_constant && may_stay_on_own_tile(layer_.inputs[number]))
      id = buffers_.allocate_resident(command.tile(), elements, record_);
    if (!id) {
      const BufferPurpose purpose =
          is_constant || storage.given ? BufferPurpose::prefetch : BufferPurpose::passing;
      id = allocate(command.tile(), elements, purpose, packing);
    }
    if (id) command.to_load.push_back(*id);
    return id;
  }

  bool may_stay_on_own_tile(const Operand& constant) const {
    if (!keeps_constants_) return false;
    return residents_.replicates || sharers_of(layer_, mapping_, constant) == 1;
  }

  std::optional<BufferId> allocate(int32_t tile, const View& elements, BufferPurpose purpose,
                                   BufferPacking packing) {
    if (packing == BufferPacking::tight || mapping_.buffers == 1) purpose = BufferPurpose::single;
    const int64_t buffering = mapping_.buffers + mapping_.draining_steps;
    return buffers_.allocate(tile, elements, record_, purpose, buffering);
  }

  void load_inputs(const std::vector<TileCommand>& commands) {
    std::vector<std::vector<BufferId>> groups;  // Each shares one load.
    std::map<View, size_t, ViewOrder> group_numbers;
    for (const TileCommand& command : commands) {
      for (const BufferId id : command.to_load) {
        size_t number = groups.size();
        if (mapping_.multicast) {
          const auto entry = group_numbers.try_emplace(buffers_[id].elements, number).first;
          number = entry->second;
        }
        if (number == groups.size()) groups.emplace_back();
        groups[number].push_back(id);
      }
    }
    for (const std::vector<BufferId>& group : groups) {
      const bool is_staged = stages(buffers_[group[0]].elements.storage);
      loader_.load(group, record_, keeps_constants_,
                   is_staged ? std::optional(wave_.layer) : std::nullopt);
    }
  }

  bool stages(StorageId storage) const {
    for (size_t number = 0; number < layer_.inputs.size(); ++number) {
      if (mapping_.stages(number) && layer_.inputs[number].view.storage == storage) return true;
    }
    return false;
  }

  /// Turns the command's views of elements into views of bytes.
  void locate_operands(TileCommand& command) {
    PlacedBox& placed = command.placed;
    for (size_t number = 0; number < command.inputs.size(); ++number) {
      View& view = placed.inputs[number].view;
      if (const std::optional<BufferId> id = command.inputs[number]) {
        view = bytes_in(buffers_[*id], view);
      } else {
        view = {.storage = 0, .shape = view.shape, .strides = Dims::filled(view.rank(), 0)};
      }
    }
    if (command.output)
      placed.output = bytes_in(buffers_[*command.output], part_of(*layer_.output, placed.box));
    if (const auto* indexed = layer_.as<IndexedKernel>()) {
      placed.table = result_.dram.locate(indexed->table);
      if (indexed->marks) placed.marks = result_.dram.locate(*indexed->marks);
    }
  }

  /// A scatter has no output but its table.
  const Storage& written_storage() const {
    const View& written = layer_.output ? *layer_.output : layer_.as<IndexedKernel>()->table;
    return network_.storages[written.storage];
  }

  void touch_buffers(const TileCommand& command, TaskId task) {
    for (const std::optional<BufferId>& id : command.inputs) {
      if (id) buffers_.touch(*id, task);
    }
    if (command.output) buffers_.touch(*command.output, task);
    if (command.state) buffers_.touch(*command.state, task);
  }

  void compute(TileCommand& command) {
    locate_operands(command);
    const Storage& written = written_storage();
    const auto add_task = [&](Operation&& work) {
      const TaskId task =
          result_.tasks.add(lane_for(layer_), {.queue = {.tile = command.tile()},
                                               .layer = record_,
                                               .affects_timing = written.affects_timing,
                                               .operation = std::move(work)});
      touch_buffers(command, task);
      return task;
    };
    if (const auto* pad = layer_.as<PadKernel>()) {
      add_task(background_command(*pad, command.placed));
      if (command.placed.inputs[0].empty()) return;
    }
    Operation operation = box_command(layer_, command.placed, written.element_bytes);
    if (auto* mac = std::get_if<MacCommand>(&operation)) join_taps(*mac, buffers_.config());
    const TaskId task = add_task(std::move(operation));
    if (!layer_.logical || !command.placed.carry.last) return;
    const View part = part_of(*layer_.logical, command.placed.box);
    result_.blocks.push_back({.command = task,
                              .tensor = part.storage,
                              .offset = part.offset,
                              .shape = part.shape,
                              .strides = part.strides});
  }

  /// Whether every step of a reduction reads the same block of an input that these loops move.
  bool is_same_in_every_step(uint32_t moving_loops) const {
    for (int loop = layer_.parallel_loops; loop < layer_.loops.size(); ++loop) {
      const bool is_cut = mapping_.block[loop] != layer_.loops[loop];
      if (is_cut && (moving_loops & (1U << loop)) != 0) return false;
    }
    return true;
  }

  /// Whether the tile will need this block of an input again, and is to keep it until then.
  bool keeps_input(const TileCommand& command, size_t number) const {
    const uint32_t moving_loops =
        mapping_.loads_whole(number) ? 0 : layer_.inputs[number].loop_mask();
    if (!command.placed.carry.last && is_same_in_every_step(moving_loops)) return true;
    const auto reads_same = [&](const Operand& input) {
      return input.view == layer_.inputs[number].view;
    };
    if (next_on_stripes_ != nullptr && std::ranges::any_of(next_on_stripes_->inputs, reads_same))
      return true;
    const auto recurs = [&](std::optional<uint32_t> changing_loops) {
      return changing_loops && (*changing_loops & moving_loops) == 0;
    };
    return mapping_.holds(number) && (recurs(command.assignment.next_pixel_changes) ||
                                      recurs(command.assignment.next_channel_changes));
  }

  void release_inputs(const TileCommand& command) {
    for (size_t number = 0; number < command.inputs.size(); ++number) {
      const std::optional<BufferId> id = command.inputs[number];
      if (!id) continue;
      const bool is_passing_copy = !buffers_[*id].block && !buffers_[*id].is_resident();
      if (is_passing_copy && !keeps_input(command, number)) buffers_.release(*id);
    }
  }

  void finish_block(const TileCommand& command) {
    if (command.state) buffers_.release(*command.state);
    if (!command.output) return;
    if (command.block) {
      buffers_.mark_as_home(*command.output, *command.block);
      if (written_storage().kind == Storage::Kind::output) buffers_.store(*command.output);
    } else {
      buffers_.store(*command.output);
      buffers_.release(*command.output);
    }
  }

  const Network& network_;
  const Residents& residents_;
  Buffers& buffers_;
  Loader& loader_;
  PlacedNetwork& result_;
  const int32_t index_;
  const ScheduledWave& wave_;
  const Layer& layer_;
  const std::vector<int32_t>& tiles_;
  const Mapping& mapping_;
  const int32_t record_;
  const bool keeps_constants_;
  const Layer* next_on_stripes_;
};

}  // namespace

void place_wave(const PlacementState& state, int32_t index) { WavePlacer(state, index).place(); }

}  // namespace tosim
