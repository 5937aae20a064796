#include <gtest/gtest.h>

#include <vector>

#include "model/graph/graph_builder.h"
#include "sim/kernels/instruction_set.h"
#include "sim/kernels/kernels.h"
#include "test/support/random.h"
#include "test/support/running.h"

namespace tosim {
namespace {

template <typename Test>
void on_every_target(const Test& test) {
  for (int set = 0, best = static_cast<int>(instruction_set()); set <= best; ++set) {
    SCOPED_TRACE(set);
    instruction_set() = static_cast<InstructionSet>(set);
    test();
  }
}

TEST(Kernels, EqualThePlainLoopOnFullRangeData) {
  int tuned = 0;
  on_every_target([&] {
    for (int seed = 0; seed < 40; ++seed) {
      Random random(seed);
      const int64_t m = random.between(1, 70);
      const int64_t k = random.between(1, 130);
      const int64_t n = random.between(1, 70);
      MacCommand mac{.window = {.channels = n,
                                .input_channel_stride = 1,
                                .output_address = 20000,
                                .output_channel_stride = 4},
                     .input_zero_point = random.pick({-128, 0, 127}),
                     .weight_zero_point = random.pick({0, 0, -128, 127}),
                     .input_channels = k,
                     .weight_address = 10001,
                     .weight_input_stride = 1,
                     .weight_output_stride = k};
      mac.window.axes[2] = {.outputs = m, .inputs = m, .input_stride = k, .output_stride = 4 * n};
      std::vector<uint8_t> plain(40000);
      for (uint8_t& byte : plain)
        byte = seed % 2 == 0 ? random.pick<uint8_t>({127, 128}) : random.between(0, 255);
      std::vector<uint8_t> fast = plain;
      CarriedSums sums;
      int64_t element = 0;
      run_mac(mac, plain.data(), sums, element);
      if (!run_mac_tuned(mac, fast.data(), sums)) continue;
      EXPECT_TRUE(fast == plain) << seed;
      ++tuned;
    }
  });
  EXPECT_GE(tuned, 40);
}

TEST(Kernels, GiveWholeGraphsTheInterpretersBits) {
  on_every_target([] {
    for (int seed = 0; seed < 25; ++seed) {
      Random random(seed);
      EXPECT_NO_THROW(run_checked(random_graph(random, 6),
                                  config_with({seed % 2 == 0 ? "sram.size=2KiB" : "tiles=1"})))
          << seed;
    }
  });
}

}  // namespace

}  // namespace tosim
