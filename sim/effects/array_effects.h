// What a validated command of the MAC array does to the SRAM and the accumulators, one scalar at a
// time. Each sum takes its terms in tosim's fixed order, so these loops define the bits that the
// kernels must give. `element` counts the outputs in row-major order, and is left at the one that
// fails a REQUIRE.
#pragma once

#include <cstdint>
#include <vector>

#include "model/isa/compute_commands.h"
#include "sim/effects/window_position.h"

namespace tosim {

/// The sums that a tile carries from one command to the next, in the order of the outputs.
using CarriedSums = std::vector<Scalar>;

/// Unless the command is a first, `carried` has a sum for each output.
void run_mac(const MacCommand& mac, uint8_t* sram, CarriedSums& carried, int64_t& element);
void run_fourier(const FourierCommand& fourier, uint8_t* sram, CarriedSums& carried);

/// The weight that lies `offset` elements from the first, without its zero point.
Scalar weight_at(const MacCommand& mac, const uint8_t* sram, int64_t offset);

/// The scales of the input and the weight that make a term. `input` is its channel.
Scalar input_scale(const MacCommand& mac, const uint8_t* sram, const WindowPosition& position,
                   const KernelTap& tap, int64_t input);
Scalar weight_scale(const MacCommand& mac, const uint8_t* sram, int64_t channel,
                    const KernelTap& tap, int64_t input);
/// What a sum starts from: zero, or the bias of a float depthwise command.
Scalar start_sum(const MacCommand& mac, const uint8_t* sram, int64_t channel);

/// What the output stage makes of a finished sum.
Scalar finish_sum(const MacCommand& mac, const uint8_t* sram, int64_t channel, Scalar sum);

}  // namespace tosim
