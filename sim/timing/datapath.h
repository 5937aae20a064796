// The values, as the timing parts see them. Each wiring has its own idea of when a command's effect
// happens; the parts only say when the command starts and retires.
#pragma once

#include <cstdint>

#include "sim/timing/control/ports.h"

namespace tosim {

class Datapath {
 public:
  virtual ~Datapath() = default;

  virtual void start(const Issued& issued) = 0;
  virtual void retire(const Issued& issued) = 0;

  /// Whether a DMA command has its effect through the bytes that its bursts carry.
  virtual bool bursts_carry_bytes() const = 0;
  virtual uint8_t* sram(int32_t tile) = 0;
};

}  // namespace tosim
