#include "compiler/judge.h"

#include <gtest/gtest.h>

#include "test/support/running.h"

namespace tosim {
namespace {

struct JudgeTest : testing::Test {
  Candidate predicted(int64_t cycles) const {
    return {.schedule = {.activations = ActivationBlocks(0)},
            .placement = {.dram = DramLayout(network, {}, {}), .tasks = TaskList({}, 0)},
            .timeline = {.cycles = cycles}};
  }

  /// Every run takes 1000 cycles.
  double slowdown(const Config& config, int64_t challenger_cycles, int64_t holder_cycles) {
    Judge judge(config, [&](Candidate& /*candidate*/) {
      ++runs;
      return std::vector<int64_t>{600, 400};
    });
    Candidate challenger = predicted(challenger_cycles);
    Candidate holder = predicted(holder_cycles);
    return judge.slowdown(challenger, holder);
  }

  Network network;
  int runs = 0;
};

TEST_F(JudgeTest, PredictionsThatAreFarApartDecide) {
  EXPECT_EQ(slowdown({}, 120, 100), 1.2);
  EXPECT_EQ(slowdown({}, 80, 100), 0.8);
  EXPECT_EQ(runs, 0);
}

TEST_F(JudgeTest, ClosePredictionsAreSettledByRunningBoth) {
  EXPECT_EQ(slowdown({}, 97, 100), 1);
  EXPECT_EQ(runs, 2);
}

TEST_F(JudgeTest, WithABankedDramMoreCountsAsClose) {
  const Config banked = config_with({"dram.model=banked"});
  EXPECT_EQ(slowdown(banked, 120, 100), 1);
  EXPECT_EQ(slowdown(banked, 140, 100), 1.4);
  EXPECT_EQ(runs, 2);
}

TEST_F(JudgeTest, ManyTilesAreUnsureOnlyIfFetchingTakesATenthOfTheTime) {
  const Config config = config_with({"tiles=8"});
  const auto cycles_after_fetching = [&](int64_t fetching_cycles) {
    Candidate candidate = predicted(100);
    candidate.timeline.fetching_cycles = fetching_cycles;
    Judge(config, [](Candidate&) { return std::vector<int64_t>{120}; }).confirm(candidate);
    return best_known_cycles(candidate);
  };
  EXPECT_EQ(cycles_after_fetching(9), 100);
  EXPECT_EQ(cycles_after_fetching(10), 120);
}

TEST_F(JudgeTest, ALongRunIsMadeOnlyIfItsPredictionBeatsTheHoldersRun) {
  const Config banked = config_with({"dram.model=banked"});
  const auto slowdown_of_long = [&](int64_t cycles) {
    Candidate holder = predicted(900);
    holder.timed_cycles = {1000};
    Candidate challenger = predicted(cycles);
    challenger.placement.tasks.tasks.resize(10'000);
    const Judge::Timer timer = [](Candidate&) { return std::vector<int64_t>{1500}; };
    return Judge(banked, timer).slowdown(challenger, holder);
  };
  EXPECT_EQ(slowdown_of_long(1010), 1.01);
  EXPECT_EQ(slowdown_of_long(990), 1.5);
}

TEST_F(JudgeTest, ALayerCountsForAllThatItStandsFor) {
  Candidate holder = predicted(200);
  holder.timeline.layer_cycles = {100, 100};
  Candidate challenger = predicted(250);
  challenger.timeline.layer_cycles = {50, 200};
  holder.repeats = challenger.repeats = {9, 1};
  EXPECT_EQ(Judge({}, {}).slowdown(challenger, holder), (9 * 50 + 200) / 1000.0);
  challenger.timed_cycles = {60, 210};
  EXPECT_EQ(whole_graph_cycles(challenger), 9 * 60 + 210);
}

TEST_F(JudgeTest, OnlyAnUnsurePredictionIsConfirmed) {
  const Judge::Timer timer = [](Candidate& /*candidate*/) { return std::vector<int64_t>{7}; };
  Candidate candidate = predicted(5);
  Judge(Config(), timer).confirm(candidate);
  EXPECT_EQ(best_known_cycles(candidate), 5);
  Judge(config_with({"interconnect.topology=mesh"}), timer).confirm(candidate);
  EXPECT_EQ(best_known_cycles(candidate), 7);
}

}  // namespace
}  // namespace tosim
