#include "compiler/map/plan.h"

#include <gtest/gtest.h>

#include <fstream>
#include <string>

#include "compiler/map/estimate.h"
#include "model/base/temporary_folder.h"
#include "test/compiler/planned_network.h"
#include "test/support/expect_failure.h"

namespace tosim {
namespace {

class MakePlan : public testing::Test, protected PlannedNetwork {
 protected:
  View multiply(const View& activation, int64_t columns) {
    const View result = in_dram({activation.shape[0], columns});
    const View weights = constant({columns, activation.shape[1]});
    add_layer(product_layer(activation, weights, constant({columns}), result), {});
    return result;
  }
  Plan planned(const std::string& pins = "") const {
    const std::string path = pins.empty() ? "" : folder.path_of("pins.yaml");
    if (!pins.empty()) std::ofstream(path) << pins;
    KnownMappings known;
    return make_plan(network, config, PinnedMappings(path), known);
  }

  TemporaryFolder folder;
};

TEST_F(MakePlan, GivesEveryTileWorkAndOverlapsLoadsWithIt) {
  multiply(input({2048, 256}), 256);
  const Mapping mapping = planned().mappings[0];
  EXPECT_EQ(mapping.pixel_ways * mapping.channel_ways, config.tiles);
  EXPECT_GE(mapping.buffers, 2);
  EXPECT_LE(mapping.sram_bytes, config.sram.size_bytes);
}

TEST_F(MakePlan, SharesTheChannelsWhereThereIsOnePixel) {
  multiply(input({1, 1024}), 1024);
  config.dram.bytes_per_cycle = 1024;
  EXPECT_EQ(planned().mappings[0].channel_ways, config.tiles);
}

TEST_F(MakePlan, TheRunnerUpHasAnotherBlockAndIsNoFaster) {
  multiply(input({2048, 256}), 256);
  const Plan plan = planned();
  EXPECT_NE(plan.runners_up[0].value().block, plan.mappings[0].block);
  EXPECT_GE(plan.runners_up[0].value().cycles, plan.mappings[0].cycles);
}

TEST_F(MakePlan, CutsAReductionThatDoesNotFit) {
  config.sram.size_bytes = 4096;
  multiply(input({1, 8192}), 1);
  const Mapping mapping = planned().mappings[0];
  EXPECT_LT(2 * mapping.block.back(), 4096);
  EXPECT_EQ(mapping.least_bytes, 2 * mapping.block.back() + 1 + 1);
}

TEST_F(MakePlan, GivesACommandNoMoreChannelsThanTheSequencerTakes) {
  multiply(input({2048, 256}), 256);
  EXPECT_GT(planned().mappings[0].block[MacKernel::kOutputChannelLoop], 16);
  config.mac_array.command_channels = 16;
  EXPECT_EQ(planned().mappings[0].block[MacKernel::kOutputChannelLoop], 16);
}

TEST_F(MakePlan, AnElementwiseLayerReadsTheBlocksThatWereLeftForIt) {
  const View product = multiply(input({1240, 64}), 64);
  const View kept = in_dram({1240, 64});
  add_layer(vector_layer({product}, kept), {});
  add_layer(vector_layer({kept}, output({1240, 64})), {});
  const Mapping reader =
      planned("layers: {a: {block: [1, 1, 1, 311, 64, 1, 1, 1, 64], pixel_ways: 4}}").mappings[1];
  EXPECT_EQ(reader.block, Dims({311, 64}));
  EXPECT_EQ(reader.pixel_ways, 4);
}

TEST_F(MakePlan, KeepsWhatIsPinnedAndChoosesTheRest) {
  multiply(input({2048, 256}), 256);
  const Mapping mapping = planned("layers: {a: {buffers: 4, multicast: false}}").mappings[0];
  EXPECT_EQ(mapping.buffers, 4);
  EXPECT_FALSE(mapping.multicast);
  EXPECT_EQ(mapping.pixel_ways * mapping.channel_ways, config.tiles);
}

TEST_F(MakePlan, RefusesAPinnedBlockThatDoesNotFit) {
  multiply(input({2048, 256}), 256);
  const int64_t bytes = 2 * 2048 * 256 + 256 * 256 + 256;
  expect_failure(Failure::bad_input, {"line 1", std::to_string(bytes)},
                 [&] { planned("layers: {a: {block: [1, 1, 1, 2048, 256, 1, 1, 1, 256]}}"); });
}

TEST_F(MakePlan, SaysHowMuchSramTheSmallestBlockNeeds) {
  config.sram.size_bytes = 3;
  multiply(input({8, 8}), 8);
  expect_failure(Failure::bad_input, {"sram.size", "at least 4 bytes"}, [&] { planned(); });
}

}  // namespace
}  // namespace tosim
