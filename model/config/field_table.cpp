#include <array>
#include <vector>

#include "model/config/field.h"

namespace tosim {
namespace {

using namespace fields;
using enum KeyClass;

constexpr double kSlowestRate = 1024;  ///< In cycles an operation.

constexpr auto kEngines = std::to_array<std::string_view>({"systolic", "adder_tree"});
constexpr auto kCellTypes =
    std::to_array<std::string_view>({"int8", "int16", "fp8", "bf16", "fp16", "fp32"});
constexpr auto kDataflows =
    std::to_array<std::string_view>({"weight_stationary", "output_stationary", "input_stationary"});
constexpr auto kSparsities = std::to_array<std::string_view>({"none", "2:4"});
constexpr auto kTopologies = std::to_array<std::string_view>({"crossbar", "ring", "mesh"});
constexpr auto kArbitrations = std::to_array<std::string_view>({"round_robin", "oldest_first"});

constexpr Field<double> kClock{.name = "clock_mhz",
                               .get = [](const Config& config) { return config.clock_mhz; },
                               .set =
                                   [](Config& config, double to) {
                                     config.clock_mhz = to;
                                     follow_clock(config);
                                   }};

constexpr auto kChipKeys = std::to_array<ConfigKey>({
    key(kClock, planning, 0.001, 1e5,
        "The NPU's clock. It turns cycles into time, and DRAM timings into cycles."),
    key(FIELD(tiles), structural, 1, 1024,
        "The number of tiles. Each has a MAC array, SRAM, a vector unit and DMA channels."),

    key(FIELD(mac_array.engine), planning, kEngines,
        "Cells that pass their sums on, or a tree that adds up each column."),
    set_key(FIELD(mac_array.types), planning, kCellTypes,
            "The types of input that the cells can multiply."),
    key(FIELD(mac_array.sparsity), structural, kSparsities,
        "With 2:4, weights of which at most two in four are not zero take half the time."),
    key(FIELD(mac_array.rows), structural, 1, 4096, "Rows of cells in each array."),
    key(FIELD(mac_array.cols), structural, 1, 4096, "Columns of cells in each array."),
    key(FIELD(mac_array.dataflow), structural, kDataflows,
        "Which operand stays in the cells of a systolic array."),
    key(FIELD(mac_array.overlap_weight_loads), planning,
        "The next block loads, and the last drains, while the array computes."),
    key(FIELD(mac_array.load_rows_per_cycle), planning, 1, 4096,
        "How fast the operand that stays in the cells shifts in or out."),
    key(FIELD(mac_array.flatten_kernel), planning,
        "The rows take a flat run of kernel positions and channels."),
    key(FIELD(mac_array.depthwise_columns), planning,
        "In a depthwise convolution each column has a channel; otherwise one works."),
    key(FIELD(mac_array.depthwise_rows), planning, 1, 4096,
        "The rows that work in such a convolution, as their cells have inputs of their own."),
    key(FIELD(mac_array.outputs_per_cycle), planning, 0, 1e6,
        "The sums that the output stage finishes in a cycle; 0 is half the columns."),
    key(FIELD(mac_array.transposer), planning,
        "Without a transposer, a transposed input enters one element a cycle."),
    key(FIELD(mac_array.buffer_vectors), run_time, 1, 65536,
        "Vectors that the operand buffers hold."),
    key(FIELD(mac_array.fold_vectors), planning, 0, 1e9,
        "The most vectors that stream past one filling of the cells; 0 for no limit."),
    key(FIELD(mac_array.command_channels), planning, 0, 1e9,
        "The most output channels that the compiler gives one command; 0 for no limit."),
    key(FIELD(mac_array.setup_cycles), planning, 0, kLongestDelay,
        "The cycles that the array spends before each command."),
    key(FIELD(mac_array.int8_cycles), planning, 1, kSlowestRate,
        "Cycles a cell takes for a MAC of int8 inputs."),
    key(FIELD(mac_array.int16_cycles), planning, 1, kSlowestRate, "The same for int16."),
    key(FIELD(mac_array.fp8_cycles), planning, 1, kSlowestRate, "The same for fp8."),
    key(FIELD(mac_array.fp16_cycles), planning, 1, kSlowestRate, "The same for fp16 and bf16."),
    key(FIELD(mac_array.fp32_cycles), planning, 1, kSlowestRate, "The same for fp32."),

    key(NAMED_FIELD("accumulator.size", accumulator.size_bytes), structural, 8, kGiB,
        "Memory for partial sums in each tile."),
    key(FIELD(accumulator.port_bytes), planning, 0, kMiB,
        "Bytes of sums updated in a cycle; 0 is as wide as the array."),

    key(NAMED_FIELD("sram.size", sram.size_bytes), structural, 16, kGiB,
        "The scratchpad of each tile."),
    key(FIELD(sram.banks), planning, 1, 4096, "Banks in each scratchpad."),
    key(FIELD(sram.bank_width_bytes), planning, 1, 65536, "A word: what one access moves."),
    key(FIELD(sram.ports), planning, 1, 1024, "Accesses that a bank serves in a cycle."),
    key(FIELD(sram.latency_cycles), planning, 0, kLongestDelay,
        "The time from an access to its data."),
    key(FIELD(sram.interleave_words), planning, 1, kMiB, "Consecutive words that lie in one bank."),
    key(FIELD(sram.skew), planning,
        "Each round of the banks starts one bank further on, to spread strides."),

    key(FIELD(vector.lanes), structural, 1, 65536,
        "Elements that each vector unit works on at once."),
    key(FIELD(vector.setup_cycles), planning, 0, kLongestDelay,
        "The cycles that the vector unit spends before each command."),
    key(FIELD(vector.latency_cycles), planning, 0, kLongestDelay, "The depth of the pipeline."),
    key(FIELD(vector.simple_cycles), planning, 1, kSlowestRate,
        "Cycles a lane takes to add, compare, shift, select or cast."),
    key(FIELD(vector.multiply_cycles), planning, 1, kSlowestRate,
        "The same to multiply or rescale."),
    key(FIELD(vector.table_cycles), planning, 1, kSlowestRate, "The same to look up a table."),
    key(FIELD(vector.divide_cycles), planning, 1, kSlowestRate,
        "The same to divide or take a reciprocal."),
    key(FIELD(vector.transcendental_cycles), planning, 1, kSlowestRate,
        "The same for EXP, LOG, POW, TANH and their kin."),
    key(FIELD(vector.int16_factor), planning, 1, kSlowestRate,
        "Multiplies a lane's cycles for int16 inputs."),
    key(FIELD(vector.int32_factor), planning, 1, kSlowestRate, "The same for int32 and int48."),
    key(FIELD(vector.fp16_factor), planning, 1, kSlowestRate, "The same for fp16 and bf16."),
    key(FIELD(vector.fp32_factor), planning, 1, kSlowestRate, "The same for fp32."),
    key(FIELD(vector.shuffle_lanes), planning, 0, 65536,
        "Elements that the unit transposes or gathers in a cycle; 0 is a quarter of the lanes."),
    key(FIELD(vector.buffer_cycles), run_time, 1, 65536,
        "Cycles of work that the unit's operand buffers hold."),
    key(FIELD(vector.reduction_tree), planning,
        "Time float sums as if the lanes shared their terms. The values keep their order."),

    key(FIELD(pooling.inputs_per_cycle), planning, 0, 65536,
        "The rate of a pooling unit, which reads each input once; 0 leaves pools to the lanes."),
    key(FIELD(pooling.line_buffer_bytes), planning, 4, kGiB,
        "The pooling unit's memory for the rows of unfinished outputs."),

    key(FIELD(dma.channels), structural, 1, 16, "DMA channels in each tile."),
    key(FIELD(dma.setup_cycles), planning, 0, kLongestDelay,
        "The cycles that a channel spends before each command's first burst."),
    key(FIELD(dma.burst_bytes), planning, 1, kMiB,
        "The longest burst. None crosses a multiple of this in DRAM."),
    key(FIELD(dma.outstanding_bursts), planning, 1, 65536,
        "Bursts that a channel may have in flight."),
    key(FIELD(dma.pad_channels), planning,
        "Time activations as if each pixel's channels were padded to whole DRAM blocks."),
    key(FIELD(dma.weight_compression), structural,
        "The compiler compresses constants, and each tile decodes them as they arrive."),
    key(FIELD(dma.decode_bytes_per_cycle), planning, 1, 65536,
        "The rate at which a tile's decoder gives out decompressed bytes."),

    key(FIELD(interconnect.link_bytes_per_cycle), planning, 1, kGiB,
        "The width of each tile's link, in each direction."),
    key(FIELD(interconnect.latency_cycles), planning, 0, kLongestDelay,
        "The time of one crossing of the interconnect."),
    key(FIELD(interconnect.multicast), planning,
        "One read serves several tiles; otherwise it is repeated for each."),
    key(FIELD(interconnect.arbitration), run_time, kArbitrations,
        "Whose burst the DRAM takes next."),
    key(FIELD(interconnect.topology), planning, kTopologies,
        "On a ring or a mesh, a burst passes links that it shares with others."),
    key(FIELD(interconnect.hop_cycles), planning, 1, kLongestDelay,
        "The time for each link of a ring or a mesh, on top of the crossing."),

    key(NAMED_FIELD("l2.size", l2.size_bytes), structural, 0, 2 * kGiB,
        "A memory on the chip that all tiles share; 0 for none."),
    key(FIELD(l2.bytes_per_cycle), planning, 0.01, 1e9, "The L2's bandwidth, over all its banks."),
    key(FIELD(l2.latency_cycles), planning, 0, kLongestDelay, "The L2's latency for each burst."),
    key(FIELD(l2.banks), run_time, 1, 1024, "Banks, which share the bandwidth equally."),

    key(FIELD(flash.bytes_per_cycle), planning, 0, 1e9,
        "The bandwidth of a second external memory, for constants and commands; 0 for none."),
    key(FIELD(flash.latency_cycles), planning, 0, kLongestDelay,
        "The flash's latency for each burst."),
    key(NAMED_FIELD("flash.size", flash.size_bytes), planning, 0, 1024 * kGiB,
        "A program that needs more flash is refused; 0 for no limit."),
});

constexpr auto kCommandProcessorKeys = std::to_array<ConfigKey>({
    key(FIELD(command_processor.launch_cycles), run_time, 0, 1e9,
        "The time from the start of a run to the first fetch of a command."),
    key(FIELD(command_processor.issue_cycles), planning, 1, kLongestDelay,
        "The time that the processor spends on each command."),
    key(FIELD(command_processor.queue_depth), planning, 1, kMiB,
        "Commands that each queue holds, waits and signals included."),
    key(FIELD(command_processor.fetch_buffer_bytes), planning, 1, kGiB,
        "How far the processor reads ahead in the command stream."),
    key(FIELD(command_processor.semaphore_latency_cycles), planning, 0, kLongestDelay,
        "The time from a signal until a wait can see it."),
    key(FIELD(command_processor.decode_bytes_per_cycle), planning, 1, 4096,
        "A command that is too long to decode in `issue_cycles` takes longer."),
    key(FIELD(command_processor.group_tiles), planning, 0, 1024,
        "Each group of so many tiles has a processor of its own; 0 is one for all."),
});

constexpr auto kCompilerKeys = std::to_array<ConfigKey>({
    key(FIELD(compiler.optimize), planning, "False turns all the switches below off, as -O0 does."),
    key(FIELD(compiler.fold_constants), planning,
        "Compute operators of constants while compiling."),
    key(FIELD(compiler.remove_repeats), planning, "Run operators that are the same only once."),
    key(FIELD(compiler.fold_padding), planning, "Fold a PAD into its consumer."),
    key(FIELD(compiler.alias_layouts), planning,
        "Turn RESHAPE, SLICE, CONCAT and TRANSPOSE into addressing."),
    key(FIELD(compiler.fuse_output_stage), planning,
        "Narrow, rescale and clamp in the array's output stage."),
    key(FIELD(compiler.fuse_elementwise), planning, "Run element-wise operators as one chain."),
    key(FIELD(compiler.search_mappings), planning, "Search for each layer's mapping."),
    key(FIELD(compiler.split_reductions), planning, "Let tiles share an integer reduction."),
    key(FIELD(compiler.double_buffer), planning, "Load the next block while this one is computed."),
    key(FIELD(compiler.multicast), planning, "Load once what several tiles need."),
    key(FIELD(compiler.keep_on_chip), planning, "Keep activations in SRAM between layers."),
    key(FIELD(compiler.stripes), planning, "Run chains of large layers in stripes."),
    key(FIELD(compiler.overlap_layers), planning,
        "Prefetch across layers, with no barrier between them."),
    key(FIELD(compiler.stream_inputs), planning,
        "Start a product on part of its input, even if all would fit the SRAM."),
    key(FIELD(compiler.stream_weights), planning, "The same for its weights."),
    key(FIELD(compiler.time_candidates), planning,
        "Where predictions are close or unsure, time a few whole programs."),
});

std::vector<ConfigKey> join_tables() {
  const std::array<std::span<const ConfigKey>, 5> tables = {
      kChipKeys, dram_keys(), kCommandProcessorKeys, technology_keys(), kCompilerKeys};
  std::vector<ConfigKey> keys;
  for (const std::span<const ConfigKey> table : tables)
    keys.insert(keys.end(), table.begin(), table.end());
  return keys;
}

}  // namespace

std::span<const ConfigKey> config_keys() {
  static const std::vector<ConfigKey> keys = join_tables();
  return keys;
}

}  // namespace tosim
