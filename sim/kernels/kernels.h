// Tuned forms of the effects, compiled for each instruction set that Highway knows and
// chosen at run time. Each gives the plain effect's bits, or else returns false: for a command that
// it does not cover, and for one that fails a REQUIRE, which the plain effect then names.
#pragma once

#include <cstdint>

#include "model/base/error.h"
#include "sim/effects/array_effects.h"

namespace tosim {

bool run_mac_tuned(const MacCommand& mac, uint8_t* sram, CarriedSums& carried);
bool run_chain_tuned(const ChainCommand& chain, uint8_t* sram);
bool run_reduce_tuned(const ReduceCommand& reduce, uint8_t* sram);
bool run_pool_tuned(const PoolCommand& pool, uint8_t* sram);
bool run_resize_tuned(const ResizeCommand& resize, uint8_t* sram);

/// Calls a kernel, whose scalar arithmetic reports a failed REQUIRE by throwing.
template <typename Kernel, typename... Operands>
bool run_or_decline(Kernel kernel, Operands&... operands) {
  try {
    return kernel(operands...);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace tosim
