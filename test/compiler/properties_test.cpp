#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <variant>
#include <vector>

#include "model/config/config_keys.h"
#include "model/isa/encoding.h"
#include "test/support/expect_failure.h"
#include "test/support/random.h"
#include "test/support/running.h"
#include "tosa/file/read_graph.h"
#include "tosa/file/write_graph.h"
#include "tosa/graph/describe_graph.h"
#include "tosa/reference/interpreter.h"

namespace tosim {
namespace {

void expect_sound_books(const Statistics& statistics) {
  for (const UnitStatistics& unit : statistics.units) {
    EXPECT_GE(std::min({unit.busy_cycles, unit.idle_cycles,
                        *std::min_element(unit.stall_cycles.begin(), unit.stall_cycles.end())}),
              0)
        << unit.name;
    EXPECT_EQ(std::accumulate(unit.stall_cycles.begin(), unit.stall_cycles.end(),
                              unit.busy_cycles + unit.idle_cycles),
              statistics.cycles);
  }
  int64_t cycles = 0;
  EventCounts counts;
  for (const LayerStatistics& layer : statistics.layers) {
    cycles += layer.cycles;
    counts += layer.counts;
    EXPECT_GT(layer.cycles, 0) << layer.name;
    EXPECT_LE(layer.macs - layer.counts.skipped_macs, layer.cycles * statistics.peak_macs_per_cycle)
        << layer.name;
  }
  EXPECT_EQ(cycles, statistics.cycles);
  EXPECT_TRUE(counts == statistics.counts);
  EXPECT_GE(statistics.cycles * statistics.peak_macs_per_cycle,
            statistics.macs - statistics.counts.skipped_macs);
  for (const LevelStatistics& level :
       {statistics.dram, statistics.l2, statistics.flash, statistics.sram, statistics.interconnect,
        statistics.accumulator})
    EXPECT_LE(level.bytes_per_cycle, level.peak_bytes_per_cycle);
}

TEST(RandomGraphs, EqualTheInterpreterOnAnyConfigAndKeepSoundBooks) {
  for (int seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Graph graph = random_graph(random, random.between(1, 10));
    Config config = random_config(random);
    for (const ConfigKey& key : config_keys()) {
      if (key.section() == "compiler" && random.between(0, 11) == 0) key.set(config, 0);
    }
    try {
      const tosim::Run run = run_checked(graph, config, random.pick<int64_t>({1, 1, 1, 3}));
      expect_sound_books(run.result.statistics);
      EXPECT_TRUE(simulate(run.program, config, {}, {.timing_only = true}).statistics ==
                  run.result.statistics);
    } catch (const Error& error) {
      ADD_FAILURE() << error.what();
    }
  }
}

TEST(RandomGraphs, CountTheGraphsMacsWhenNothingIsRemoved) {
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Graph graph = random_graph(random, 4);
    EXPECT_EQ(
        time_graph(graph, config_with({"compiler.optimize=false"}, random_config(random))).macs,
        count_macs(graph))
        << seed;
  }
}

TEST(RandomGraphs, MeanTheSameWhenSavedAndReadAgain) {
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Graph graph = random_graph(random, 6);
    const std::vector<Tensor> inputs = gather_inputs({.graph = graph});
    const std::vector<Tensor> before = interpret(graph, inputs);
    const std::vector<Tensor> after = interpret(read_graph(write_graph(graph), "saved"), inputs);
    ASSERT_EQ(before.size(), after.size());
    for (size_t number = 0; number < before.size(); ++number)
      EXPECT_EQ(values_of(before[number]), values_of(after[number])) << seed;
  }
}

TEST(RandomGraphs, RunOnATinySramOrAreRefusedWithTheKeyAndTheBytes) {
  int refused = 0;
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const Graph graph = random_graph(random, 2, 3);
    Config config = random_config(random);
    config.sram.size_bytes = random.between(16, 40);
    try {
      run_checked(graph, config);
    } catch (const Error&) {
      ++refused;
      expect_failure(Failure::bad_input,
                     {"sram.size", "needs at least",
                      std::to_string(config.sram.size_bytes) + " are available"},
                     [&] { compile(graph, config); });
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 30);
}

TEST(RandomGraphs, FaultWithoutAWaitThatWasNeeded) {
  int faults = 0;
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Graph graph = random_graph(random, 3);
    const Config config = random_config(random);
    Program program = compile(graph, config);
    std::vector<Command> commands = decode_stream(program.stream.span());
    // Nothing before the first wait can imply it.
    const auto wait = std::find_if(commands.begin(), commands.end(), [](const Command& command) {
      return std::holds_alternative<WaitCommand>(command.operation);
    });
    if (std::holds_alternative<WaitCommand>(wait[1].operation)) continue;
    commands.erase(wait);
    program.stream = Bytes(encode_stream(commands));
    expect_failure(Failure::fault, {"hazard: command ", "no semaphore"},
                   [&] { simulate(program, config, {}, {.timing_only = true}); });
    ++faults;
  }
  EXPECT_GT(faults, 10);
}

TEST(RandomGraphs, MoveEachByteOnceWhenAllFitsOnOneTile) {
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const Graph graph = workload_graph(fmt::format(
        "builtin:conv,height={},width={},channels={},filters={},kernel=3", random.between(3, 20),
        random.between(3, 20), random.between(1, 40), random.between(1, 40)));
    const tosim::Run run =
        run_checked(graph, config_with({"tiles=1", "compiler.search_mappings=false"}));
    int64_t given = run.program.inputs[0].tensor.byte_count() + run.program.stream.size();
    for (const ConstantSegment& segment : run.program.constants) given += segment.data.size();
    EXPECT_EQ(run.result.statistics.dram.read_bytes, given) << seed;
    EXPECT_EQ(run.result.statistics.dram.write_bytes, run.program.outputs[0].tensor.byte_count());
  }
}

TEST(RandomGraphs, CompileToTheSameProgramWhateverTheRunTimeKeys) {
  Random random(1);
  const Graph graph = random_graph(random, 10);
  EXPECT_TRUE(decode_stream(compile(graph, {}).stream.span()) ==
              decode_stream(compile(graph, config_with({"mac_array.buffer_vectors=2",
                                                        "technology.node_nm=7", "clock_mhz=50"}))
                                .stream.span()));
}

}  // namespace

}  // namespace tosim
