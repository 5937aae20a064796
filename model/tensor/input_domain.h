#pragma once

#include <cstdint>

#include "model/tensor/tensor.h"

namespace tosim {

/// The values that make sense for an input, given what the graph does with it.
struct InputDomain {
  /// The range to draw from, ends included. When it is empty the type's usual range is taken.
  double low = 0;
  double high = -1;
  bool distinct = false;     ///< No value comes twice along the last axis: SCATTER's indices.
  bool is_unsigned = false;  ///< The graph reads this int8 or int16 as unsigned.

  bool operator==(const InputDomain&) const = default;
};

/// What is drawn when nothing is known: all of a type of up to 16 bits, integers small enough to
/// add and multiply for a wider one, and -1 to 1 for floats.
InputDomain usual_domain(Type type);

/// `declared` with values drawn evenly from the domain. They depend only on the arguments, the
/// tensor's name among them, and are the same on every host.
Tensor draw_tensor(const Tensor& declared, const InputDomain& domain, uint64_t seed);

}  // namespace tosim
