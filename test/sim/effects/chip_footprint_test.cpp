#include "sim/effects/chip_footprint.h"

#include <gtest/gtest.h>

#include "model/isa/encoding.h"

namespace tosim {
namespace {

constexpr int64_t kGrain = kFootprintGrainBytes;

Command load_to(int64_t address) {
  return {.queue = {.tile = 1, .unit = kFirstDmaUnit},
          .operation = CopyCommand{.run_bytes = 8, .targets = {{.space = 1, .address = address}}}};
}

Program program_of(const std::vector<Command>& commands) {
  Program program{.stream_address = 256};
  program.config.sram.size_bytes = 100 * kGrain;
  program.stream = Bytes(encode_stream(commands));
  program.command_count = std::ssize(commands);
  return program;
}

TEST(ChipFootprint, HasTheGrainsThatAreTouchedAndTheirNeighbours) {
  const ChipFootprint footprint =
      chip_footprint(program_of({load_to(0), load_to(50 * kGrain + 8)})).value_or(ChipFootprint());
  ASSERT_EQ(footprint.size(), 1);
  std::vector<int64_t> ends;
  for (const ByteStretch& stretch : footprint.at(1))
    ends.insert(ends.end(), {stretch.begin / kGrain, stretch.end / kGrain});
  EXPECT_EQ(ends, (std::vector<int64_t>{0, 2, 49, 52}));
}

TEST(ChipFootprint, IsUnknownWithoutAValidStream) {
  EXPECT_FALSE(chip_footprint(program_of({})));
  EXPECT_FALSE(chip_footprint(program_of({load_to(100 * kGrain)})));
}

TEST(LazyBytes, KeepsFarStretchesAtTheirOwnOffsets) {
  constexpr int64_t kFar = int64_t{1} << 31;
  LazyBytes bytes(kFar + kGrain, [] {
    return std::vector<ByteStretch>{{.end = kGrain}, {.begin = kFar, .end = kFar + kGrain}};
  });
  bytes.data()[5] = 1;
  bytes.data()[kFar + 5] = 2;
  EXPECT_EQ(bytes.data()[5], 1);
  EXPECT_EQ(bytes.data()[kFar + 5], 2);
  EXPECT_EQ(bytes.data()[kFar + kGrain - 1], 0);
}

}  // namespace
}  // namespace tosim
