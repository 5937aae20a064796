#include "model/stats/layer_shares.h"

#include <gtest/gtest.h>

#include <vector>

#include "model/isa/command.h"

namespace tosim {
namespace {

using Cycles = std::vector<int64_t>;

Activity work(int32_t layer, int32_t unit, int64_t start_cycle, int64_t end_cycle) {
  return {.layer = layer, .unit = unit, .start_cycle = start_cycle, .end_cycle = end_cycle};
}

/// The shares of three layers on four tiles.
Cycles shares_of(const std::vector<Activity>& activities, int64_t run_cycles) {
  LayerShares shares(3, 4);
  for (const Activity& activity : activities) shares.add(activity);
  shares.settle(run_cycles);
  return shares.cycles();
}

TEST(LayerShares, ALayerGetsWhatTheChainWaitedForInItsCycles) {
  LayerShares shares(2, 1);
  shares.add(work(0, kMacUnit, 0, 60));
  shares.add(work(1, kMacUnit, 60, 100));
  const std::vector<ChainLink> chain = {
      {.resource = Resource::mac_array, .start_cycle = 0, .end_cycle = 50},
      {.resource = Resource::dram, .start_cycle = 50, .end_cycle = 100}};
  shares.settle(100, chain);
  const CriticalPath first = shares.waits(0).scaled_to(60);
  EXPECT_EQ(first[Resource::mac_array], 50);
  EXPECT_EQ(first[Resource::dram], 10);
  EXPECT_EQ(shares.waits(1).scaled_to(40)[Resource::dram], 40);
}

TEST(LayerShares, ArraysAloneShareTheCyclesEqually) {
  // Layer 0 is alone for 10 cycles, and then has one of three arrays for 90.
  EXPECT_EQ(
      shares_of({work(0, kMacUnit, 0, 100), work(1, kMacUnit, 10, 100), work(1, kMacUnit, 10, 100)},
                100),
      (Cycles{10 + 30, 60, 0}));
}

TEST(LayerShares, BesideVectorUnitsAnArrayTakesOnlyItsTilesPart) {
  EXPECT_EQ(
      shares_of(
          {work(0, kMacUnit, 0, 80), work(1, kVectorUnit, 0, 80), work(2, kVectorUnit, 0, 80)}, 80),
      (Cycles{80 / 4, 60 / 2, 60 / 2}));
}

TEST(LayerShares, MoreActivitiesOfArraysThanTilesLeaveNothing) {
  std::vector<Activity> activities(4, work(0, kMacUnit, 0, 100));
  activities.push_back(work(1, kMacUnit, 0, 100));
  activities.push_back(work(2, kVectorUnit, 0, 100));
  EXPECT_EQ(shares_of(activities, 100), (Cycles{80, 20, 0}));
}

TEST(LayerShares, ATransferGetsOnlyCyclesInWhichNothingComputes) {
  // The transfer's layer comes first, because cycles() would cut an excess from the last.
  EXPECT_EQ(shares_of({work(0, kFirstDmaUnit, 0, 100), work(1, kMacUnit, 10, 30),
                       work(2, kVectorUnit, 50, 80)},
                      100),
            (Cycles{50, 20, 30}));
}

TEST(LayerShares, TransfersOnAnyChannelShareEqually) {
  EXPECT_EQ(shares_of({work(0, kFirstDmaUnit, 0, 60), work(1, kFirstDmaUnit + 3, 20, 60)}, 60),
            (Cycles{20 + 20, 20, 0}));
}

TEST(LayerShares, AGapGoesToWhatStartsNextAndTheEndToWhatEndedLast) {
  EXPECT_EQ(shares_of({work(2, kMacUnit, 5, 10), work(1, kMacUnit, 40, 50)}, 57),
            (Cycles{0, 30 + 10 + 7, 5 + 5}));
}

TEST(LayerShares, AnActivityOfNoLengthTakesOnlyTheGapBeforeIt) {
  EXPECT_EQ(shares_of({work(0, kMacUnit, 4, 4), work(1, kMacUnit, 10, 20)}, 20),
            (Cycles{4, 16, 0}));
}

TEST(LayerShares, FractionsAreRoundedWithoutGainOrLoss) {
  // The running totals are 3.33, 6.67 and 10.
  EXPECT_EQ(
      shares_of({work(0, kMacUnit, 0, 10), work(1, kMacUnit, 0, 10), work(2, kMacUnit, 0, 10)}, 10),
      (Cycles{3, 7 - 3, 10 - 7}));
}

TEST(LayerShares, EachSettlementGoesOnFromTheLast) {
  LayerShares shares(2, 1);
  shares.add(work(0, kMacUnit, 0, 10));
  shares.settle(15);
  shares.add(work(1, kVectorUnit, 20, 30));
  shares.settle(30);
  shares.settle(32);
  EXPECT_EQ(shares.cycles(), (Cycles{15, 17}));
}

}  // namespace
}  // namespace tosim
