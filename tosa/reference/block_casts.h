#pragma once

#include <vector>

#include "tosa/reference/evaluation.h"

/// Between plain floats and block-scaled tensors.
namespace tosim {

/// The values and the scales of a cast to a block-scaled type, or the result of one from it.
std::vector<Tensor> interpret_block_cast(const Evaluation& evaluation);

/// What a block-scaled tensor stands for, in fp32.
Tensor with_scales_applied(const Tensor& values, const Tensor& scales);

}  // namespace tosim
