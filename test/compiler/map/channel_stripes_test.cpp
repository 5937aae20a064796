#include "compiler/map/channel_stripes.h"

#include <gmock/gmock.h>

#include "compiler/map/residency.h"
#include "test/compiler/lowered_graph.h"
#include "test/support/running.h"

namespace tosim {
namespace {

constexpr int64_t kSide = 12;

/// One tile of 8 by 8 cells, and images of 12 by 12 pixels of fp32.
struct ChannelStripes : testing::Test, LoweredGraph {
  ChannelStripes() { config = config_with({"tiles=1", "mac_array.rows=8", "mac_array.cols=8"}); }

  /// From 2 channels to many, and then a depthwise 3 by 3 convolution.
  TensorId widen_and_filter(int64_t channels, int64_t dilation) {
    const auto convolve = [&](OpKind kind, TensorId image, const Shape& weights, int64_t pad) {
      const std::vector operands = {image, input(weights, Type::fp32),
                                    constant({channels}, Type::fp32)};
      return apply(kind, operands, {1, kSide, kSide, channels},
                   {.stride = {1, 1},
                    .dilation = {dilation, dilation},
                    .pad = {pad, pad, pad, pad},
                    .accumulator_type = Type::fp32});
    };
    const TensorId image = input({1, kSide, kSide, 2}, Type::fp32);
    const TensorId wide = convolve(OpKind::conv2d, image, {channels, 1, 1, 2}, 0);
    return convolve(OpKind::depthwise_conv2d, wide, {3, 3, channels, 1}, dilation);
  }
  std::optional<int64_t> saved_halo() const {
    return halo_saved_by_channel_stripes(network, Uses(network), config, 0);
  }
};

TEST_F(ChannelStripes, SaveTheRowsThatADilatedWindowReachesBeyondItsOwn) {
  lower_with(widen_and_filter(64, 3));
  EXPECT_EQ(saved_halo(), 6 * kSide * 64 * 4);
}

TEST_F(ChannelStripes, NeedEightTimesTheArraysColumns) {
  lower_with(widen_and_filter(63, 3));
  EXPECT_EQ(saved_halo(), std::nullopt);
}

TEST_F(ChannelStripes, KeepAnImageOnChipWhoseHaloAloneWouldNotFit) {
  constexpr int64_t kImageBytes = kSide * kSide * 192 * 4;
  config.sram.size_bytes = kImageBytes * 2 / 3;  // As much as the halo's 8 rows.
  builder.output(widen_and_filter(192, 4));
  const Graph graph = builder.finish();
  EXPECT_TRUE(plan_residency(lower(graph, config), config).contexts[1].has_channel_stripes);
  EXPECT_EQ(run_checked(graph, config).result.statistics.dram.write_bytes, kImageBytes);
}

}  // namespace
}  // namespace tosim
