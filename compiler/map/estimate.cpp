// The estimator's second half: what a mapping of the chosen block costs.
#include "compiler/map/estimate.h"

#include <algorithm>
#include <cmath>

#include "model/config/processor_groups.h"

namespace tosim {
namespace {

/// A typical command with its waits and signals: its size in the stream, and how many of those
/// go with it.
constexpr double kCommandBytes = 44;
constexpr double kControlCommands = 2;

/// What finds no room in SRAM crosses the DRAM's bus twice: out, and back in.
constexpr double kTripsPerSpill = 2;

// The weights from here on are heuristics. Each comment names the effect that a weight stands for,
// but its value is tuned and does not follow from the cycle model. `scripts/bench schedules` shows
// what a change does.

/// The share of their time for which the resources that do not set the pace still get in the way.
constexpr double kInterferenceShare = 0.1;

/// A block that is gathered on chip may lie across several activation blocks, with a copy for each.
constexpr double kCommandsPerGather = 1.5;

/// Where several tiles send to several, each sender waits for room at each receiver, and each
/// receiver for each sender's bytes. Those two waits take half as long to issue as a command.
constexpr double kCommandsPerPair = 0.5;

/// The first block of a constant can load during the layer before, which hides all but this share.
constexpr double kExposedPrefetchShare = 0.3;

/// Before a buffer can be used again, requests, data and signals have crossed the interconnect for
/// a load and for a store. Their latency is put at this many crossings.
constexpr int64_t kCrossingsPerBufferReuse = 8;

/// The next layer can start only on finished blocks, so it waits for this share of the last one.
constexpr double kHandoverShare = 1.0 / 8;

/// The layers that overlap share the blame for a late start, so each is charged this share of it.
/// More stripes than these gain less than their waits cost.
constexpr double kOverlapShare = 0.35;
constexpr int64_t kMostUsefulStripes = 3;

/// Where weights could load further ahead, each byte of a constant that a tile loads displaces this
/// share of a byte of them. Other buffers displace less, since neighbouring layers reuse their
/// room.
constexpr double kConstantCrowdingShare = 0.6;
constexpr double kBufferCrowdingShare = 0.1;

/// With no more waves than this, the short blocks at the edge are too few to reach every tile.
constexpr int64_t kMostUnevenWaves = 2;

/// Of mappings that are nearly as fast, the one with fewer commands and bursts takes less energy,
/// and less time to compile and to simulate. So each command of a tile is charged a share of the
/// layer's time, up to a limit, and each busy cycle of a link is charged a part of a cycle.
constexpr double kCommandPenaltyShare = 1.0 / 120;
constexpr double kLongestCommandPenaltyCycles = 300;
constexpr double kLinkPenaltyShare = 0.5;

/// A block that is used in place is already among the activations that the context leaves room
/// for. One part in this many is charged even so, for the time in which input and output overlap.
constexpr int64_t kInPlaceBlockParts = 2;

/// An input passes through the L2 if each of its blocks is loaded at least this often.
constexpr double kLeastStagedLoads = 1.5;

/// The time of a block whose channels or terms are only so full, over that of a full one. A short
/// block may save whole folds, or may only leave rows and columns of the array idle. As a
/// heuristic, this takes the geometric mean of saving in proportion and of saving nothing.
double partly_saved(double fullness) { return std::sqrt(fullness); }

double real(int64_t count) { return static_cast<double>(count); }

}  // namespace

/// What the busiest tile does under a mapping, and how many tiles there are at work.
struct Estimator::TileWork {
  int64_t pixel_waves = 1;
  int64_t channel_waves = 1;
  double steps = 1;
  double tiles = 1;
};

/// What one tile asks of one operand during the whole layer.
struct Estimator::OperandDemand {
  int64_t uses = 1;  ///< Of a block, counting each time anew.
  int64_t distinct_blocks = 1;
  int64_t all_blocks = 1;      ///< Of all tiles.
  int64_t held_bytes = 0;      ///< If each block stays until its last use.
  int64_t streamed_bytes = 0;  ///< If a block is loaded for each use.
  int64_t users = 1;           ///< The tiles that need a block,
  double sharers = 1;          ///< and those that share one load of it.
  bool is_in_place = false;    ///< Its blocks need no load or store.

  /// How often a block is loaded or stored.
  int64_t moves(bool is_held) const { return is_held ? distinct_blocks : uses; }
};

/// What moving the operands' blocks takes.
struct Estimator::LayerTraffic {
  double link_cycles = 0;          ///< Of one tile.
  ByMemory<double> memory_cycles;  ///< For all tiles.
  double sent_cycles = 0;          ///< On the links, for all tiles, with a multicast counted once.
  double commands = 0;             ///< Of all tiles, those that compute included.
  double exposed_cycles = 0;  ///< Before the first step and after the last, which nothing hides.
};

Estimator::OperandDemand Estimator::demand_of(const OperandFlow& flow, const Mapping& mapping,
                                              const TileWork& work) const {
  const ByLoopKind<int64_t>& variants = flow.variants;
  const int64_t pixel_blocks = std::min(work.pixel_waves, variants.pixel);
  const int64_t channel_blocks = std::min(work.channel_waves, variants.channel);
  OperandDemand demand{.uses = work.pixel_waves * work.channel_waves * variants.reduction,
                       .distinct_blocks = pixel_blocks * channel_blocks * variants.reduction,
                       .all_blocks = variants.pixel * variants.channel * variants.reduction};

  // A tile's waves are two nested loops. It has to hold the blocks of a whole inner loop at once,
  // unless the inner loop reuses one block and the outer loop never comes back to it.
  const int64_t inner_waves = mapping.channels_outer ? work.pixel_waves : work.channel_waves;
  const int64_t inner_blocks = mapping.channels_outer ? pixel_blocks : channel_blocks;
  const bool inner_reuses = inner_blocks < inner_waves;
  const bool outer_reuses = mapping.channels_outer ? channel_blocks < work.channel_waves
                                                   : variants.pixel == 1 && work.pixel_waves > 1;
  const int64_t live_blocks =
      variants.reduction * (inner_reuses && !outer_reuses ? 1 : inner_blocks);
  const int64_t prefetched_blocks = mapping.buffers - 1;
  demand.held_bytes =
      flow.bytes * std::min(demand.distinct_blocks, live_blocks + prefetched_blocks);
  demand.streamed_bytes = flow.bytes * std::min(demand.uses, mapping.buffers);

  const bool is_output = flow.operand == &output_;
  // The stripes of an attention, and heads with the same keys, share one matrix of a batch.
  const bool is_weights = layer_.as<MacKernel>() != nullptr && &flow == &flows_[1];
  const bool shares_in_batch =
      is_weights && (context_.stripe_rows > 0 || layer_.loops[MacKernel::kDepthLoop] > 1);
  if (variants.pixel == 1 || shares_in_batch)
    demand.users *= std::min(mapping.pixel_ways, blocks_.pixel / variants.pixel);
  if (variants.channel == 1) demand.users *= mapping.channel_ways;
  if (mapping.multicast && config_.interconnect.multicast && !is_output)
    demand.sharers = real(demand.users);

  const bool was_left_here = flow.matches_inherited &&
                             flow.inherited->pixel_ways == mapping.pixel_ways &&
                             flow.inherited->channel_ways == mapping.channel_ways;
  demand.is_in_place = was_left_here || (is_output && flow.on_chip);
  if (demand.is_in_place) {
    // The context leaves room for whole activations, but not for cascaded ones.
    if (!context_.in_cascade) demand.streamed_bytes = flow.bytes / kInPlaceBlockParts;
    demand.held_bytes = demand.streamed_bytes;
  }
  return demand;
}

/// Starts with every operand streamed. Then, in their order, it holds the inputs for which that
/// takes no more room, or saves loads and fits.
void Estimator::choose_held_inputs(std::span<const OperandDemand> demands, Mapping& mapping) const {
  mapping.held = 0;
  mapping.whole = 0;
  mapping.sram_bytes = state_bytes_;
  for (const OperandDemand& demand : demands)
    mapping.sram_bytes += demand.distinct_blocks == 1 ? demand.held_bytes : demand.streamed_bytes;
  for (size_t input = 0; input < layer_.inputs.size(); ++input) {
    const OperandDemand& demand = demands[input];
    if (flows_[input].whole_elements > 0) mapping.whole |= 1U << input;
    const int64_t extra_bytes =
        demand.distinct_blocks == 1 ? 0 : demand.held_bytes - demand.streamed_bytes;
    const bool saves_loads = demand.distinct_blocks < demand.uses;
    const bool fits = mapping.sram_bytes + extra_bytes <= context_.free_bytes;
    if (extra_bytes <= 0 || (saves_loads && fits)) {
      mapping.held |= 1U << input;
      mapping.sram_bytes += extra_bytes;
    }
  }
}

/// In their order, as far as the L2 has room for all their blocks.
void Estimator::choose_staged_inputs(std::span<const OperandDemand> demands,
                                     Mapping& mapping) const {
  mapping.staged = 0;
  double room_bytes = real(context_.free_l2_bytes);
  for (size_t input = 0; input < layer_.inputs.size() && room_bytes > 0; ++input) {
    const OperandFlow& flow = flows_[input];
    const OperandDemand& demand = demands[input];
    if (flow.on_chip || flow.memory == kL2) continue;
    const double visits = real(demand.moves(mapping.holds(input))) / real(demand.distinct_blocks);
    const double loads_per_block = visits * real(demand.users) / demand.sharers;
    const double bytes = real(demand.all_blocks * flow.bytes) * flow.coded_share.value_or(1);
    if (loads_per_block < kLeastStagedLoads || bytes > room_bytes) continue;
    mapping.staged |= 1U << input;
    room_bytes -= bytes;
  }
}

double Estimator::commands_per_load(const OperandFlow& flow, const OperandDemand& demand) {
  if (!flow.on_chip) return 1;
  return kCommandsPerGather + kCommandsPerPair * (flow.source_tiles - 1) * (demand.sharers - 1);
}

Estimator::LayerTraffic Estimator::traffic_of(std::span<const OperandDemand> demands,
                                              const Mapping& mapping, const TileWork& work) const {
  LayerTraffic traffic{.commands = work.steps * work.tiles,
                       .exposed_cycles = real(compute_.latency_cycles)};
  for (size_t number = 0; number < flows_.size(); ++number) {
    const OperandFlow& flow = flows_[number];
    const OperandDemand& demand = demands[number];
    if (demand.is_in_place) continue;
    const bool is_input = number < layer_.inputs.size();
    const double moves = real(demand.moves(is_input && mapping.holds(number)));
    const double loads_per_move = work.tiles / demand.sharers;
    const double memory_cycles_per_move = flow.memory_cycles * loads_per_move;
    const double commands_per_move = commands_per_load(flow, demand);
    const bool is_prefetched = flow.is_constant && config_.compiler.overlap_layers;
    const double exposed_share = is_prefetched ? kExposedPrefetchShare : 1;
    traffic.link_cycles += moves * flow.link_cycles;
    traffic.sent_cycles += moves * loads_per_move * flow.link_cycles;
    traffic.commands += moves * loads_per_move * commands_per_move;
    traffic.exposed_cycles += std::max(flow.link_cycles, memory_cycles_per_move) * exposed_share;
    if (is_input && mapping.stages(number)) {
      const double blocks = real(demand.all_blocks);
      traffic.memory_cycles[flow.memory] += blocks * flow.memory_cycles;
      traffic.memory_cycles[kL2] += (blocks + moves * loads_per_move) * flow.staged_cycles;
      traffic.commands += blocks;
    } else {
      traffic.memory_cycles[flow.memory] += moves * memory_cycles_per_move;
    }
  }
  traffic.memory_cycles[kDram] += work.steps * work.tiles * real(compute_.memory_cycles);
  const SharedMemory stream = shared_memory(config_, program_space(config_));
  traffic.memory_cycles[stream.space] += traffic.commands * kCommandBytes / stream.bytes_per_cycle;
  return traffic;
}

/// Short blocks at the edges save time only where the slowest tile gets its share of them.
double Estimator::compute_cycles(const Mapping& mapping, const TileWork& work) const {
  const bool pixels_even_out = mapping.pixel_ways == 1 || work.pixel_waves > kMostUnevenWaves;
  const double pixel_share = pixels_even_out ? fullness_.pixel : 1;
  const double channel_share = mapping.channel_ways == 1 ? partly_saved(fullness_.channel) : 1;
  const double share = pixel_share * channel_share * partly_saved(fullness_.reduction);
  return work.steps * real(compute_.busy_cycles) * share;
}

/// On a ring or a mesh, the traffic is taken to share the links that cross its middle. The shared
/// memories have as many.
double Estimator::route_cycles(const LayerTraffic& traffic) const {
  constexpr double kRingDirections = 2;
  if (config_.interconnect.topology == Topology::crossbar) return 0;
  if (config_.interconnect.topology == Topology::ring) return traffic.sent_cycles / kRingDirections;
  return traffic.sent_cycles / std::sqrt(real(config_.tiles));
}

double Estimator::spill_cycles(double bytes) const {
  const double in_l2 = std::min(bytes, real(context_.free_l2_bytes));
  return kTripsPerSpill *
         (in_l2 / config_.l2.bytes_per_cycle + (bytes - in_l2) / config_.dram.bytes_per_cycle);
}

/// The next layer waits for a share of the last block. And of the time for which the array and the
/// vector unit could work at once, that of one stripe is lost.
double Estimator::handover_cycles(const Mapping& mapping, const TileWork& work) const {
  const double last_block = kHandoverShare * real(compute_.busy_cycles * blocks_.reduction);
  const bool finishes_pixels_last = mapping.channels_outer && work.channel_waves > 1;
  int64_t stripes = finishes_pixels_last ? 1 : work.pixel_waves;
  if (layer_.parallel_loops == 1) stripes = work.channel_waves;  // As in the sums of rows.
  stripes = std::min(stripes, kMostUsefulStripes);
  return last_block + kOverlapShare * real(context_.overlap_cycles) / real(stripes);
}

/// The layer's time if all that it needs fits the SRAM, with the penalties for commands and links.
double Estimator::running_cycles(const Mapping& mapping, const TileWork& work,
                                 const LayerTraffic& traffic) const {
  const double compute = compute_cycles(mapping, work);
  const double link = std::max(traffic.link_cycles, route_cycles(traffic));
  const double dram = std::ranges::max(traffic.memory_cycles.values);
  const double command_cycles = real(issue_cycles(config_, std::llround(kCommandBytes) / 2)) +
                                kControlCommands * real(config_.command_processor.issue_cycles);
  const double processors = real(processor_of(config_, std::llround(work.tiles) - 1) + 1);
  const double issue = traffic.commands * command_cycles / processors;

  // One buffer is filled, used and emptied in turn. Several buffers divide that time among them.
  int64_t dram_latency = 0;
  for (const OperandFlow& flow : flows_) {
    if (!flow.on_chip)
      dram_latency = std::max(dram_latency, memory_latency_cycles(config_, flow.memory));
  }
  const double reuse_latency = real(compute_.latency_cycles + dram_latency +
                                    kCrossingsPerBufferReuse * config_.interconnect.latency_cycles);
  const double buffer_turns =
      (compute + std::max(link, dram) + (work.steps - 1) * reuse_latency) / real(mapping.buffers);

  const double pace = std::max({compute, link, dram, issue, buffer_turns});
  const double interference = kInterferenceShare * (compute + link + dram + issue - pace);
  const double handover = handover_cycles(mapping, work);
  const double command_penalty =
      std::min(kLongestCommandPenaltyCycles, kCommandPenaltyShare * pace);
  const double penalty = traffic.commands / work.tiles * command_penalty + kLinkPenaltyShare * link;
  return pace + interference + traffic.exposed_cycles + handover + penalty;
}

/// In a cascade, what waits for a wave and finds no room is spilled. Each wave over the pixels is
/// a stripe that shortens the wait. Waves over the channels are so only if a wave has one pixel,
/// or if the stripes are of channels.
double Estimator::cascade_spill_cycles(const Mapping& mapping, const TileWork& work) const {
  const bool has_one_pixel = block_pixels_ * mapping.pixel_ways == 1;
  const int64_t stripes = context_.has_channel_stripes
                              ? work.channel_waves
                              : work.pixel_waves * (has_one_pixel ? work.channel_waves : 1);
  const int64_t spilled_bytes =
      std::max<int64_t>(0, context_.cascaded_bytes - stripes * context_.stripe_bytes);
  return spill_cycles(real(spilled_bytes));
}

/// Buffers that exceed the free SRAM push as many bytes of activations out, on each tile. Where the
/// SRAM is so short, the L2 is taken to be full of other spills.
double Estimator::overflow_spill_cycles(const Mapping& mapping, const TileWork& work) const {
  const int64_t spilled_bytes = std::max<int64_t>(0, mapping.sram_bytes - context_.free_bytes);
  return kTripsPerSpill * work.tiles * real(spilled_bytes) / config_.dram.bytes_per_cycle;
}

/// What the inputs' buffers take on each tile could have held the weights of later layers.
double Estimator::crowding_cycles(std::span<const OperandDemand> demands,
                                  const Mapping& mapping) const {
  double bytes = 0;
  for (size_t input = 0; input < layer_.inputs.size(); ++input) {
    const OperandDemand& demand = demands[input];
    const bool is_held = mapping.holds(input);
    if (flows_[input].is_constant) {
      bytes += kConstantCrowdingShare * real(demand.moves(is_held) * flows_[input].bytes);
    } else if (!demand.is_in_place) {
      bytes += kBufferCrowdingShare * real(is_held ? demand.held_bytes : demand.streamed_bytes);
    }
  }
  return bytes * real(config_.tiles) / config_.dram.bytes_per_cycle;
}

void Estimator::estimate(Mapping& mapping) const {
  const int64_t pixel_waves = ceil_div(blocks_.pixel, mapping.pixel_ways);
  const int64_t channel_waves = ceil_div(blocks_.channel, mapping.channel_ways);
  const TileWork work{.pixel_waves = pixel_waves,
                      .channel_waves = channel_waves,
                      .steps = real(pixel_waves * channel_waves * blocks_.reduction),
                      .tiles = real(mapping.pixel_ways * mapping.channel_ways)};
  thread_local std::vector<OperandDemand> demands;  // Kept, so that the search does not allocate.
  demands.clear();
  for (const OperandFlow& flow : flows_) demands.push_back(demand_of(flow, mapping, work));

  choose_held_inputs(demands, mapping);
  choose_staged_inputs(demands, mapping);
  mapping.draining_steps = compute_.latency_cycles / std::max<int64_t>(1, compute_.busy_cycles);
  mapping.unit_cycles = work.steps * real(compute_.busy_cycles) * fullness_.pixel *
                        fullness_.channel * fullness_.reduction;
  const LayerTraffic traffic = traffic_of(demands, mapping, work);
  mapping.cycles = running_cycles(mapping, work, traffic) + cascade_spill_cycles(mapping, work) +
                   overflow_spill_cycles(mapping, work);
  if (context_.crowds_prefetching) mapping.cycles += crowding_cycles(demands, mapping);
}

}  // namespace tosim
