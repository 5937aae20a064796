#include "compiler/map/estimate.h"

#include <gtest/gtest.h>

#include <vector>

#include "test/compiler/planned_network.h"

namespace tosim {
namespace {

/// The product of 256 rows of 128 terms with 64 columns, all of bytes.
class Estimate : public testing::Test, protected PlannedNetwork {
 protected:
  static Dims block_of(int64_t rows, int64_t columns, int64_t terms = 128) {
    return {1, 1, 1, rows, columns, 1, 1, 1, terms};
  }
  Estimator estimator() const { return {network, layer, config, context, inherited}; }
  Mapping estimated(Mapping mapping) const {
    Estimator model = estimator();
    model.choose_block(mapping.block);
    model.estimate(mapping);
    return mapping;
  }

  Layer layer =
      product_layer(input({256, 128}), constant({64, 128}), constant({64}), output({256, 64}));
  LayerContext context{.free_bytes = config.sram.size_bytes};
  std::vector<InheritedBlocks> inherited;
};

TEST_F(Estimate, ABlockNeedsOneAlignedBufferForEachOperand) {
  // The 10 bytes of bias and the 30 of output each take a word of 32.
  EXPECT_EQ(estimator().least_bytes(block_of(3, 10)), 3 * 128 + 10 * 128 + 32 + 32);
}

TEST_F(Estimate, TheSumsOfACutReductionMustFitTheAccumulators) {
  config.accumulator.size_bytes = int64_t{16} * 64 * 4;
  EXPECT_TRUE(estimator().allows(block_of(16, 64, 64)));
  EXPECT_FALSE(estimator().allows(block_of(17, 64, 64)));
  EXPECT_TRUE(estimator().allows(block_of(17, 64, 128)));
}

TEST_F(Estimate, FloatSumsMustKeepTheirOrder) {
  layer.loops[MacKernel::kKernelColumnLoop] = 2;
  Dims two_taps_of_half = block_of(8, 8, 64);
  two_taps_of_half[MacKernel::kKernelColumnLoop] = 2;
  EXPECT_TRUE(estimator().allows(two_taps_of_half));
  std::get<MacKernel>(layer.kernel).command.accumulator_type = Type::fp32;
  EXPECT_FALSE(estimator().allows(two_taps_of_half));
}

TEST_F(Estimate, WhatChangesHasItsBuffersAndWhatDoesNotHasOne) {
  const Mapping mapping = estimated({.block = block_of(32, 64), .buffers = 3});
  EXPECT_EQ(mapping.sram_bytes, 3 * (32 * 128 + 32 * 64) + 64 * 128 + 64);
}

TEST_F(Estimate, WeightsThatComeBackAreHeldIfTheyFit) {
  // Each block of rows goes through all four blocks of weights.
  constexpr uint32_t kWeights = 0b10;
  const Mapping mapping{.block = block_of(32, 16)};
  EXPECT_NE(estimated(mapping).held & kWeights, 0);
  context.free_bytes = estimated(mapping).sram_bytes - 2048;
  EXPECT_EQ(estimated(mapping).held & kWeights, 0);
}

TEST_F(Estimate, ASlowDramSetsThePaceAndMulticastSavesThreeLoadsOfTheWeights) {
  config.dram.bytes_per_cycle = 1.0 / 16;
  Mapping mapping{.block = block_of(8, 64), .pixel_ways = 4};
  const double shared = estimated(mapping).cycles;
  const double bytes = 256 * 128 + 64 * 128 + 64 + 256 * 64;
  EXPECT_GT(shared, 16 * bytes);
  EXPECT_LT(shared, 16 * bytes * 1.25);  // The first and last blocks, and the commands.
  mapping.multicast = false;
  EXPECT_GT(estimated(mapping).cycles - shared, 16 * 3 * 64 * 128);
}

TEST_F(Estimate, FourTilesShareTheArraysWork) {
  config.mac_array.rows = 2;
  config.mac_array.cols = 2;
  constexpr double kCycles = 256.0 * 128 * 64 / (2 * 2);
  constexpr double kHandover = kCycles / 16 / 8;  // An eighth of one of the 16 blocks.
  for (const int64_t tiles : {1, 4}) {
    const double least = kCycles / static_cast<double>(tiles) + kHandover;
    const double cycles = estimated({.block = block_of(16, 64), .pixel_ways = tiles}).cycles;
    EXPECT_GT(cycles, least);
    EXPECT_LT(cycles, 1.05 * least);
  }
}

TEST_F(Estimate, OneBufferAddsLoadingToComputing) {
  const double overlapped = estimated({.block = block_of(32, 64), .buffers = 3}).cycles;
  const double in_turn = estimated({.block = block_of(32, 64), .buffers = 1}).cycles;
  EXPECT_GT(in_turn - overlapped, (256 * 128 + 256 * 64) / config.dram.bytes_per_cycle);
}

TEST_F(Estimate, BuffersThatDoNotFitCostTwoTripsToDram) {
  const Mapping mapping{.block = block_of(256, 64)};
  const Mapping roomy = estimated(mapping);
  context.free_bytes = roomy.sram_bytes - 3200;
  EXPECT_DOUBLE_EQ(estimated(mapping).cycles, roomy.cycles + 2 * 3200.0 / 32);
}

TEST_F(Estimate, MoreStripesLoseLessOfTheOverlapUpToThree) {
  const auto lost_cycles = [&](int64_t rows) {
    const Mapping mapping{.block = block_of(rows, 64)};
    context.overlap_cycles = 0;
    const double alone = estimated(mapping).cycles;
    context.overlap_cycles = 6000;
    return estimated(mapping).cycles - alone;
  };
  EXPECT_NEAR(lost_cycles(256), 0.35 * 6000, 1e-6);
  EXPECT_NEAR(lost_cycles(128), 0.35 * 6000 / 2, 1e-6);
  EXPECT_NEAR(lost_cycles(32), 0.35 * 6000 / 3, 1e-6);
}

TEST_F(Estimate, WhereRoomIsScarceACopyOfTheWeightsOnEachTileCostsMore) {
  const auto crowding_cycles = [&](const Mapping& mapping) {
    context.crowds_prefetching = false;
    const double roomy = estimated(mapping).cycles;
    context.crowds_prefetching = true;
    return estimated(mapping).cycles - roomy;
  };
  // Each tile has the same rows in both, and all the weights and biases or half of them.
  const double copied = crowding_cycles({.block = block_of(256, 64)});
  const double halved = crowding_cycles({.block = block_of(256, 32), .channel_ways = 2});
  EXPECT_NEAR(copied - halved, 0.6 * (32 * 128 + 32) * 4 / 32, 1e-6);
}

TEST_F(Estimate, WeightsPassThroughTheL2OnlyIfEachBlockIsLoadedAgain) {
  config.l2.size_bytes = context.free_l2_bytes = 1 << 20;
  // Four blocks of channels do not share out evenly among three ways, yet each is loaded once.
  Mapping mapping{.block = block_of(256, 16), .channel_ways = 3};
  EXPECT_FALSE(estimated(mapping).stages(1));
  mapping = {.block = block_of(128, 16), .pixel_ways = 2, .multicast = false};
  EXPECT_TRUE(estimated(mapping).stages(1));
}

TEST_F(Estimate, BlocksLeftOnTheSameTilesAreUsedInPlace) {
  context.inputs_on_chip = 1;
  const Mapping mapping{.block = block_of(32, 64), .pixel_ways = 4};
  const View first_block = dense_view(layer.inputs[0].view.storage, {int64_t{32} * 128});
  inherited = {{.input = 0, .first_block = first_block, .pixel_ways = 2}};
  const Mapping gathered = estimated(mapping);
  inherited[0].pixel_ways = 4;
  const Mapping in_place = estimated(mapping);
  EXPECT_LT(in_place.cycles, gathered.cycles);
  EXPECT_EQ(gathered.sram_bytes - in_place.sram_bytes, 2 * 4096 - 4096 / 2);
}

TEST_F(Estimate, FourTilesThatSendToFourPayForNineFurtherPairsOfWaits) {
  config.dram.bytes_per_cycle = 0.01;  // So that fetching the commands sets the pace.
  context.inputs_on_chip = 1;
  const Mapping mapping{.block = block_of(256, 16), .channel_ways = 4};
  const View first_block = dense_view(layer.inputs[0].view.storage, {int64_t{32} * 128});
  inherited = {{.input = 0, .first_block = first_block}};
  const double from_one = estimated(mapping).cycles;
  inherited[0].pixel_ways = 4;
  // A pair counts as half a command of 44 bytes, whose penalty of 300 cycles the tiles share.
  EXPECT_NEAR(estimated(mapping).cycles - from_one, 9 * 0.5 * (44 / 0.01 + 300.0 / 4), 5);
}

TEST_F(Estimate, AnOperandThatMayNotStreamHasOneBufferForAllOfIt) {
  const Mapping mapping{.block = block_of(32, 16)};
  EXPECT_EQ(estimated(mapping).whole, 0);
  config.compiler.stream_inputs = false;
  EXPECT_EQ(estimated(mapping).whole, 0b01);
  config.compiler.stream_weights = false;
  EXPECT_EQ(estimated(mapping).whole, 0b11);
  EXPECT_EQ(estimator().least_bytes(mapping.block), 256 * 128 + 64 * 128 + 32 + 32 * 16);
}

TEST_F(Estimate, IfOnlyOneOperandFitsWholeItIsTheWeights) {
  config.compiler.stream_inputs = false;
  config.compiler.stream_weights = false;
  context.free_bytes = 256 * 128 + 64 * 128;  // That leaves nothing for the output.
  EXPECT_EQ(estimated({.block = block_of(32, 16)}).whole, 0b10);
}

TEST_F(Estimate, AShortCommandDrainsDuringSeveralSteps) {
  // One fold of 32 vectors hides its load and its drain. Then come its first load, the skew and
  // the SRAM's latency in and out.
  config.mac_array.rows = 128;
  config.mac_array.load_rows_per_cycle = 4;
  constexpr int64_t kLatency = 32 + (127 + 31) + 2 * 2;
  EXPECT_EQ(estimated({.block = block_of(32, 16)}).draining_steps, kLatency / 32);
  EXPECT_EQ(estimated({.block = block_of(256, 16)}).draining_steps, 0);
}

}  // namespace
}  // namespace tosim
