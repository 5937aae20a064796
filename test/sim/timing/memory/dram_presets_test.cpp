#include <gtest/gtest.h>

#include "model/config/config_file.h"
#include "test/support/running.h"

namespace tosim {
namespace {

Config at_twice_the_clock(const Config& config) {
  return parse_config("clock_mhz: " + std::to_string(2 * config.clock_mhz), "the test", config);
}

TEST(DramPresets, KeepTheirBandwidthAndLatencyAtAnotherClock) {
  for (const char* name : {"ddr4", "lpddr4", "lpddr5", "hbm2", "hbm3", "datacenter"}) {
    const Config config = load_config(name);
    const Config faster = at_twice_the_clock(config);
    EXPECT_DOUBLE_EQ(faster.dram.bytes_per_cycle, config.dram.bytes_per_cycle / 2) << name;
    EXPECT_EQ(faster.dram.latency_cycles, 2 * config.dram.latency_cycles) << name;
  }
}

TEST(DramPresets, TwiceTheClockHardlyHelpsADecoderThatWaitsForItsWeights) {
  const Graph decoder = workload_graph("builtin:llm_decode");
  const auto microseconds = [&](const Config& config) {
    return static_cast<double>(time_graph(decoder, config).cycles) / config.clock_mhz;
  };
  const Config config = load_config("lpddr4");
  EXPECT_LT(microseconds(config) / microseconds(at_twice_the_clock(config)), 1.15);
}

}  // namespace
}  // namespace tosim
