// The arithmetic of block-scaled tensors. An element stands for its value times the scale of its
// block, rounded to fp32. A scale is a power of two, so that is exact unless it leaves fp32's
// range.
#pragma once

#include "model/numeric/element_op.h"

namespace tosim {

inline Scalar scaled(Scalar value, Scalar scale) {
  return Scalar::of_real(round_to(Type::fp32, static_cast<double>(value.real()) * scale.real()));
}

/// From the largest magnitude in a block, as an fp32, to the scale with which the block's values
/// fit `value_type`: the specification's calc_block_scale.
ElementOp block_scale_op(Type value_type);
Scalar block_scale_for(const ElementOp& op, Scalar largest_magnitude);

}  // namespace tosim
