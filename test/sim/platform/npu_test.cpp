#include <gmock/gmock.h>

#include <filesystem>
#include <iostream>

#include "model/stats/statistics_json.h"
#include "test/sim/platform/test_platform.h"
#include "test/sim/timed_commands.h"
#include "test/support/random.h"
#include "test/support/running.h"
#include "tosa/graph/graph_builder.h"

namespace tosim {
namespace {

using testing::HasSubstr;

Config with_external_dram(Config config = {}) {
  config.dram.model = DramModel::external;
  return config;
}

double now_ns() { return sc_core::sc_time_stamp() / sc_core::sc_time(1, sc_core::SC_NS); }

/// Runs once at 1 GHz, checks all that a good run gives, and returns its cycles.
int64_t run_once(TestDriver& driver) {
  driver.load();
  const double start_ns = now_ns();
  driver.start();
  driver.finish();
  const auto cycles = driver.get<int64_t>(Npu::kCycles);
  EXPECT_EQ(driver.get<uint32_t>(Npu::kError), 0) << driver.npu.error_message();
  EXPECT_TRUE(driver.has_right_outputs());
  EXPECT_EQ(now_ns() - start_ns, cycles);
  EXPECT_THAT(driver.npu.statistics_json(), HasSubstr(fmt::format("\"cycles\": {},", cycles)));
  return cycles;
}

/// Of the slowest NPU.
int64_t cycles_on(const Run& run, const Config& config, const MemorySettings& memory,
                  int npus = 1) {
  int64_t cycles = 0;
  const auto script = [&](TestDriver& driver) {
    const int64_t own = run_once(driver);
    cycles = std::max(cycles, own);
  };
  run_platform(run, config, memory, script, npus);
  return cycles;
}

const Run& keyword_spotter() {
  static const Run run = run_model({.graph = workload_graph("builtin:kws")}, {});
  return run;
}

// With a DRAM that the platform times.

TEST(ExternalDram, ALoadTakesWhatTheMemoryTakes) {
  const std::vector<Command> commands = {load_command(1024)};
  const tosim::Run run{.program = program_of(commands)};
  const int64_t stream_bytes = run.program.stream.size();
  // The request crosses, and the memory gives a byte a cycle. The last burst then crosses, takes
  // its beats, and is written to the SRAM.
  const int64_t fetch = 4 + stream_bytes + 500 + 4;
  const int64_t load = 4 + 4 + 1024 + 500 + 4 + 256 / 64 + 1 + 2;
  for (const MemoryStyle style :
       {MemoryStyle::four_phase, MemoryStyle::responds_on_return, MemoryStyle::completes_early}) {
    const MemorySettings memory{.style = style, .latency_ns = 500, .bytes_per_ns = 1};
    EXPECT_EQ(cycles_on(run, with_external_dram(), memory), fetch + 1 + load);
  }
  // A blocking memory has one burst at a time, so each pays the latency.
  for (const MemoryStyle style : {MemoryStyle::blocks, MemoryStyle::annotates}) {
    const MemorySettings memory{.style = style, .latency_ns = 500, .bytes_per_ns = 1};
    EXPECT_EQ(cycles_on(run, with_external_dram(), memory), fetch + 1 + load + 3 * 500);
  }
}

TEST(ExternalDram, GetsOnePayloadForEachBurstAtItsOwnTime) {
  const tosim::Run run{.program = program_of({load_command(32768)})};
  run_platform(run, with_external_dram(), {}, run_once, 1, [](const TestMemory& memory) {
    EXPECT_EQ(memory.transactions, 1 + 32768 / 256);
    EXPECT_EQ(memory.longest_transaction, 256);
    EXPECT_EQ(memory.furthest_ahead, sc_core::SC_ZERO_TIME);
  });
}

void expect_to_follow_the_memory(const Run& run) {
  const auto own = static_cast<double>(run.result.statistics.cycles);
  const auto alike = static_cast<double>(cycles_on(run, with_external_dram(), {}));
  const auto slow = static_cast<double>(cycles_on(run, with_external_dram(), {.bytes_per_ns = 8}));
  const auto shared = static_cast<double>(cycles_on(run, with_external_dram(), {}, 2));
  std::cout << "Own DRAM " << own << ", outside " << alike << ", at a quarter of the rate " << slow
            << ", with two NPUs " << shared << "\n";
  EXPECT_NEAR(alike, own, 0.02 * own);
  EXPECT_GT(slow, 3.3 * alike);
  EXPECT_GT(shared, 1.7 * alike);
}

TEST(ExternalDram, ASlowOrSharedMemorySlowsAProductThatStreamsItsWeights) {
  expect_to_follow_the_memory(
      run_model({.graph = workload_graph("builtin:gemm,m=1,k=512,n=512")}, {}));
}

TEST(ExternalDram, ASlowOrSharedMemorySlowsTheAnomalyDetector) {
  const char* const path = "../shared/networks/ad01/model.tosa";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is no part of this repository";
  expect_to_follow_the_memory(run_model(load_model(path), {}));
}

TEST(ExternalDram, RandomProgramsKeepTheirBitsInEveryStyleOfMemory) {
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Graph graph = random_graph(random, 3, 8);
    const Config config = random_config(random);
    const MemorySettings memory{.style = static_cast<MemoryStyle>(seed % 5),
                                .latency_ns = random.pick({0.0, 7.3, 200.0}),
                                .bytes_per_ns = random.pick({0.7, 16.0, 1e6})};
    cycles_on(run_model({.graph = graph}, config), with_external_dram(config), memory);
  }
}

TEST(ExternalDram, AScatterClearsItsMarksForEachInference) {
  GraphBuilder graph;
  const std::vector operands = {graph.input("table", Type::int8, {1, 4, 8}),
                                graph.constant_of(Type::int32, {1, 2}, {3, 1}),
                                graph.input("rows", Type::int8, {1, 2, 8})};
  graph.output(graph.add(OpKind::scatter, operands, Type::int8, {1, 4, 8}));
  const tosim::Run run = run_model({.graph = graph.finish()}, {}, {.compile = {.inferences = 3}});
  cycles_on(run, with_external_dram(), {});
}

// With the NPU's own model of the DRAM.

TEST(OwnDram, TakesTheCyclesOfARunOfItsOwnWhateverTheMemoryAnnotates) {
  const MemorySettings memory{.style = MemoryStyle::annotates, .latency_ns = 5000};
  EXPECT_EQ(cycles_on(keyword_spotter(), {}, memory), keyword_spotter().result.statistics.cycles);
}

TEST(OwnDram, AFlashKeepsItsOwnPaceOnAPlatform) {
  Config config;
  config.flash.bytes_per_cycle = 2;
  const tosim::Run run = run_model({.graph = workload_graph("builtin:gemm,m=1,k=64,n=64")}, config);
  const int64_t cycles = cycles_on(run, config, {.style = MemoryStyle::annotates});
  EXPECT_EQ(cycles, run.result.statistics.cycles);
  EXPECT_GT(cycles, 64 * 64 / 2);
  // A platform that times the DRAM serves the flash's addresses as well.
  EXPECT_LT(cycles_on(run, with_external_dram(config), {.bytes_per_ns = 32}), 64 * 64 / 2);
}

TEST(OwnDram, CountsTheTimeThatTheMemorySpendsWaiting) {
  const std::vector<Command> commands = {load_command(64)};
  const tosim::Run run{.program = program_of(commands)};
  const MemorySettings memory{.style = MemoryStyle::blocks, .latency_ns = 30, .bytes_per_ns = 1e9};
  EXPECT_EQ(cycles_on(run, {}, memory), time_commands(commands).cycles + 2 * 30);
  EXPECT_GT(cycles_on(keyword_spotter(), {}, memory), keyword_spotter().result.statistics.cycles);
}

TEST(OwnDram, RunsAheadOfSystemCAsFarAsTheGlobalQuantumAllows) {
  for (const double quantum_ns : {500, 0}) {
    const auto script = [&](TestDriver& driver) {
      tlm::tlm_global_quantum::instance().set(sc_core::sc_time(quantum_ns, sc_core::SC_NS));
      EXPECT_EQ(run_once(driver), keyword_spotter().result.statistics.cycles);
    };
    run_platform(keyword_spotter(), {}, {.style = MemoryStyle::annotates}, script, 1,
                 [&](const TestMemory& memory) {
                   const double ahead_ns = memory.furthest_ahead.to_seconds() * 1e9;
                   EXPECT_LE(ahead_ns, quantum_ns);
                   EXPECT_GE(ahead_ns, quantum_ns / 2);
                 });
  }
}

TEST(OwnDram, UsesDirectAccessUntilItIsRevokedAndTransportsWhereItIsDenied) {
  const auto transactions_with = [](int64_t grants) {
    int64_t count = 0;
    run_platform(keyword_spotter(), {}, {.style = MemoryStyle::annotates, .direct_grants = grants},
                 run_once, 1, [&](const TestMemory& memory) { count = memory.transactions; });
    return count;
  };
  EXPECT_EQ(transactions_with(1'000'000), 0);
  EXPECT_EQ(transactions_with(11), transactions_with(0) - 10);
}

// With either.

class EitherDram : public testing::TestWithParam<std::pair<DramModel, MemoryStyle>> {
 protected:
  static void run(const TestDriver::Script& script, std::optional<int64_t> failing = std::nullopt) {
    Config config;
    config.dram.model = GetParam().first;
    const MemorySettings memory{.style = GetParam().second, .failing_transaction = failing};
    run_platform(keyword_spotter(), config, memory, script);
  }
};

TEST_P(EitherDram, AnErrorResponseEndsTheRunAndTheNextRunIsWhole) {
  int64_t usual_cycles = 0;
  run([&](TestDriver& driver) { usual_cycles = run_once(driver); });
  for (const int64_t failing : {0, 25, 60}) {
    const auto script = [&](TestDriver& driver) {
      driver.load();
      driver.start();
      driver.finish();
      EXPECT_EQ(driver.get<uint32_t>(Npu::kError), 5);
      EXPECT_THAT(driver.npu.error_message(), HasSubstr("TLM_ADDRESS_ERROR_RESPONSE to a read"));
      EXPECT_LT(driver.get<int64_t>(Npu::kCycles), usual_cycles);
      sc_core::wait(sc_core::sc_time(1, sc_core::SC_MS) - sc_core::sc_time_stamp());
      EXPECT_EQ(run_once(driver), usual_cycles);
      EXPECT_EQ(driver.npu.error_message(), "");
    };
    run(script, failing);
  }
}

TEST_P(EitherDram, AStartDuringARunIsIgnoredAndNewAddressesWaitForTheNext) {
  run([](TestDriver& driver) {
    const int64_t usual_cycles = run_once(driver);
    driver.load();
    driver.start();
    driver.set<uint64_t>(Npu::kBase, uint64_t{1} << 40);
    sc_core::wait(700, sc_core::SC_NS);
    EXPECT_EQ(driver.get<uint32_t>(Npu::kStatus), Npu::kBusy);
    driver.start();
    driver.finish();
    EXPECT_EQ(driver.get<int64_t>(Npu::kCycles), usual_cycles);
    EXPECT_TRUE(driver.has_right_outputs());
    sc_core::wait(1, sc_core::SC_MS);
    EXPECT_EQ(driver.get<uint32_t>(Npu::kStatus), 0);

    driver.start();
    driver.finish();
    EXPECT_THAT(driver.npu.error_message(), HasSubstr(" at 0x100000"));
  });
}

TEST_P(EitherDram, BytesThatAreNoProgramEndTheRunWithAnError) {
  run([](TestDriver& driver) {
    const auto expect_error = [&](Npu::Register address, uint64_t value, const char* words) {
      driver.load();
      driver.set(address, value);
      driver.start();
      driver.finish();
      EXPECT_EQ(driver.get<uint32_t>(Npu::kError), 5);
      EXPECT_THAT(driver.npu.error_message(), HasSubstr(words));
    };
    expect_error(Npu::kBase, 0, "length is 0");
    expect_error(Npu::kStreamBytes, 3, "past the stream's end");
    expect_error(Npu::kStreamBytes, UINT64_MAX, "out of range");
  });
}

INSTANTIATE_TEST_SUITE_P(
    Platform, EitherDram,
    testing::Values(std::pair(DramModel::simple, MemoryStyle::annotates),
                    std::pair(DramModel::banked, MemoryStyle::blocks),
                    std::pair(DramModel::external, MemoryStyle::four_phase),
                    std::pair(DramModel::external, MemoryStyle::responds_on_return),
                    std::pair(DramModel::external, MemoryStyle::completes_early),
                    std::pair(DramModel::external, MemoryStyle::blocks)));

}  // namespace
}  // namespace tosim
