// Finds two layers that can cascade along their channels instead of their rows.
//
// A depthwise convolution needs all the rows of its window, but only one input channel for each of
// its own. So it can follow the layer before it through ranges of the channels, and nothing waits
// as a halo. That pays where images are small and deep, or kernels are dilated.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/ir/network.h"
#include "model/config/config.h"

namespace tosim {

/// The bytes of the rows that two neighbouring stripes of rows would share. None unless layer
/// `first` is a dot product with channels enough for several stripes, and the next is a depthwise
/// convolution that alone reads its result, channel for channel.
std::optional<int64_t> halo_saved_by_channel_stripes(const Network& network, const Uses& uses,
                                                     const Config& config, int32_t first);

}  // namespace tosim
