#pragma once

#include "model/numeric/element_op.h"

namespace tosim {

/// An arithmetic function of floats in fp64. Rounding this once gives evaluate()'s result, which
/// therefore does not depend on how the host's library rounds in narrower types.
double real_function(ElementFunction function, double a, double b);

}  // namespace tosim
