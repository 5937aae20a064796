// The cost model by which the search ranks the mappings of one layer. It prices one block with the
// cost functions that the simulator uses, and multiplies by how often a tile computes or moves one.
// The busiest resource sets the pace, and tuned terms stand for the rest. The estimate only has to
// rank: the cycles that tosim predicts for a program come from its timeline.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/map/mapping.h"
#include "model/cost/cost.h"

namespace tosim {

/// The blocks in which an earlier layer has left one of a layer's inputs on chip. A mapping that
/// reads the same blocks on the same tiles uses them in place.
struct InheritedBlocks {
  int input = 0;
  View first_block;  ///< Sorted and merged.
  int64_t pixel_ways = 1;
  int64_t channel_ways = 1;

  /// How many indices of an axis with this stride lie in one block.
  int64_t extent_along(int64_t stride) const;
};

/// Estimates the mappings of one layer. All the arguments must outlive it.
///
/// A step is one command of a tile: one block of output with one block of the reduced loops.
class Estimator {
 public:
  Estimator(const Network& network, const Layer& layer, const Config& config,
            const LayerContext& context, std::span<const InheritedBlocks> inherited);

  /// The SRAM for one block of each operand, without which no mapping of that block can run.
  int64_t least_bytes(const Dims& block) const;
  /// Whether the commands can take such blocks and keep the order of the sums.
  bool allows(const Dims& block) const;

  /// Works out all that depends only on the block, for the calls below.
  void choose_block(const Dims& block);
  int64_t pixel_blocks() const { return blocks_.pixel; }
  int64_t channel_blocks() const { return blocks_.channel; }

  bool loads_input_whole() const { return flows_[0].whole_elements > 0; }

  /// Fills in the estimator's part of a mapping of the chosen block.
  void estimate(Mapping& mapping) const;

 private:
  /// A product over the pixel loops, one over the channel loop, and one over the reduced loops.
  template <typename Value>
  struct ByLoopKind {
    Value pixel = 1;
    Value channel = 1;
    Value reduction = 1;

    Value& of_loop(int loop, int pixel_loops, int parallel_loops) {
      if (loop < pixel_loops) return pixel;
      return loop < parallel_loops ? channel : reduction;
    }
  };

  /// An input or the output.
  struct OperandFlow {
    const Operand* operand = nullptr;
    int64_t element_bytes = 1;
    Dims storage_order;
    uint32_t loop_mask = 0;
    bool on_chip = false;
    Space memory = kDram;  // Unless it is on chip.
    std::optional<double> coded_share;
    bool is_constant = false;
    int64_t channels = 0;  // Of its storage.
    const InheritedBlocks* inherited = nullptr;
    int64_t whole_elements = 0;  // If positive, it is loaded in one piece.

    // These describe its part of the chosen block.
    int64_t bytes = 0;
    double link_cycles = 0;
    double memory_cycles = 0;
    double staged_cycles = 0;      // Of the L2, if it came from there.
    ByLoopKind<int64_t> variants;  // How many different parts the layer's blocks have.
    bool matches_inherited = false;
    double source_tiles = 1;  // From which it is gathered, if it is on chip.
  };
  struct TileWork;
  struct OperandDemand;
  struct LayerTraffic;

  void choose_whole_inputs(const Network& network);
  int64_t aligned(int64_t bytes) const;
  int64_t block_bytes(const OperandFlow& flow, const Dims& block) const;
  int64_t state_bytes(const Dims& block) const;
  bool is_shuffled(const OperandFlow& flow, const Dims& block) const;
  MacWork array_work(const MacKernel& mac, const Dims& block) const;
  VectorWork lane_work(const Dims& block) const;
  Cost unit_cost(const Dims& block) const;
  Cost compute_cost(const Dims& block) const;
  static double count_source_tiles(const OperandFlow& flow, const Dims& block);
  void describe_block(OperandFlow& flow, const Dims& block, const Dims& counts) const;

  OperandDemand demand_of(const OperandFlow& flow, const Mapping& mapping,
                          const TileWork& work) const;
  void choose_held_inputs(std::span<const OperandDemand> demands, Mapping& mapping) const;
  void choose_staged_inputs(std::span<const OperandDemand> demands, Mapping& mapping) const;
  static double commands_per_load(const OperandFlow& flow, const OperandDemand& demand);
  LayerTraffic traffic_of(std::span<const OperandDemand> demands, const Mapping& mapping,
                          const TileWork& work) const;
  double route_cycles(const LayerTraffic& traffic) const;
  double spill_cycles(double bytes) const;
  double compute_cycles(const Mapping& mapping, const TileWork& work) const;
  double handover_cycles(const Mapping& mapping, const TileWork& work) const;
  double running_cycles(const Mapping& mapping, const TileWork& work,
                        const LayerTraffic& traffic) const;
  double crowding_cycles(std::span<const OperandDemand> demands, const Mapping& mapping) const;
  double cascade_spill_cycles(const Mapping& mapping, const TileWork& work) const;
  double overflow_spill_cycles(const Mapping& mapping, const TileWork& work) const;

  const Layer& layer_;
  const Config& config_;
  const LayerContext& context_;
  int pixel_loops_;
  Operand output_;
  std::vector<OperandFlow> flows_;  // The inputs, then any output.

  // These describe the chosen block.
  int64_t block_pixels_ = 1;
  ByLoopKind<int64_t> blocks_;   // How many the layer has.
  ByLoopKind<double> fullness_;  // Of the average one, since those at the edges are cut short.
  int64_t state_bytes_ = 0;
  Cost compute_;
};

}  // namespace tosim
