// The executor, the capture of its blocks, and the threads that share its work.
#include "sim/effects/executor.h"

#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "model/isa/encoding.h"
#include "sim/effects/command_parts.h"
#include "sim/effects/computations.h"
#include "sim/effects/program_dram.h"
#include "test/support/expect_failure.h"

namespace tosim {
namespace {

constexpr int64_t kOutput = 100;

Command fill(int32_t tile, Type type, int64_t value, int64_t count = 1, int64_t address = 0) {
  return {.queue = {.tile = tile, .unit = kFirstDmaUnit},
          .operation = FillCommand{.run_bytes = count * size_bytes(type),
                                   .target = {.space = tile, .address = address},
                                   .type = type,
                                   .value = {value}}};
}

/// Adds the square of the tile's first byte to each of some sums.
Command square(int32_t tile, Carry carry, int64_t sums = 1, Type type = Type::int32) {
  return {.queue = {.tile = tile, .unit = kMacUnit},
          .operation = MacCommand{
              .window = {.channels = sums, .output_address = kOutput, .output_channel_stride = 4},
              .carry = carry,
              .accumulator_type = type}};
}

/// Adds one to each of `count` int32 values of tile 0.
Command increment(int64_t from, int64_t to, int64_t count = 1) {
  const ElementOp add{
      .function = ElementFunction::add, .input_type = Type::int32, .output_type = Type::int32};
  return {
      .queue = {.unit = kVectorUnit},
      .operation = ChainCommand{
          .shape = {count},
          .inputs = {{.type = Type::int32, .address = from, .strides = {4}},
                     {.kind = ChainInput::Kind::immediate, .type = Type::int32, .immediate = {1}}},
          .steps = {{.op = add, .arguments = {0, 1}}},
          .output_address = to,
          .output_strides = {4}}};
}

class Execution : public testing::Test {
 protected:
  int64_t int32_at(int32_t tile, int64_t address) {
    std::array<uint8_t, 4> bytes{};
    std::copy_n(executor.sram(tile) + address, bytes.size(), bytes.begin());
    return load_scalar(Type::int32, bytes.data()).integer;
  }

  Program program{.stream_address = 64,
                  .layers = {{.name = "layer", .operators = {"MATMUL", "ADD"}}},
                  .intermediates = {{.name = "t", .type = Type::int32, .shape = {3, 2}},
                                    {.name = "unmade", .shape = {1}}}};
  ProgramDram dram{program};
  Executor executor{program, dram, /*capture=*/true};
};

TEST_F(Execution, EachTileCarriesItsOwnSums) {
  executor.execute(0, fill(0, Type::int8, 3));
  executor.execute(1, fill(1, Type::int8, 5));
  for (const Carry carry :
       {Carry{.last = false}, Carry{.first = false, .last = false}, Carry{.first = false}}) {
    executor.execute(2, square(0, carry));
    executor.execute(3, square(1, carry));
  }
  EXPECT_EQ(int32_at(0, kOutput), 3 * 3 * 3);
  EXPECT_EQ(int32_at(1, kOutput), 3 * 5 * 5);
  executor.execute(4, square(0, {}));
  EXPECT_EQ(int32_at(0, kOutput), 3 * 3);
}

TEST_F(Execution, ACommandMustResumeTheSumsThatWereLeft) {
  const auto refuses = [&](const Command& command, std::string_view words) {
    expect_failure(Failure::fault, {"command 9 (mac on tile0.mac", words},
                   [&] { executor.execute(9, command); });
  };
  executor.execute(0, square(0, {.last = false}, 2));
  refuses(square(0, {.first = false}, 3),
          "resumes 3 sums of int32, but the command before it left 2");
  refuses(square(0, {.first = false}, 2, Type::int48), "resumes 2 sums of int48");
  executor.execute(1, square(0, {.first = false}, 2));
  refuses(square(0, {.first = false}, 2), "left none");
}

TEST_F(Execution, AFailedRequireNamesTheElementOfTheTensor) {
  executor.execute(0, fill(0, Type::int32, INT32_MAX, 1, /*address=*/8));
  // Command 1 makes the second column.
  program.blocks = {{.command = 1, .offset = 1, .shape = {3}, .strides = {2}}};
  expect_failure(Failure::unpredictable,
                 {"MATMUL + ADD, element [2, 1] of 't': in add", "found by command 1"},
                 [&] { executor.execute(1, increment(0, kOutput, 3)); });
  expect_failure(Failure::unpredictable, {"output 2 of the command"},
                 [&] { executor.execute(2, increment(0, kOutput, 3)); });
}

TEST_F(Execution, AFailureEarlyInAReductionIsNamedByItsLastCommand) {
  const Reduction sum{.input_type = Type::int8, .accumulator_type = Type::int8};
  const auto part = [&](Carry carry) {
    return Command{
        .queue = {.unit = kVectorUnit},
        .operation = ReduceCommand{
            .op = sum, .carry = carry, .length = 2, .length_stride = 1, .state_address = kOutput}};
  };
  const std::vector commands = {fill(0, Type::int8, 100, 2), part({.last = false}),
                                part({.first = false})};
  program.stream = Bytes(encode_stream(commands));
  program.blocks = {{.command = 2, .offset = 2}};
  executor.execute(0, commands[0]);
  expect_failure(Failure::unpredictable, {"element [1, 0] of 't'", "found by command 1"},
                 [&] { executor.execute(1, commands[1]); });
}

TEST_F(Execution, CaptureLaysEachBlockIntoItsTensor) {
  program.blocks = {{.command = 0, .offset = 1, .shape = {2}, .strides = {2}},
                    {.command = 2, .offset = 4, .shape = {2}, .strides = {1}}};
  executor.execute(0, fill(0, Type::int32, 7, 2));
  executor.execute(1, fill(0, Type::int32, 20));
  executor.execute(2, increment(0, kOutput, 2));
  const std::vector<CapturedTensor> captured = executor.take_captured();
  const std::array expected = {0, 7, 0, 7, 21, 8};
  for (int element = 0; element < 6; ++element) {
    EXPECT_EQ(captured.at(0).tensor.at(element).integer, expected[element]);
    EXPECT_EQ(captured.at(0).made.at(element), expected[element] != 0);
  }
  EXPECT_TRUE(captured.at(1).tensor.data.empty());
}

TEST_F(Execution, ABlockOfTheWrongSizeIsAFault) {
  program.blocks = {{.shape = {2}, .strides = {1}}};
  expect_failure(Failure::fault, {"makes 12 bytes, but its block of 't' has 8"},
                 [&] { executor.execute(0, fill(0, Type::int32, 7, 3)); });
}

TEST_F(Execution, ComputationsOfOneUnitKeepTheirOrderOnManyThreads) {
  // Each counts on from the one before, and is large enough to be handed to another thread.
  constexpr int64_t kCount = 2000;
  Computations computations(executor, /*tiles=*/4, /*threads=*/3);
  for (int64_t index = 0; index < 50; ++index)
    computations.start(index, increment(4 * kCount * index, 4 * kCount * (index + 1), kCount));
  for (int64_t index = 0; index < 50; ++index) computations.finish({.unit = kVectorUnit});
  EXPECT_EQ(int32_at(0, 4 * kCount * 51 - 4), 50);
}

TEST_F(Execution, ComputationsReportTheFailureThatStartedFirst) {
  Computations computations(executor, /*tiles=*/4, /*threads=*/3);
  computations.start(7, square(2, {.first = false}, 30000));
  computations.start(8, square(1, {.first = false}, 30000));
  expect_failure(Failure::fault, {"command 7 "},
                 [&] { computations.finish({.tile = 1, .unit = kMacUnit}); });
}

TEST(CommandParts, ALargeProductIsCutAlongItsLongestAxis) {
  MacCommand mac{.window = {.channels = 128, .output_address = 1000}, .input_channels = 128};
  mac.window.axes[1] = {.outputs = 100, .stride = 2, .origin = -1, .output_stride = 512};
  const std::vector<Command> parts = cut_into_parts({.operation = mac}, 8);
  ASSERT_EQ(parts.size(), 3);  // Each has at least 30 positions.
  const Window& last = std::get<MacCommand>(parts[2].operation).window;
  EXPECT_EQ(last.axes[1].outputs, 34);
  EXPECT_EQ(last.axes[1].origin, -1 + 66 * 2);
  EXPECT_EQ(last.output_address, 1000 + 66 * 512);
  mac.carry.last = false;
  EXPECT_TRUE(cut_into_parts({.operation = mac}, 8).empty());
}

}  // namespace
}  // namespace tosim
