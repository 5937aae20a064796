// What the kernels' tests share: every instruction set, and memories of hard values.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "model/base/error.h"
#include "model/numeric/arithmetic.h"
#include "model/numeric/ranges.h"
#include "sim/kernels/instruction_set.h"
#include "test/support/random.h"

namespace tosim {

template <typename Test>
void on_every_target(const Test& test) {
  for (int set = 0, best = static_cast<int>(instruction_set()); set <= best; ++set) {
    SCOPED_TRACE(set);
    instruction_set() = static_cast<InstructionSet>(set);
    test();
  }
}

enum class Values : uint8_t {
  any_bits,  ///< With NaNs and infinities, and integers that overflow.
  moderate,  ///< Floats from 2^-14 to 4, so that some products of fp16 are subnormal; small
             ///< integers.
};

inline void fill_with(Values values, Type type, Random& random, std::span<uint8_t> bytes) {
  for (uint8_t& byte : bytes) byte = random.between(0, 255);
  for (int64_t offset = 0; offset + size_bytes(type) <= std::ssize(bytes);
       offset += size_bytes(type)) {
    if (values == Values::any_bits && is_float(type)) return;
    Scalar value;
    if (is_float(type)) {
      const auto digits = static_cast<double>(random.between(-(1 << 20), 1 << 20));
      value = rounded(type, std::ldexp(digits, static_cast<int>(random.between(-34, -18))));
    } else if (values == Values::any_bits) {
      value = {
          random.pick({lowest(type), highest(type), random.between(lowest(type), highest(type))})};
    } else {
      value = {random.between(0, std::min<int64_t>(7, highest(type)))};
    }
    store_scalar(type, value, &bytes[offset]);
  }
}

/// Runs both on copies of a memory. The kernel must decline if the plain effect fails, and else
/// either decline or leave the same bytes. Returns whether it ran.
template <typename Plain, typename Tuned>
bool runs_alike(const std::vector<uint8_t>& memory, const Plain& plain, const Tuned& tuned) {
  std::vector<uint8_t> expected = memory;
  bool fails = false;
  try {
    plain(expected.data());
  } catch (const Error&) {
    fails = true;
  }
  bool has_run = false;
  on_every_target([&] {
    std::vector<uint8_t> actual = memory;
    has_run = tuned(actual.data());
    EXPECT_FALSE(has_run && fails);
    EXPECT_TRUE(!has_run || actual == expected);
  });
  return has_run;
}

}  // namespace tosim
