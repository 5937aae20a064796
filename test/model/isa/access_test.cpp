// What commands touch, whether two accesses meet, and the log and the clocks that order them.
#include "model/isa/access.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>
#include <string>
#include <vector>

#include "model/isa/access_history.h"
#include "model/isa/access_log.h"
#include "model/isa/vector_clocks.h"
#include "test/support/expect_failure.h"
#include "test/support/random.h"

namespace tosim {
namespace {

using ByteMap = std::bitset<1024>;

ByteMap bytes_of_runs(int64_t address, int64_t run_bytes, const Dims& shape, const Dims& strides) {
  ByteMap bytes;
  Dims run = Dims::filled(shape.size(), 0);
  do {
    for (int64_t byte = 0; byte < run_bytes; ++byte) bytes.set(address + dot(run, strides) + byte);
  } while (advance(run, shape));
  return bytes;
}

ByteMap bytes_of(const Access& access) {
  return bytes_of_runs(access.address, access.run_bytes, access.shape, access.strides);
}

std::vector<Access> accesses_of(const Operation& operation) {
  std::vector<Access> accesses;
  list_accesses({.queue = {.tile = 1}, .operation = operation}, accesses);
  return accesses;
}

/// Each access as "r 16+8": whether it reads or writes, its address and its span. DRAM is in
/// capitals, and an inexact access ends in a question mark.
std::string spans_of(const Operation& operation) {
  std::string text;
  for (const Access& access : accesses_of(operation)) {
    const char* const letters = access.space == kDram ? "RW" : "rw";
    text += fmt::format("{}{} {}+{}{}", text.empty() ? "" : ", ", letters[access.writes ? 1 : 0],
                        access.address, access.end() - access.address, access.exact ? "" : "?");
  }
  return text;
}

FillCommand random_fill(Random& random, int64_t spread_bytes) {
  return {
      .shape = {random.between(1, 3), random.between(1, 4), random.between(1, 4)},
      .run_bytes = random.between(1, 3),
      .target = {.space = 0, .address = 250 + random.between(0, spread_bytes)},
      .target_strides = {random.between(-50, 50), random.between(-30, 30), random.between(-9, 9)}};
}

TEST(Accesses, HaveTheCommandsBytesInCanonicalForm) {
  Random random(0);
  for (int trial = 0; trial < 1000; ++trial) {
    const FillCommand fill = random_fill(random, 40);
    const Access access = accesses_of(fill).at(0);
    ASSERT_TRUE(bytes_of(access) ==
                bytes_of_runs(fill.target.address, fill.run_bytes, fill.shape, fill.target_strides))
        << trial;
    int64_t inner_stride = access.run_bytes;
    for (int axis = access.shape.size() - 1; axis >= 0; --axis) {
      ASSERT_GT(access.strides[axis], inner_stride) << trial;
      inner_stride = access.strides[axis];
    }
  }
}

TEST(Accesses, OfAWindowHaveEveryInputThatItReadsAndNoOtherIfExact) {
  Random random(1);
  int inexact = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const WindowAxis axis{.outputs = random.between(1, 5),
                          .kernel = random.between(0, 4),
                          .stride = random.between(1, 4),
                          .dilation = random.pick({-2, -1, 1, 2, 3}),
                          .origin = random.between(-5, 5),
                          .inputs = random.between(0, 20),
                          .input_stride = 3};
    ByteMap read;
    for (int64_t output = 0; output < axis.outputs; ++output) {
      for (int64_t tap = 0; tap < axis.kernel; ++tap) {
        const int64_t input = axis.origin + output * axis.stride + tap * axis.dilation;
        if (input >= 0 && input < axis.inputs) read.set(3 * input);
      }
    }
    PoolCommand pool;
    pool.window.axes[1] = axis;
    const Access first = accesses_of(pool).at(0);
    const ByteMap listed = first.writes ? ByteMap() : bytes_of(first);
    ASSERT_TRUE(first.exact ? listed == read : (read & ~listed).none()) << trial;
    if (!first.exact) ++inexact;
  }
  EXPECT_GT(inexact, 0);
  EXPECT_LT(inexact, 500);
}

TEST(Accesses, OfTransfersAndBranches) {
  EXPECT_EQ(
      spans_of(CopyCommand{.run_bytes = 8,
                           .source = {.address = 16},
                           .targets = {{.space = 0, .address = 1}, {.space = 2, .address = 3}}}),
      "R 16+8, w 1+8, w 3+8");
  IndexedCommand indexed{.rows = 2,
                         .run_bytes = 5,
                         .index_stride = 4,
                         .sram_address = 10,
                         .sram_stride = 5,
                         .table_address = 100,
                         .table_stride = 5,
                         .table_rows = 7,
                         .marks_address = 200};
  EXPECT_EQ(spans_of(indexed), "r 0+8, R 100+35?, w 10+10");
  indexed.scatter = true;
  EXPECT_EQ(spans_of(indexed), "r 0+8, r 10+10, W 100+35?, R 200+7?, W 200+7?");
  EXPECT_EQ(spans_of(BranchCommand{.when = BranchCommand::When::if_false, .condition_address = 9}),
            "R 9+1");
  EXPECT_EQ(spans_of(BranchCommand{.when = BranchCommand::When::always}), "");
}

TEST(Accesses, OfAMacCommandIncludeTheOutputStageOnlyIfItIsLast) {
  MacCommand mac{.window = {.channels = 3,
                            .input_channel_stride = 1,
                            .output_address = 500,
                            .output_channel_stride = 1},
                 .input_channels = 5,
                 .weight_address = 100,
                 .weight_input_stride = 1,
                 .weight_output_stride = 5,
                 .bias = ChannelValues{.address = 200, .stride = 4},
                 .rescale = OutputRescale{.multiplier = {.address = 300, .stride = 4},
                                          .shift = {.type = Type::int8, .address = 400}}};
  EXPECT_EQ(spans_of(mac), "r 0+5, r 100+15, r 200+12, r 300+12, r 400+1, w 500+3");
  mac.carry.last = false;
  EXPECT_EQ(spans_of(mac), "r 0+5, r 100+15");
  mac.weight_type = Type::int4;
  mac.packed_weights = true;
  EXPECT_EQ(spans_of(mac), "r 0+5, r 100+8");  // 15 nibbles.
}

TEST(Accesses, OfADepthwiseCommandHaveOnlyItsOwnInputChannels) {
  // Output channels 3 to 6, with two for each input channel, read channels 1 to 3.
  const MacCommand mac{.window = {.channels = 4, .input_channel_stride = 1},
                       .carry = {.last = false},
                       .depth_multiplier = 2,
                       .depth_phase = 3,
                       .weight_address = 100,
                       .weight_output_stride = 1};
  EXPECT_EQ(spans_of(mac), "r 1+3, r 100+4");
}

TEST(Accesses, OfVectorCommandsIncludeTablesAndCarriedState) {
  EXPECT_EQ(spans_of(ChainCommand{
                .shape = {4},
                .inputs = {{.type = Type::int16, .strides = {2}},
                           {.kind = ChainInput::Kind::immediate},
                           {.kind = ChainInput::Kind::table, .type = Type::int16, .address = 100}},
                .steps = {{.op = {.output_type = Type::int32}}},
                .output_address = 2000,
                .output_strides = {4}}),
            "r 0+8, r 100+1026, w 2000+16");

  static_assert(sizeof(ReduceState) == 16);
  ReduceCommand reduce{.shape = {2},
                       .length = 3,
                       .input_strides = {3},
                       .length_stride = 1,
                       .output_address = 10,
                       .output_strides = {1},
                       .state_address = 100};
  EXPECT_EQ(spans_of(reduce), "r 0+6, w 10+2");
  reduce.carry = {.first = true, .last = false};
  EXPECT_EQ(spans_of(reduce), "r 0+6, w 100+32");
  reduce.carry = {.first = false, .last = true};
  EXPECT_EQ(spans_of(reduce), "r 0+6, r 100+32, w 10+2");
}

TEST(Accesses, ThatWouldOverflowAreAFault) {
  constexpr int64_t kHuge = int64_t{1} << 40;
  expect_failure(Failure::fault, {"reach past any memory"}, [] {
    accesses_of(FillCommand{.shape = {kHuge}, .run_bytes = 1, .target_strides = {kHuge}});
  });
}

TEST(Accesses, OverlapExactlyWhenTheyShareAByte) {
  Random random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    const Access first = accesses_of(random_fill(random, 40)).at(0);
    Access second = accesses_of(random_fill(random, 40)).at(0);
    ASSERT_EQ(overlap(first, second), (bytes_of(first) & bytes_of(second)).any()) << trial;
    second.space = 1;
    ASSERT_FALSE(overlap(first, second));
  }
}

TEST(AccessLog, FindsTheLatestUnorderedAccessThatSharesAByte) {
  constexpr int32_t kEpochAccesses = 50;
  Random random(3);
  AccessLog log;
  std::vector<ByteMap> logged;
  for (int32_t command = 0; command < 600; ++command) {
    const Access probe{.space = 0, .address = random.between(50, 950), .run_bytes = 2};
    const auto known_count = static_cast<int32_t>(random.between(0, command / kEpochAccesses));
    const ByteMap probed = bytes_of(probe);
    std::optional<int64_t> expected;
    for (int32_t earlier = known_count * kEpochAccesses; earlier < command; ++earlier) {
      if ((logged[earlier] & probed).any()) expected = earlier;
    }
    const auto conflict = log.find_conflict(probe, known_count);
    ASSERT_EQ(conflict.has_value(), expected.has_value()) << command;
    if (conflict) {
      ASSERT_EQ(conflict->command, *expected);
      ASSERT_TRUE(bytes_of(conflict->access) == logged[*expected]);
    }
    // The addresses drift, so that the search can skip whole groups.
    const Access access{.space = 0,
                        .address = command + random.between(50, 90),
                        .run_bytes = 1,
                        .shape = {random.between(2, 4)},
                        .strides = {random.between(2, 9)}};
    log.append(access, command, command / kEpochAccesses + 1);
    logged.push_back(bytes_of(access));
  }
}

TEST(AccessLog, AssumesAConflictWhenItRunsOutOfSteps) {
  AccessLog log;
  for (int64_t command = 0; command < 3; ++command)
    log.append({.address = command, .run_bytes = 1}, command, 1);
  const Access elsewhere{.address = 9, .run_bytes = 1};
  EXPECT_FALSE(log.find_conflict(elsewhere, 0, 3));
  EXPECT_EQ(log.find_conflict(elsewhere, 0, 2).value().command, 0);
}

TEST(AccessHistory, SuspectsEveryLogWithAConflictAndFewOthers) {
  constexpr int32_t kQueues = 20;  // Enough to widen the table twice.
  Random random(5);
  AccessHistory history(/*memory_bytes=*/512);  // So that the addresses go round its zones.
  std::vector<AccessLog> logs(kQueues);
  int64_t conflicts = 0;
  int64_t suspects = 0;
  constexpr int32_t kCommands = 600;
  for (int32_t command = 1; command <= kCommands; ++command) {
    const Access access{.address = random.between(0, 900), .run_bytes = random.between(1, 40)};
    const auto known_count = [&](int32_t queue) { return std::max(0, command - 5 * queue); };
    std::vector<bool> is_suspect(kQueues);
    history.for_each_suspect(access, known_count, [&](int32_t queue, const AccessLog& /*log*/) {
      is_suspect[queue] = true;
      ++suspects;
    });
    for (int32_t queue = 0; queue < kQueues; ++queue) {
      if (!logs[queue].find_conflict(access, known_count(queue))) continue;
      ASSERT_TRUE(is_suspect[queue]) << command;
      ++conflicts;
    }
    const auto queue = static_cast<int32_t>(random.between(0, kQueues - 1));
    history.append(queue, access, command, command);
    logs[queue].append(access, command, command);
  }
  EXPECT_GT(conflicts, kCommands);
  EXPECT_LT(suspects, kCommands * kQueues / 3);
}

TEST(VectorClocks, KnowWhatPlainClocksKnow) {
  constexpr int32_t kQueues = 70;  // Enough for clocks of several parts.
  using PlainClock = std::vector<int32_t>;
  std::vector<PlainClock> plain(kQueues, PlainClock(kQueues));
  std::vector<std::vector<PlainClock>> signalled(kQueues);
  VectorClocks clocks(kQueues);
  Random random(4);
  for (int step = 0; step < 2000; ++step) {
    const auto producer = static_cast<int32_t>(random.between(0, kQueues - 1));
    clocks.signal(producer);
    signalled[producer].push_back(plain[producer]);
    ASSERT_EQ(clocks.signal_count(producer), std::ssize(signalled[producer]));

    const auto queue = static_cast<int32_t>(random.between(0, kQueues - 1));
    const auto count = static_cast<int32_t>(random.between(1, clocks.signal_count(producer)));
    clocks.wait(queue, producer, count);
    PlainClock& clock = plain[queue];
    clock[producer] = std::max(clock[producer], count);
    for (int32_t other = 0; other < kQueues; ++other) {
      clock[other] = std::max(clock[other], signalled[producer][count - 1][other]);
      ASSERT_EQ(clocks.known_count(queue, other), clock[other]) << step;
    }
  }
}

}  // namespace
}  // namespace tosim
