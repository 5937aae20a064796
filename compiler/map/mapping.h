// What the mapping pass decides: for each layer, how it is cut into blocks and shared among the
// tiles, and for each activation, whether it stays on chip. A layer runs in waves, in each of which
// a tile makes at most one block. A plan affects only the time that a program takes, and never its
// results.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/block.h"
#include "compiler/map/rooms.h"
#include "model/config/memories.h"

namespace tosim {

/// How a layer's loops are cut into blocks and shared among the tiles.
///
/// The blocks of the channel loop are dealt in turn to `channel_ways` groups of tiles, and those of
/// the other parallel loops, the pixel blocks, to the `pixel_ways` tiles of each group.
struct Mapping {
  Dims block;  ///< What one command does: an extent for each loop.
  int64_t pixel_ways = 1;
  int64_t channel_ways = 1;
  bool channels_outer = false;  ///< A tile goes through its pixel blocks for each channel block.
  int64_t buffers = 2;          ///< Of each operand that is loaded anew, as far as there is room.
  bool multicast = true;
  bool deals_rows = false;  ///< The channel loop counts as a pixel loop, as LayerContext says.

  // The estimator fills in the rest.
  uint32_t held = 0;    ///< A bit for each input that stays until a tile last needs it.
  uint32_t whole = 0;   ///< A bit for each input that is loaded in one piece, for all the blocks.
  uint32_t staged = 0;  ///< A bit for each input that is read again and again, and so from the L2.
  /// For how many further steps a command is in its unit's pipeline, and so keeps its buffers.
  int64_t draining_steps = 0;
  int64_t sram_bytes = 0;   ///< That its buffers take on one tile.
  int64_t least_bytes = 0;  ///< That one block of each operand takes.
  double cycles = 0;        ///< Estimated as if the layer ran alone, plus the search's penalties.
  double unit_cycles = 0;   ///< For which the first tile's unit is at least busy with it.

  bool holds(size_t input) const { return ((held >> input) & 1) != 0; }
  bool stages(size_t input) const { return ((staged >> input) & 1) != 0; }
  bool loads_whole(size_t input) const { return ((whole >> input) & 1) != 0; }
};

/// The mapping as a YAML map, in the form that pins it.
std::string to_text(const Mapping& mapping);

/// The parts of a mapping that a user has fixed.
struct MappingPin {
  std::optional<Dims> block;
  std::optional<int64_t> pixel_ways;
  std::optional<int64_t> channel_ways;
  std::optional<bool> channels_outer;
  std::optional<int64_t> buffers;
  std::optional<bool> multicast;

  /// Overwrites those parts, and leaves the rest.
  void apply_to(Mapping& mapping) const;
};

/// What surrounds a layer, as far as its mapping depends on it.
struct LayerContext {
  int64_t free_bytes = 0;       ///< For its buffers on each tile, beside the activations that stay.
  uint32_t inputs_on_chip = 0;  ///< A bit for each.
  bool output_stays = false;
  uint32_t inputs_in_l2 = 0;
  bool output_in_l2 = false;
  int64_t free_l2_bytes = 0;  ///< For staging inputs, and for what spills.
  bool in_cascade = false;    ///< It runs interleaved with its neighbours, a stripe at a time.
  bool has_channel_stripes = false;  ///< Those are ranges of the channels, each with all pixels.
  /// The whole size of the cascaded activations that are live during the layer, and so must wait
  /// for its waves.
  int64_t cascaded_bytes = 0;
  int64_t stripe_bytes = 0;  ///< The room, on all tiles together, for the part of them that waits.
  /// For how long a tile's array and vector unit could work at once, if the layer came in stripes.
  int64_t overlap_cycles = 0;
  /// Later layers will wait for their weights, which could load ahead into any room that it leaves.
  bool crowds_prefetching = false;
  /// If positive, the layer is part of an attention, and a wave has so many rows for each tile.
  int64_t stripe_rows = 0;
  bool deals_rows = false;  ///< All its parallel loops go over those rows.

  bool is_in_l2(size_t input) const { return ((inputs_in_l2 >> input) & 1) != 0; }
  bool is_on_chip(size_t input) const { return ((inputs_on_chip >> input) & 1) != 0; }
};

/// Where activations live, and which layers form cascades.
struct Residency {
  std::vector<bool> stays;             ///< For each storage, whether it stays on chip.
  std::vector<LayerContext> contexts;  ///< For each layer.
  /// For each layer, the first of those with which it is interleaved, or else the layer itself.
  std::vector<int32_t> cascade_starts;
  /// For each storage, when it may need room outside the tiles: from the start of the cascade that
  /// first uses it, to the end of the one that last does.
  std::vector<LiveRange> live_ranges;
  std::vector<std::optional<int64_t>> l2_addresses;  ///< For each storage that lives there.
  Rooms l2;                                          ///< With those.
};

struct Plan {
  Residency residency;
  std::vector<Mapping> mappings;                   ///< For each layer.
  std::vector<std::optional<Mapping>> runners_up;  ///< The best with another block, for reports.
  /// Which tile of the NPU stands for each that the mappings count. If empty, each is itself.
  std::vector<int32_t> tiles;
  int64_t unplanned_bytes = 0;  ///< Of each SRAM, if the plan is for a smaller one.
};

/// Buffers start at multiples of this: a word of the default SRAM bank, unless the SRAM is too
/// small to spare the padding.
inline int64_t buffer_alignment(const Config& config) {
  constexpr int64_t kWordBytes = 32;
  constexpr int64_t kLeastAlignedSramBytes = 32 << 10;
  return config.sram.size_bytes >= kLeastAlignedSramBytes ? kWordBytes : 1;
}

}  // namespace tosim
