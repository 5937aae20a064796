#include "tools/driver/trial_runs.h"

#include <gtest/gtest.h>

#include <variant>

#include "model/isa/encoding.h"
#include "model/stats/statistics_json.h"
#include "test/support/expect_failure.h"
#include "test/support/running.h"
#include "tools/driver/run.h"

namespace tosim {
namespace {

const SimulationOptions kTimingOnly{.timing_only = true};

class Trials : public testing::Test {
 protected:
  // On a ring the compiler always times its winner.
  Config config = config_with({"interconnect.topology=ring"});
  TrialRuns trials;
  Program program = program_for(
      load_model("builtin:kws"), config,
      {.time_layers = [this](const Program& candidate) { return trials.time_layers(candidate); }});
};

TEST_F(Trials, GiveTheStatisticsThatAnotherRunWould) {
  const std::optional<SimulationResult> known = trials.take_result(program, config, kTimingOnly);
  EXPECT_EQ(statistics_to_json(known.value().statistics),
            statistics_to_json(simulate(program, config, {}, kTimingOnly).statistics));
}

TEST_F(Trials, StandInForNoRunThatDiffersOrAsksForMore) {
  Config slower = config;
  ++slower.dram.latency_cycles;
  EXPECT_FALSE(trials.take_result(program, slower, kTimingOnly));
  EXPECT_FALSE(trials.take_result(program, config, {}));
  EXPECT_FALSE(trials.take_result(program, config, {.timing_only = true, .record_events = true}));
  EXPECT_FALSE(
      trials.take_result(program, config, {.timing_only = true, .wiring = Wiring::sockets}));
  const Program other = program_for(load_model("builtin:gemm,m=8,k=8,n=8"), config);
  EXPECT_FALSE(trials.take_result(other, config, kTimingOnly));
}

TEST_F(Trials, DoNotSpareAProgramItsHazardCheck) {
  std::vector<Command> commands = decode_stream(program.stream.span());
  std::erase_if(commands, [](const Command& command) {
    return std::holds_alternative<WaitCommand>(command.operation);
  });
  program.stream = Bytes(encode_stream(commands));
  program.command_count = std::ssize(commands);
  trials.time_layers(program);
  expect_failure(Failure::fault, {"hazard"},
                 [&] { trials.take_result(program, config, kTimingOnly); });
}

}  // namespace
}  // namespace tosim
