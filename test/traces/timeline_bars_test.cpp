#include "traces/timeline_bars.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <utility>

#include "traces/coarse_events.h"

namespace tosim {
namespace {

constexpr int64_t kBusyCycles = 7;
constexpr int64_t kCommandCycles = 10;

/// One unit, which runs each layer's commands in turn. Each is busy, and then stalls.
struct MadeRun {
  explicit MadeRun(const std::vector<int64_t>& commands_by_layer) {
    statistics.units.push_back({.name = "tile0.dma0", .kind = UnitKind::dma, .tile = 0});
    for (const int64_t commands : commands_by_layer) {
      for (int64_t count = 0; count < commands; ++count) add_command();
      statistics.layers.push_back({.cycles = commands * kCommandCycles});
    }
  }

  void add_command() {
    const int64_t start_cycle = statistics.cycles;
    statistics.cycles += kCommandCycles;
    const Span busy{.layer = static_cast<int32_t>(statistics.layers.size()),
                    .command = start_cycle / kCommandCycles,
                    .operation = "load",
                    .start_cycle = start_cycle,
                    .end_cycle = start_cycle + kBusyCycles};
    Span stalled = busy;
    stalled.stall = Stall::dram;
    stalled.start_cycle = busy.end_cycle;
    stalled.end_cycle = statistics.cycles;
    events.spans.insert(events.spans.end(), {busy, stalled});
  }

  Statistics statistics;
  Events events;
};

std::map<int32_t, int64_t> kept_spans_by_layer(const std::vector<TimelineBar>& bars) {
  std::map<int32_t, int64_t> counts;
  for (const TimelineBar& bar : bars) {
    if (bar.summed_cycles == 0) ++counts[bar.span.layer];
  }
  return counts;
}

TEST(TimelineBars, KeepEverySpanOfARunThatFits) {
  const MadeRun run({3, 2});
  const std::map<int32_t, int64_t> expected = {{0, 6}, {1, 4}};
  EXPECT_EQ(kept_spans_by_layer(timeline_bars(run.statistics, run.events, 10)), expected);
}

TEST(TimelineBars, KeepTheCostliestLayerWholeAndSomeOfEachOther) {
  constexpr int64_t kMostSpans = 9'000;
  const MadeRun run({3000, 3000, 4000, 3000});
  auto kept = kept_spans_by_layer(timeline_bars(run.statistics, run.events, kMostSpans));
  EXPECT_EQ(kept[2], 2 * 4000);
  EXPECT_GT(std::min({kept[0], kept[1], kept[3]}), 0);
  EXPECT_LE(kept[0] + kept[1] + kept[2] + kept[3], kMostSpans);
}

TEST(TimelineBars, KeepACommandWithItsStallAndSumUpTheRest) {
  const MadeRun run({3000, 5000});
  int64_t busy_cycles = 0;
  int64_t stall_cycles = 0;
  std::map<int64_t, int> spans_by_command;
  for (const auto& [span, summed_cycles, unit, command] :
       timeline_bars(run.statistics, run.events, 600)) {
    const int64_t cycles = summed_cycles > 0 ? summed_cycles : span.end_cycle - span.start_cycle;
    int64_t& total = span.stall ? stall_cycles : busy_cycles;
    total += cycles;
    if (summed_cycles == 0) ++spans_by_command[span.command];
  }
  EXPECT_EQ(busy_cycles, 8000 * kBusyCycles);
  EXPECT_EQ(stall_cycles, 8000 * (kCommandCycles - kBusyCycles));
  ASSERT_FALSE(spans_by_command.empty());
  for (const auto& [command, spans] : spans_by_command) EXPECT_EQ(spans, 2) << command;
}

TEST(TimelineBars, NameTheSignalThatEndedAWait) {
  MadeRun run({1});
  run.statistics.units.push_back({.name = "tile0.mac", .tile = 0});
  run.events.spans.push_back({.unit = 1,
                              .layer = 0,
                              .command = 1,
                              .operation = "wait",
                              .stall = Stall::wait_dma,
                              .end_cycle = 10});
  run.events.wakeups = {
      {.producer_unit = 0, .consumer_unit = 1, .producer_command = 0, .wake_cycle = 10}};
  const TimelineBar wait = timeline_bars(run.statistics, run.events, 10).back();
  EXPECT_EQ(wait.cause_unit, 0);
  EXPECT_EQ(wait.cause_command, 0);
}

TEST(SpanSums, NameALayerOnlyIfAllTheirCyclesAreIts) {
  const MadeRun run({9, 1, 10});
  const std::vector<int64_t> cuts = {10 * kCommandCycles};
  const auto busy_sums = [&](int64_t most_sums) {
    std::vector<std::pair<int32_t, int64_t>> sums;
    for (const SpanSum& sum : sum_spans(run.events.spans, cuts, most_sums)) {
      if (!sum.state.stall) sums.emplace_back(sum.state.layer, sum.cycles / kBusyCycles);
    }
    return sums;
  };
  using Sums = std::vector<std::pair<int32_t, int64_t>>;
  EXPECT_EQ(busy_sums(100), Sums({{0, 9}, {1, 1}, {2, 10}}));
  EXPECT_EQ(busy_sums(2), Sums({{-1, 10}, {2, 10}}));
}

}  // namespace
}  // namespace tosim
