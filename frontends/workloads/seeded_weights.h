#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "model/base/bytes.h"
#include "model/numeric/scalar.h"

/// Weights that come from a stream of random numbers. Any part of them can be made without the
/// rest, so they are deferred, and a run makes only those that it reads.
namespace tosim::workloads {

/// SplitMix64: unlike the standard distributions, it gives the same numbers with every library.
struct RandomStream {
  uint64_t state = 0;

  /// The number that comes after so many others.
  uint64_t at(int64_t index) const;
  void skip(int64_t count);
};

/// Each weight starts as an int8 from -127 to 127, drawn evenly.
struct WeightRecipe {
  Type type = Type::int8;
  /// The weight that such an integer becomes; itself, without this.
  std::function<Scalar(int)> value_of;
  bool is_pruned = false;  ///< Two of every four neighbouring integers are 0.
};

inline constexpr int64_t kPrunedGroup = 4;

/// The stream may still be set until the first byte is read.
Bytes seeded_weights(std::shared_ptr<const RandomStream> stream, int64_t count,
                     const WeightRecipe& recipe);
/// How many numbers of the stream they take.
int64_t numbers_for_weights(int64_t count, bool is_pruned);

}  // namespace tosim::workloads
