// Lets a dot product take neighbouring taps of its kernel as further input channels.
//
// A matrix product that is written as a convolution has thousands of taps with one channel each. An
// array that flattens its kernel takes the same terms in the same order and folds either way, but
// channels are much the quicker to simulate.
#pragma once

#include "model/config/config.h"
#include "model/isa/command.h"

namespace tosim {

/// Joins the innermost axes of the kernel, as far as their windows meet no padding and no other
/// window, and their taps continue the channels in both the input and the weights.
void join_taps(MacCommand& mac, const Config& config);

}  // namespace tosim
