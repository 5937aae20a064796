#include <gmock/gmock.h>

#include <algorithm>
#include <iostream>

#include "model/config/config_file.h"
#include "model/isa/encoding.h"
#include "test/sim/sockets/protocol_checker.h"
#include "test/sim/timed_commands.h"
#include "test/support/expect_failure.h"
#include "test/support/random.h"
#include "test/support/running.h"

namespace tosim {
namespace {

using testing::IsEmpty;

bool have_same_bits(const std::vector<Tensor>& a, const std::vector<Tensor>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Tensor& x, const Tensor& y) {
    return std::ranges::equal(x.data.span(), y.data.span());
  });
}

TEST(Sockets, GiveTheOutputsAndStatisticsOfDirectWiringAndObeyTheProtocol) {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const Graph graph = random_graph(random, 4, 8);
    const Config config = random_config(random);
    SCOPED_TRACE(
        fmt::format("seed {}\n{}", seed, config_to_yaml(config, ConfigDetail::changed_keys)));
    const tosim::Run direct = run_model(
        {.graph = graph}, config,
        {.compile = {.inferences = seed % 3 + 1}, .simulation = {.wiring = Wiring::direct}});
    ProtocolFindings findings;
    const SimulationResult sockets =
        simulate(direct.program, config, direct.inputs,
                 {.wiring = Wiring::sockets, .monitor_sockets = findings.checkers()});
    EXPECT_TRUE(sockets.statistics == direct.result.statistics);
    EXPECT_TRUE(have_same_bits(sockets.outputs, direct.result.outputs));
    EXPECT_THAT(findings.violations, IsEmpty());
    EXPECT_EQ(findings.open_transactions, 0);
  }
}

TEST(Sockets, CarryEveryByteAndCommandAtItsTimeAndHoldRequestsBack) {
  const Config config = config_with({"tiles=1", "command_processor.queue_depth=1"});
  ProtocolFindings findings;
  const tosim::Run run = run_model({.graph = workload_graph("builtin:kws")}, config,
                                   {.simulation = {.monitor_sockets = findings.checkers()}});
  const Statistics& statistics = run.result.statistics;
  EXPECT_EQ(findings.bytes.at("npu_interconnect_dram"), statistics.counts.dram_bytes());
  EXPECT_EQ(findings.bytes.at("npu_command_processor_fetch"), run.program.stream.size());
  EXPECT_EQ(findings.bytes.at("npu_command_processor_commands_0"), run.program.stream.size());
  EXPECT_GT(findings.transactions.at("npu_tile0_semaphores"), 0);
  EXPECT_GT(findings.held_back_requests.at("npu_interconnect_dram"), 0);
  EXPECT_GT(findings.held_back_requests.at("npu_command_processor_commands_0"), 0);
  EXPECT_EQ(findings.last_call.value(), statistics.cycles);
}

TEST(Sockets, EndEveryTransactionOfARunThatFails) {
  ProtocolFindings findings;
  const Command invalid = load_command(64, /*sram_address=*/int64_t{1} << 30);
  std::vector<Command> commands = {wait_command(kMacQueue, kVectorQueue, 1)};
  commands.insert(commands.end(), 40, load_command(4096));
  commands.push_back(invalid);
  expect_failure(Failure::fault, {"command 41", "out of range"}, [&] {
    simulate(program_of(commands), {}, {},
             {.timing_only = true,
              .wiring = Wiring::sockets,
              .check_hazards = false,
              .monitor_sockets = findings.checkers()});
  });
  EXPECT_THAT(findings.violations, IsEmpty());
  EXPECT_EQ(findings.open_transactions, 0);
}

/// Programs whose input is 64 KiB of ones, and whose output is the int32 at address 0.
class StaleData : public testing::Test {
 protected:
  static Command store_of(int64_t sram_address) {
    const CopyCommand copy{.run_bytes = 4,
                           .source = {.space = 0, .address = sram_address},
                           .targets = {{.space = kDram, .address = 0}}};
    return {.queue = kDmaQueue, .operation = copy};
  }
  static double result_of(const std::vector<Command>& commands, Wiring wiring) {
    Program program = program_of(commands);
    program.outputs = {{.tensor = {.name = "result", .type = Type::int32, .shape = {1}}}};
    Tensor ones = program.inputs[0].tensor;
    ones.data = Bytes(std::vector<uint8_t>(ones.count(), 1));
    const SimulationOptions options{.wiring = wiring, .check_hazards = false};
    return values_of(simulate(program, {}, std::span(&ones, 1), options).outputs[0])[0];
  }

  static constexpr double kFourOnes = 0x01010101;
};

TEST_F(StaleData, AStoreThatDoesNotWaitForALoadSendsWhatWasThereBefore) {
  const std::vector<Command> careless = {load_command(4), store_of(0)};
  const std::vector<Command> careful = {load_command(4), signal_command(kDmaQueue),
                                        wait_command(kDmaQueue, kDmaQueue, 1), store_of(0)};
  EXPECT_EQ(result_of(careful, Wiring::sockets), kFourOnes);
  EXPECT_EQ(result_of(careless, Wiring::sockets), 0);
  EXPECT_EQ(result_of(careless, Wiring::direct), kFourOnes);
}

TEST_F(StaleData, AResultIsNotThereUntilItsCommandRetires) {
  const Command sum = row_sums_command(1, 2);
  const Command store = store_of(std::get<ReduceCommand>(sum.operation).output_address);
  const std::vector<Command> careless = {load_command(8), barrier_command(), sum, store};
  const std::vector<Command> careful = {load_command(8), barrier_command(), sum, barrier_command(),
                                        store};
  EXPECT_EQ(result_of(careful, Wiring::sockets), 2 * kFourOnes);
  EXPECT_NE(result_of(careless, Wiring::sockets), 2 * kFourOnes);
}

TEST_F(StaleData, AFillKeepsItsElementsWholeAcrossBursts) {
  // The bursts are cut at 256, which is in the middle of an element.
  FillCommand fill{.run_bytes = 512, .target = {.space = kDram, .address = 2}, .type = Type::int32};
  fill.value.integer = 0x04030201;
  Command load = load_command(4);
  std::get<CopyCommand>(load.operation).source.address = 2 + 75 * 4;
  const std::vector<Command> commands = {{.queue = kDmaQueue, .operation = fill},
                                         barrier_command(),
                                         load,
                                         barrier_command(),
                                         store_of(0)};
  EXPECT_EQ(result_of(commands, Wiring::sockets), 0x04030201);
}

std::vector<Tensor> all_tensors_of(const SimulationResult& result) {
  std::vector<Tensor> tensors = result.outputs;
  for (const CapturedTensor& captured : result.captured) tensors.push_back(captured.tensor);
  return tensors;
}

/// Takes out one of the waits at which a unit has stalled.
Program without_a_wait(const Run& run, Random& random) {
  std::vector<int64_t> waits;
  for (const Span& span : run.result.events.spans) {
    if (span.operation == "wait") waits.push_back(span.command);
  }
  std::vector<Command> commands = decode_stream(run.program.stream.span());
  const int64_t wait = waits[random.between(0, std::ssize(waits) - 1)];
  std::get<WaitCommand>(commands[wait].operation).count = 0;
  Program program = run.program;
  program.stream = Bytes(encode_stream(commands));
  return program;
}

/// Most go wrong, but not all: the command may stand at a further wait, or start just late enough.
TEST(Sockets, GiveWrongValuesWithoutAWaitWhereTheHazardCheckRefusesEveryProgram) {
  constexpr int kPrograms = 100;
  int wrong = 0;
  for (int seed = 0; seed < kPrograms; ++seed) {
    Random random(seed);
    const Graph graph = random_graph(random, 3, 8);
    const Config config = random_config(random);
    const tosim::Run run = run_model(
        {.graph = graph}, config, {.simulation = {.record_events = true, .capture_tensors = true}});
    const Program careless = without_a_wait(run, random);
    expect_failure(Failure::fault, {"hazard"},
                   [&] { simulate(careless, config, {}, {.timing_only = true}); });
    try {
      const SimulationResult result =
          simulate(careless, config, run.inputs, {.check_hazards = false, .capture_tensors = true});
      if (!have_same_bits(all_tensors_of(result), all_tensors_of(run.result))) ++wrong;
    } catch (const Error& error) {
      EXPECT_EQ(error.failure(), Failure::unpredictable);  // Stale bytes have failed a REQUIRE.
      ++wrong;
    }
  }
  std::cout << "Without one wait, " << wrong << " of " << kPrograms << " programs are wrong\n";
  EXPECT_GT(wrong, kPrograms / 2);
}

TEST(Sockets, AnExternalDramNeedsAPlatform) {
  expect_failure(Failure::bad_input, {"dram.model", "platform", "simple or banked"},
                 [] { time_commands({load_command(64)}, config_with({"dram.model=external"})); });
}

}  // namespace
}  // namespace tosim
