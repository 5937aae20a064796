// Commands written by hand, and the statistics of a whole NPU that runs them.
#pragma once

#include <cstdint>
#include <vector>

#include "model/isa/command.h"
#include "model/stats/statistics.h"

namespace tosim {

inline constexpr Queue kMacQueue{.tile = 0, .unit = kMacUnit};
inline constexpr Queue kVectorQueue{.tile = 0, .unit = kVectorUnit};
inline constexpr Queue kDmaQueue{.tile = 0, .unit = kFirstDmaUnit};

/// From DRAM address 0 into the SRAM of the queue's tile.
Command load_command(int64_t bytes, int64_t sram_address = 0, Queue queue = kDmaQueue);
/// Of int8 matrices, m by k and k by n, into int32.
Command product_command(int64_t m, int64_t k, int64_t n);
/// The sums of `rows` rows of `length` int32 elements.
Command row_sums_command(int64_t rows, int64_t length);
Command signal_command(Queue queue);
Command wait_command(Queue queue, Queue producer, int64_t count);
Command barrier_command();

/// When these commands, which fit one burst, have been fetched on the default config.
int64_t fetch_cycles(const std::vector<Command>& commands);
/// How long the default config takes to decode and issue it.
int64_t issue_cycles_of(const Command& command);

/// Without values, and without the hazard check.
Statistics time_commands(const std::vector<Command>& commands, const Config& config = {});

/// Likewise, the links of their critical path.
std::vector<ChainLink> chain_of(const std::vector<Command>& commands, const Config& config = {});

const UnitStatistics& unit_of(const Statistics& statistics, Queue queue);
const UnitStatistics& command_processor_of(const Statistics& statistics);

}  // namespace tosim
