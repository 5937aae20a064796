#include "sim/books/extrapolation.h"

#include <gtest/gtest.h>

namespace tosim {
namespace {

/// A layer of 100 cycles, and one that stands for five. The DRAM moves a byte a cycle for them: 20
/// for the first, and 80 for the second.
Statistics shortened_run(int64_t block_cycles) {
  const EventCounts all{.dram_read_bytes = 100};
  Statistics run{.cycles = 100 + block_cycles, .counts = all};
  run.layers.push_back({.cycles = 100, .counts = {.dram_read_bytes = 20}});
  run.layers.push_back({.cycles = block_cycles, .counts = {.dram_read_bytes = 80}});
  run.layers[1].repeats = 5;
  run.units.push_back({.kind = UnitKind::dram, .busy_cycles = 100, .idle_cycles = block_cycles});
  run.units[0].counts = all;
  return run;
}

TEST(Extrapolation, ALayerCountsAsOftenAsItRepeats) {
  Statistics run = shortened_run(90);
  ASSERT_TRUE(extrapolate(run));
  EXPECT_EQ(run.cycles, 100 + 5 * 90);
  EXPECT_EQ(run.extrapolated_cycles, 4 * 90);
  EXPECT_EQ(run.units[0].counts.dram_read_bytes, 20 + 5 * 80);
  EXPECT_EQ(run.units[0].busy_cycles, 420);
  EXPECT_EQ(run.units[0].idle_cycles, 550 - 420);
}

TEST(Extrapolation, TheRunIsNeverShorterThanItsBusiestUnitNeeds) {
  Statistics run = shortened_run(50);
  ASSERT_TRUE(extrapolate(run));
  EXPECT_EQ(run.cycles, 420);
  EXPECT_EQ(run.layers[0].cycles, 100);
  EXPECT_EQ(run.layers[1].cycles, 320);
}

}  // namespace
}  // namespace tosim
