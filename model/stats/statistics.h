#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/decoder_facts.h"
#include "model/config/config.h"
#include "model/stats/critical_path.h"

/// What a run counted. docs/statistics.md defines each figure.
namespace tosim {

/// Why a unit that has work does none in a cycle.
enum class Stall : uint8_t {
  wait_dma,       ///< At a wait for a DMA channel's semaphore.
  wait_mac,       ///< Likewise, a MAC array's.
  wait_vector,    ///< Likewise, a vector unit's.
  sram_conflict,  ///< The SRAM banks have not served its accesses yet.
  dram,           ///< Its bursts are queued for the DRAM or on their way.
  interconnect,   ///< Its bursts are on the links.
  drain,          ///< Its last command is still in the pipeline.
  launch,         ///< The command processor has not been started yet.
  fetch,          ///< The command processor's next command has not arrived.
  queue_full,     ///< The queue for its next command is full.
  barrier,        ///< It is at a branch or a repeat, and the queues have not drained.
  output_stage,   ///< The array's sums leave more slowly than it makes them.
  l2,             ///< Its bursts are queued for the L2 or on their way.
  flash,          ///< Likewise, the flash.
  decode,         ///< Its weights are waiting for its decoder.
};
inline constexpr int kStallCount = 15;
std::string_view name_of(Stall cause);

enum class UnitKind : uint8_t { mac, vector, dma, command_processor, dram, l2, flash };
std::string_view name_of(UnitKind kind);

/// What limits a layer. `latency` means that no resource is busy for even half of its cycles.
enum class Bound : uint8_t { mac, vector, dram, interconnect, sram, latency, l2, flash };
std::string_view name_of(Bound bound);

/// The events that cost energy. The sum over the units equals that over the layers.
struct EventCounts {
  int64_t int8_macs = 0;  ///< Also those of int4 weights and of fp8.
  int64_t int16_macs = 0;
  int64_t fp16_macs = 0;  ///< Also bf16.
  int64_t fp32_macs = 0;
  int64_t vector_steps = 0;       ///< One for each element and step.
  int64_t accumulator_bytes = 0;  ///< Read and written.
  int64_t sram_read_bytes = 0;    ///< In whole words.
  int64_t sram_write_bytes = 0;
  int64_t link_bytes = 0;  ///< Delivered by the interconnect; a multicast counts for each target.
  int64_t dram_read_bytes = 0;  ///< As asked for, without the rest of a partly used block.
  int64_t dram_write_bytes = 0;
  int64_t fp8_macs = 0;      ///< The part of `int8_macs` that is of fp8.
  int64_t mac_slots = 0;     ///< Cycles of a cell that went into MACs: the MACs times their rate.
  int64_t array_cycles = 0;  ///< In which an array was busy.
  int64_t array_input_bytes = 0;   ///< That entered an array from its operand buffers,
  int64_t array_weight_bytes = 0;  ///< each time anew.
  int64_t array_outputs = 0;       ///< That passed an output stage.
  int64_t vector_cycles = 0;       ///< In which a vector unit or a pooling unit was busy.
  int64_t shuffled_elements = 0;   ///< That were transposed or gathered on their way to a unit.
  int64_t bursts = 0;
  int64_t command_bytes = 0;  ///< That were fetched.
  int64_t l2_read_bytes = 0;
  int64_t l2_write_bytes = 0;
  int64_t flash_read_bytes = 0;
  int64_t hop_bytes = 0;      ///< Counted for each link of a ring or a mesh that they pass.
  int64_t decoded_bytes = 0;  ///< That came out of the decoders of compressed weights.
  int64_t skipped_macs = 0;   ///< The part of the MACs whose weight was pruned.

  int64_t macs() const { return int8_macs + int16_macs + fp16_macs + fp32_macs; }
  int64_t dram_bytes() const { return dram_read_bytes + dram_write_bytes; }
  EventCounts& operator+=(const EventCounts& other);
  bool operator==(const EventCounts&) const = default;
};

struct EventCountField {
  const char* name = nullptr;
  int64_t EventCounts::*member = nullptr;
};

/// Every field of EventCounts, in order.
std::span<const EventCountField> event_count_fields();

/// Busy, idle and stall cycles add up to the run's.
struct UnitStatistics {
  std::string name;  ///< "tile0.mac", "tile0.vector", "tile0.dma1", "command_processor", "dram".
  UnitKind kind = UnitKind::mac;
  int32_t tile = -1;  ///< Negative for a unit outside the tiles.
  int64_t commands = 0;
  int64_t busy_cycles = 0;
  int64_t idle_cycles = 0;
  std::array<int64_t, kStallCount> stall_cycles{};  ///< Indexed by Stall.
  EventCounts counts;                               ///< What its commands caused.

  int64_t stalled(Stall cause) const { return stall_cycles[static_cast<size_t>(cause)]; }
  bool operator==(const UnitStatistics&) const = default;
};

/// Where the slots went that did no useful MAC. A slot is one cell of one array for one cycle.
struct UnusedMacSlots {
  int64_t shape = 0;      ///< Cells outside the block while the array streams.
  int64_t data_type = 0;  ///< The further cycles of types that take more than one.
  int64_t fill = 0;       ///< Set-up, loading, fill and drain, and a narrow accumulator port.
  int64_t waiting = 0;    ///< The rest of the layer's cycles: no data, or no work.

  bool operator==(const UnusedMacSlots&) const = default;
};

struct LayerStatistics {
  std::string name;  ///< This and the next four come from the program's LayerRecord.
  std::vector<std::string> operators;
  std::string tiling;
  std::string placement;
  int64_t predicted_cycles = 0;
  int64_t cycles = 0;       ///< Its share: the layers' cycles add up to the run's.
  int64_t start_cycle = 0;  ///< Of its first command, which may be a prefetch.
  int64_t end_cycle = 0;    ///< When its last command retired.
  int64_t macs = 0;
  double mac_utilization = 0;       ///< 0 to 1.
  double arithmetic_intensity = 0;  ///< MACs for each DRAM byte; 0 without DRAM traffic.
  Bound bound = Bound::latency;
  CriticalPath critical_path;  ///< What the run's chain waited for during its `cycles`.
  UnusedMacSlots unused_mac_slots;
  EventCounts counts;  ///< Its traffic, the fetch of its commands included.

  /// For how many alike layers it stands. Its cycles and counts are those of them all.
  int64_t repeats = 1;
  bool operator==(const LayerStatistics&) const = default;
};

/// One level of the memory system, over all tiles.
struct LevelStatistics {
  int64_t read_bytes = 0;
  int64_t write_bytes = 0;
  double bytes_per_cycle = 0;  ///< Reads and writes, averaged over the run.
  double peak_bytes_per_cycle = 0;

  bool operator==(const LevelStatistics&) const = default;
};

/// What the banked DRAM model adds. Cycles are those that data buses lost, over all channels.
struct DramBankStatistics {
  int64_t row_hits = 0;
  int64_t row_misses = 0;
  int64_t row_miss_cycles = 0;
  int64_t turnaround_cycles = 0;
  int64_t refresh_cycles = 0;

  bool operator==(const DramBankStatistics&) const = default;
};

/// Totals cover all the inferences of the run.
struct Statistics {
  Config config;
  int64_t cycles = 0;
  int64_t inferences = 1;
  int64_t first_inference_cycles = 0;
  double sustained_cycles = 0;  ///< For each inference after the first; `cycles` if there is one.
  int64_t commands = 0;         ///< Issued, waits and signals included.
  int64_t macs = 0;
  int64_t peak_macs_per_cycle = 0;
  double mac_utilization = 0;  ///< 0 to 1.
  CriticalPath critical_path;  ///< The sum of the layers'. Empty in a file of the first release.
  EventCounts counts;

  LevelStatistics dram;
  LevelStatistics l2;
  LevelStatistics flash;
  LevelStatistics interconnect;  ///< Reads go into tiles, and writes come out of them.
  LevelStatistics sram;
  LevelStatistics accumulator;
  int64_t fetch_bytes = 0;  ///< The part of the DRAM's or the flash's reads that was commands.
  int64_t peak_activation_bytes = 0;  ///< That are live at once outside the tiles' SRAM.
  DramBankStatistics dram_banks;
  std::vector<int64_t> sram_high_water_bytes;  ///< For each tile.

  /// Each tile's units in the order of Queue::unit, then the command processor and the DRAM. Then,
  /// as far as there are any: the L2, the flash, and the processors of the groups of tiles.
  std::vector<UnitStatistics> units;
  std::vector<LayerStatistics> layers;    ///< At least one.
  std::optional<DecoderFacts> decoder;    ///< Of a language model.
  std::vector<std::string> left_to_host;  ///< As the program has them.
  /// The part of `cycles` that stands for layers which were not simulated, but are like some that
  /// were. Events, and the layers' starts and ends, count without it.
  int64_t extrapolated_cycles = 0;

  double milliseconds() const { return static_cast<double>(cycles) / (config.clock_mhz * 1e3); }
  int64_t simulated_cycles() const { return cycles - extrapolated_cycles; }
  /// The sustained rate.
  double inferences_per_second() const {
    return sustained_cycles > 0 ? config.clock_mhz * 1e6 / sustained_cycles : 0;
  }
  bool operator==(const Statistics&) const = default;
};

}  // namespace tosim
