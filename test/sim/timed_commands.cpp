#include "test/sim/timed_commands.h"

#include "model/base/error.h"
#include "model/base/rounding.h"
#include "model/isa/encoding.h"
#include "sim/books/account.h"
#include "test/support/running.h"

namespace tosim {

Command load_command(int64_t bytes, int64_t sram_address, Queue queue) {
  const CopyCommand copy{.run_bytes = bytes,
                         .source = {.space = kDram, .address = 0},
                         .targets = {{.space = queue.tile, .address = sram_address}}};
  return {.queue = queue, .operation = copy};
}

Command product_command(int64_t m, int64_t k, int64_t n) {
  MacCommand mac{.window = {.channels = n,
                            .input_channel_stride = 1,
                            .output_address = 1 << 16,
                            .output_channel_stride = 4},
                 .input_channels = k,
                 .weight_address = 1 << 15,
                 .weight_input_stride = 1,
                 .weight_output_stride = k};
  mac.window.axes[2] = {.outputs = m, .inputs = m, .input_stride = k, .output_stride = 4 * n};
  return {.queue = kMacQueue, .operation = mac};
}

Command row_sums_command(int64_t rows, int64_t length) {
  ReduceCommand reduce;
  reduce.op = {
      .input_type = Type::int32, .accumulator_type = Type::int32, .output_type = Type::int32};
  reduce.shape = {rows};
  reduce.length = length;
  reduce.input_strides = {4 * length};
  reduce.length_stride = 4;
  reduce.output_address = 1 << 18;
  reduce.output_strides = {4};
  return {.queue = kVectorQueue, .operation = reduce};
}

Command signal_command(Queue queue) { return {.queue = queue, .operation = SignalCommand{}}; }

Command wait_command(Queue queue, Queue producer, int64_t count) {
  return {.queue = queue, .operation = WaitCommand{.producer = producer, .count = count}};
}

Command barrier_command() { return {.operation = BranchCommand{}}; }

int64_t fetch_cycles(const std::vector<Command>& commands) {
  const int64_t bytes = std::ssize(encode_stream(commands));
  ensure(bytes <= 256, "the commands fit one burst");
  // The request's crossing, the DRAM's port and latency, and the bytes' crossing.
  return 4 + ceil_div(bytes, 32) + 100 + 4;
}

int64_t issue_cycles_of(const Command& command) {
  return ceil_div(std::ssize(encode_stream(std::vector{command})), 16);
}

Statistics time_commands(const std::vector<Command>& commands, const Config& config) {
  const SimulationOptions options{.timing_only = true, .check_hazards = false};
  return simulate(program_of(commands, config), config, {}, options).statistics;
}

std::vector<ChainLink> chain_of(const std::vector<Command>& commands, const Config& config) {
  SimulationOptions options{.timing_only = true, .check_hazards = false};
  options.record_events = true;
  return simulate(program_of(commands, config), config, {}, options).events.chain;
}

const UnitStatistics& unit_of(const Statistics& statistics, Queue queue) {
  return statistics.units[unit_number(statistics.config, queue)];
}

const UnitStatistics& command_processor_of(const Statistics& statistics) {
  return statistics.units[command_processor_number(statistics.config)];
}

}  // namespace tosim
