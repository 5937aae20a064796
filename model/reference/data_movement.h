#pragma once

#include "model/reference/operation.h"

/// The operators that move elements and never change them.
namespace tosim {

Tensor interpret_layout(const Operation& operation);
Tensor interpret_gather(const Operation& operation);
Tensor interpret_scatter(const Operation& operation);

}  // namespace tosim
