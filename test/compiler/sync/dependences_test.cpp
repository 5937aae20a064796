#include "compiler/sync/dependences.h"

#include <gtest/gtest.h>

namespace tosim {
namespace {

using Needs = std::vector<TaskId>;

Access reads(int64_t address, int64_t bytes, Space space = 0) {
  return {.space = space, .address = address, .run_bytes = bytes};
}
Access writes(int64_t address, int64_t bytes, Space space = 0) {
  return {.space = space, .writes = true, .address = address, .run_bytes = bytes};
}

class DependencesTest : public testing::Test {
 protected:
  /// Adds the next task, counting from 0, and returns those that it must wait for.
  Needs add(TaskLane lane, const std::vector<Access>& accesses) {
    Needs needs;
    tracker.add(next_id, lane_id(0, lane), accesses, needs);
    ++next_id;
    return needs;
  }

  DependenceTracker tracker{/*tiles=*/2, /*sram_bytes=*/1 << 20};
  TaskId next_id = 0;
};

TEST_F(DependencesTest, AReadWaitsForAWrite) {
  add(TaskLane::gather, {writes(0, 64)});
  EXPECT_EQ(add(TaskLane::vector, {reads(63, 1)}), Needs{0});
}

TEST_F(DependencesTest, AWriteWaitsForEveryReader) {
  add(TaskLane::mac, {reads(0, 64)});
  EXPECT_EQ(add(TaskLane::vector, {reads(0, 64)}), Needs{});
  EXPECT_EQ(add(TaskLane::gather, {writes(0, 64)}), (Needs{1, 0}));
}

TEST_F(DependencesTest, AWriteWaitsForAWriteEvenInItsOwnLane) {
  add(TaskLane::gather, {writes(0, 64)});
  EXPECT_EQ(add(TaskLane::gather, {writes(32, 64)}), Needs{0});
}

TEST_F(DependencesTest, RangesOfChannelsConflictOnlyIfTheyShareOne) {
  const auto channels = [](int64_t address, int64_t count) {
    return Access{.space = 0,
                  .writes = true,
                  .address = address,
                  .run_bytes = count,
                  .shape = {10},
                  .strides = {64}};
  };
  add(TaskLane::gather, {channels(64 + 16, 16)});
  EXPECT_EQ(add(TaskLane::move, {channels(0, 16), channels(128 + 32, 32)}), Needs{});
  EXPECT_EQ(add(TaskLane::mac, {channels(31, 1)}), Needs{0});
  EXPECT_EQ(add(TaskLane::vector, {channels(128 + 16, 1)}), Needs{0});
}

TEST_F(DependencesTest, OtherBytesAndOtherMemoriesDoNotConflict) {
  add(TaskLane::gather, {writes(0, 64)});
  EXPECT_EQ(add(TaskLane::vector, {writes(64, 64), writes(0, 64, 1), writes(0, 64, kDram)}),
            Needs{});
}

TEST_F(DependencesTest, OnlyTheLatestTaskOfALaneIsAwaited) {
  add(TaskLane::gather, {writes(0, 64)});
  add(TaskLane::gather, {writes(64, 64)});
  EXPECT_EQ(add(TaskLane::vector, {reads(0, 64), reads(64, 64)}), Needs{1});
  EXPECT_EQ(add(TaskLane::vector, {reads(0, 64)}), Needs{});
}

TEST_F(DependencesTest, AWaitThatAnotherImpliesIsLeftOut) {
  add(TaskLane::gather, {writes(0, 64)});
  add(TaskLane::mac, {reads(0, 64), writes(64, 64)});
  EXPECT_EQ(add(TaskLane::vector, {reads(0, 64), reads(64, 64)}), Needs{1});
}

TEST_F(DependencesTest, NothingWaitsAcrossABarrier) {
  add(TaskLane::gather, {writes(0, 64)});
  tracker.clear();
  ++next_id;
  EXPECT_EQ(add(TaskLane::vector, {writes(0, 64)}), Needs{});
  EXPECT_EQ(add(TaskLane::store, {reads(0, 64)}), Needs{2});
}

TEST_F(DependencesTest, ALongSearchEndsInAWaitExceptForAPrefetch) {
  // Each of these reads bytes 0 and 100, so a search for a byte between must look at every one.
  const Access around{.space = 0, .run_bytes = 1, .shape = {2}, .strides = {100}};
  for (int count = 0; count < 100; ++count) add(TaskLane::mac, {around});
  EXPECT_EQ(add(TaskLane::prefetch, {writes(40, 1)}), Needs{});
  // Any other lane gives up 64 tasks before the latest.
  EXPECT_EQ(add(TaskLane::gather, {writes(50, 1)}), Needs{99 - 64});
}

}  // namespace
}  // namespace tosim
