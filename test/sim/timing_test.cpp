#include <gtest/gtest.h>

#include <vector>

#include "model/cost/cost.h"
#include "test/support/expect_failure.h"
#include "test/support/running.h"

namespace tosim {
namespace {

constexpr Queue kDma{0, kFirstDmaUnit};
constexpr Queue kMac{0, kMacUnit};

Command load(int64_t bytes, int64_t address = 0, Queue queue = kDma) {
  return {queue, 0, false, CopyCommand{{}, bytes, {kDram, 0}, {}, {{queue.tile, address}}}};
}

Command product(int64_t m, int64_t k, int64_t n) {
  MacCommand mac{.window = {.channels = n,
                            .input_channel_stride = 1,
                            .output_address = 1 << 16,
                            .output_channel_stride = 4},
                 .input_channels = k,
                 .weight_address = 1 << 15,
                 .weight_input_stride = 1,
                 .weight_output_stride = k};
  mac.window.axes[2] = {.outputs = m, .inputs = m, .input_stride = k, .output_stride = 4 * n};
  return {kMac, 0, false, mac};
}

Statistics timed(const std::vector<Command>& commands, const Config& config = {},
                 bool checks_hazards = false) {
  return simulate(program_of(commands, config), config, {},
                  {.timing_only = true, .check_hazards = checks_hazards})
      .statistics;
}

TEST(Timing, ALoadTakesItsFetchItsBandwidthAndItsLatencies) {
  constexpr int64_t kFetch = 1 + 100 + 4;  // One block, the DRAM's latency and a crossing.
  constexpr int64_t kLastBurst = 100 + 4 + 256 / 64 + 1 + 2;
  EXPECT_EQ(timed({load(8192)}).cycles, kFetch + 1 + 4 + 8192 / 32 + kLastBurst);
}

TEST(Timing, TwoLoadsShareTheDram) {
  EXPECT_EQ(
      timed({load(8192), load(8192, 0, {1, kFirstDmaUnit})}).cycles - timed({load(8192)}).cycles,
      8192 / 32);
}

TEST(Timing, AMulticastReadsOnce) {
  Command both = load(8192);
  std::get<CopyCommand>(both.operation).targets.push_back({1, 0});
  const auto data_bytes = [](const Statistics& statistics) {
    return statistics.dram.read_bytes - statistics.fetch_bytes;
  };
  EXPECT_EQ(data_bytes(timed({both})), 8192);
  EXPECT_EQ(data_bytes(timed({both}, config_with({"interconnect.multicast=false"}))), 2 * 8192);
}

TEST(Timing, ShortRowsWasteTheRestOfEachBlock) {
  const Command rows{kDma, 0, false, CopyCommand{{100}, 2, {kDram, 31}, {64}, {{0, 0}}, {2}}};
  EXPECT_EQ(timed({rows}).units.back().busy_cycles, 1 + 2 * 100);
}

TEST(Timing, TheArrayTakesItsFolds) {
  const auto busy = [](std::initializer_list<const char*> settings) {
    return timed({product(100, 70, 40)}, config_with(settings)).units[0].busy_cycles;
  };
  EXPECT_EQ(busy({}), 3 * 2 * 100);
  EXPECT_EQ(busy({"mac_array.overlap_weight_loads=false"}), 3 * 2 * (32 + 100 + 62));
  EXPECT_EQ(busy({"mac_array.overlap_weight_loads=false", "mac_array.dataflow=output_stationary"}),
            4 * 2 * (70 + 62));
  EXPECT_EQ(busy({"mac_array.dataflow=input_stationary"}), 3 * 4 * 40);
  EXPECT_EQ(busy({"accumulator.port_bytes=32"}), 3 * 100 * 40 * 4 / 32);
}

TEST(Timing, BankConflictsFollowFromTheAddresses) {
  // 64 rows of 32 bytes that lie 512 apart all fall in one bank, unless the banks are skewed.
  Command strided = product(64, 32, 1);
  std::get<MacCommand>(strided.operation).window.axes[2].input_stride = 512;
  const auto stalls = [&](const char* skew) {
    return timed({strided}, config_with({skew, "mac_array.rows=32"}))
        .units[0]
        .stalled(Stall::sram_conflict);
  };
  EXPECT_EQ(stalls("sram.skew=false"), 2);  // That bank also has the weights and a word of outputs.
  EXPECT_EQ(stalls("sram.skew=true"), 0);
}

TEST(Timing, TheBankedDramOpensEachRowOnce) {
  const DramBankStatistics banks =
      timed({load(16384)}, config_with({"dram.model=banked"})).dram_banks;
  EXPECT_EQ(banks.row_misses, 1 + 16384 / 2048);
  EXPECT_EQ(banks.row_hits, (16384 / 256) - 16384 / 2048);
}

TEST(Faults, UnorderedAccessesNameBothCommands) {
  const Command signal{kDma, 0, false, SignalCommand{}};
  const Command wait{kMac, 0, false, WaitCommand{kDma, 1}};
  timed({load(1 << 16), signal, wait, product(4, 4, 4)}, {}, true);
  expect_failure(Failure::fault, {"hazard", "command 0 (copy", "command 2 (mac"}, [&] {
    timed({load(1 << 16), signal, product(4, 4, 4)}, {}, true);
  });
}

TEST(Faults, AReadOfUnwrittenBytesIsNamed) {
  expect_failure(Failure::fault, {"nothing has written"},
                 [] { timed({product(4, 4, 4)}, {}, true); });
}

TEST(Faults, ADeadlockSaysWhoWaitsForWhat) {
  expect_failure(Failure::fault, {"deadlock", "tile0.mac", "signal 1 of tile0.dma0"}, [] {
    timed({{kMac, 0, false, WaitCommand{kDma, 1}}}, {}, true);
  });
}

TEST(Faults, AnAddressOutOfRangeIsNamed) {
  expect_failure(Failure::fault, {"command 0", "out of range"},
                 [] { timed({load(64, 512 << 10)}); });
}

}  // namespace

}  // namespace tosim
