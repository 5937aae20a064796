#include "compiler/map/rooms.h"

#include <gtest/gtest.h>

#include "compiler/map/shared_homes.h"
#include "test/compiler/planned_network.h"

namespace tosim {
namespace {

TEST(Rooms, WhatIsNotLiveAtOnceSharesAddresses) {
  Rooms rooms(/*layer_count=*/4, /*capacity_bytes=*/1000);
  EXPECT_EQ(rooms.allocate(320, {.first = 0, .last = 1}), 0);
  EXPECT_EQ(rooms.allocate(320, {.first = 1, .last = 2}), 320);
  EXPECT_EQ(rooms.allocate(320, {.first = 2, .last = 3}), 0);
  EXPECT_EQ(rooms.end_address(), 640);
}

TEST(Rooms, ARoomAvoidsWhatStartsLaterInItsRange) {
  Rooms rooms(4, 1000);
  rooms.allocate(100, {.first = 3, .last = 3});
  EXPECT_EQ(rooms.allocate(100, {.first = 0, .last = 3}), 128);  // On a DRAM access.
  EXPECT_EQ(rooms.allocate(128, {.first = 0, .last = 2}), 0);
  EXPECT_EQ(rooms.largest_gap(0), 1000 - 228);
}

TEST(Rooms, NestedLivesStackUpAndLeaveTheEndsFree) {
  constexpr int32_t kLayers = 1000;
  Rooms rooms(kLayers, 1 << 20);
  // From the innermost outwards, each meets all those before it.
  for (int32_t depth = 0; depth < kLayers / 2 - 1; ++depth) {
    const LiveRange range{.first = kLayers / 2 - 1 - depth, .last = kLayers / 2 + depth};
    EXPECT_EQ(rooms.allocate(20, range), 32 * depth);
  }
  // Layer 3 is within the outermost three of the 499.
  EXPECT_EQ(rooms.allocate(32 * 496, {.first = 0, .last = 3}), 0);
  EXPECT_EQ(rooms.allocate(32, {.first = 3, .last = 3}), 32 * 499);
}

TEST(Rooms, WhatFindsNoSpaceTakesNone) {
  Rooms rooms(1, 1000);
  rooms.allocate(640, {});
  EXPECT_EQ(rooms.allocate(361, {}), std::nullopt);
  EXPECT_EQ(rooms.allocate(360, {}), 640);
}

TEST(SharedHomes, TheShortestLivedActivationsGetTheL2) {
  PlannedNetwork planned;
  const View skipping = planned.in_dram({1024});
  const View first = planned.in_dram({1024});
  const View second = planned.in_dram({1024});
  planned.add_layer(vector_layer({planned.input({1024})}, skipping), {});
  planned.add_layer(vector_layer({skipping}, first), {});
  planned.add_layer(vector_layer({first}, second), {});
  planned.add_layer(vector_layer({second, skipping}, planned.output({1024})), {});
  planned.config.l2.size_bytes = 2048;
  Residency& residency = planned.plan.residency;
  plan_shared_homes(planned.network, planned.config, residency);

  EXPECT_EQ(residency.l2_addresses[skipping.storage], std::nullopt);
  EXPECT_EQ(residency.l2_addresses[first.storage], 0);
  EXPECT_EQ(residency.l2_addresses[second.storage], 1024);
  EXPECT_EQ(residency.contexts[3].inputs_in_l2, 0b01);
  EXPECT_EQ(residency.contexts[3].free_l2_bytes, 1024);
}

}  // namespace
}  // namespace tosim
