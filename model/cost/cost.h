#pragma once

#include <cstdint>

#include "model/config/config.h"
#include "model/isa/command.h"

/// What commands cost when nothing contends. The compiler ranks by these functions, and the
/// simulator paces its units by them. Each takes constant time.
namespace tosim {

struct Cost {
  int64_t busy_cycles = 0;     ///< Until the unit can start its next command.
  int64_t latency_cycles = 0;  ///< From then until the command retires.
  int64_t dram_cycles = 0;     ///< For how long it would keep the DRAM busy by itself.
};

/// What decides the cost of a MacCommand.
struct MacWork {
  Type input_type = Type::int8;
  Type weight_type = Type::int8;
  Type accumulator_type = Type::int32;
  Type output_type = Type::int8;
  bool depthwise = false;
  Carry carry;
  int64_t positions = 1;  ///< Output positions.
  int64_t kernel_positions = 1;
  int64_t input_channels = 1;
  int64_t output_channels = 1;
};

Cost mac_cost(const Config& config, const MacWork& work);
Cost command_cost(const Config& config, const Command& command);

}  // namespace tosim
