#pragma once

#include <cstdint>
#include <string_view>

#include "model/numeric/scalar.h"

namespace tosim {

/// The numbers are stored in program files: add at the end.
enum class ReduceFunction : uint8_t {
  sum,
  product,
  maximum,
  minimum,
  all,
  any,
  argmax,
  average,
  argmin,
  magnitude,  ///< The largest, of floats.
};

inline constexpr ReduceFunction kLastReduceFunction = ReduceFunction::magnitude;

constexpr bool gives_index(ReduceFunction function) {
  return function == ReduceFunction::argmax || function == ReduceFunction::argmin;
}

/// A reduction or pooling function with everything that decides its result.
struct Reduction {
  ReduceFunction function = ReduceFunction::sum;
  Type input_type = Type::int8;
  Type accumulator_type = Type::int8;
  Type output_type = Type::int8;
  /// Subtracted from each integer of a sum or an average, and from a maximum that is widened.
  int32_t input_zero_point = 0;
  int32_t output_zero_point = 0;
  bool ignore_nan = false;

  bool operator==(const Reduction&) const = default;
};

/// A reduction in progress. A command that stops partway keeps these bytes in SRAM.
struct ReduceState {
  Scalar value;
  int32_t count = 0;
  int32_t best_index = 0;
};

std::string_view name_of(ReduceFunction function);

/// Elements go in one by one, in order; padding does not go in. Failures are as for evaluate().
ReduceState start_reduction(const Reduction& op);
void reduce(const Reduction& op, ReduceState& state, Scalar element);
Scalar finish_reduction(const Reduction& op, const ReduceState& state);

}  // namespace tosim
