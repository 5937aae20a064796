// The memories, and the DMA commands that move bytes between them. Letters stand for data.
#include "sim/effects/transfers.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "sim/effects/program_dram.h"
#include "test/support/expect_failure.h"

namespace tosim {
namespace {

using namespace std::string_literals;

constexpr int64_t kWorking = 16;
constexpr int64_t kStream = 128;

std::vector<uint8_t> bytes_of(const std::string& text) { return {text.begin(), text.end()}; }

Location in_tile(int32_t tile, int64_t address = 0) { return {.space = tile, .address = address}; }

/// The same bytes as another DRAM, but with no pointers to them, as in a platform.
class OpaqueDram final : public Dram {
 public:
  explicit OpaqueDram(Dram& inner) : inner_(inner) {}
  void read(int64_t address, std::span<uint8_t> bytes) override { inner_.read(address, bytes); }
  void write(int64_t address, std::span<const uint8_t> bytes) override {
    inner_.write(address, bytes);
  }

 private:
  Dram& inner_;
};

class Transfers : public testing::Test {
 protected:
  std::string read(Location from, int64_t size) {
    std::vector<uint8_t> bytes(size, '?');
    memories.read(from, bytes);
    return {bytes.begin(), bytes.end()};
  }
  void write(Location to, const std::string& text) { memories.write(to, bytes_of(text)); }
  void write_indices(const std::vector<int32_t>& indices) {
    memories.write(in_tile(1, 100),
                   {reinterpret_cast<const uint8_t*>(indices.data()), 4 * indices.size()});
  }

  Program program{.stream = Bytes(bytes_of("ST")),
                  .stream_address = kStream,
                  .constant_bytes = kWorking,
                  .constants = {{.address = 2, .data = Bytes(bytes_of("abcd"))},
                                {.address = 8, .data = Bytes(bytes_of("efgh"))}}};
  ProgramDram dram{program};
  Memories memories{program, dram};
};

TEST_F(Transfers, TheProgramsDramReadsAcrossConstantsGapsWorkingMemoryAndStream) {
  write({.address = kWorking}, "w");
  write({.address = kStream - 1}, "z");
  EXPECT_EQ(read({.address = 1}, 17), "\0abcd\0\0efgh\0\0\0\0w\0"s);
  EXPECT_EQ(read({.address = kStream - 1}, 3), "zST");
  expect_failure(Failure::fault, {"0x82 is out of range"}, [&] { read({.address = kStream}, 3); });
}

TEST_F(Transfers, TheProgramsDramCanBeWrittenOnlyBetweenConstantsAndStream) {
  for (const int64_t address : {kWorking - 1, kStream - 1}) {
    expect_failure(Failure::fault, {"only 0x10 up to 0x80 can be written"},
                   [&] { write({.address = address}, "xx"); });
  }
}

TEST_F(Transfers, TheProgramsDramLendsConstantsWithoutACopy) {
  EXPECT_EQ(dram.readable(3, 3), program.constants[0].data.data() + 1);
  EXPECT_EQ(dram.readable(3, 4), nullptr);
  EXPECT_EQ(dram.readable(6, 1), nullptr);
}

TEST_F(Transfers, ACopyTransposesRunsOfAnySize) {
  const std::string letters = "abcdefghijklmnopqrstuvwxyzABCDEF";
  write(in_tile(0), letters);
  for (int64_t run = 1; run <= 5; ++run) {
    run_copy({.shape = {2, 3},
              .run_bytes = run,
              .source = in_tile(0),
              .source_strides = {3 * run, run},
              .targets = {in_tile(1)},
              .target_strides = {run, 2 * run}},
             memories);
    std::string expected;
    for (const int64_t index : {0, 3, 1, 4, 2, 5}) expected += letters.substr(index * run, run);
    EXPECT_EQ(read(in_tile(1), 6 * run + 1), expected + '\0');
  }
}

TEST_F(Transfers, AMulticastReachesEachTargetAndNoOtherTile) {
  // It reads backwards, from one constant segment into the one before.
  run_copy({.shape = {2},
            .run_bytes = 2,
            .source = {.address = 8},
            .source_strides = {-4},
            .targets = {in_tile(0), in_tile(2, 5)},
            .target_strides = {2}},
           memories);
  EXPECT_EQ(read(in_tile(0), 4), "efcd");
  EXPECT_EQ(read(in_tile(2, 5), 4), "efcd");
  EXPECT_EQ(read(in_tile(1), 4), std::string(4, '\0'));
}

TEST_F(Transfers, ADramWithoutPointersIsReadAndWrittenRunByRun) {
  OpaqueDram opaque(dram);
  Memories behind(program, opaque);
  run_copy({.shape = {2},
            .run_bytes = 2,
            .source = {.address = 2},
            .source_strides = {6},
            .targets = {in_tile(0)},
            .target_strides = {2}},
           behind);
  run_copy({.shape = {4},
            .run_bytes = 1,
            .source = in_tile(0),
            .source_strides = {1},
            .targets = {{.address = kWorking + 3}},
            .target_strides = {-1}},
           behind);
  EXPECT_EQ(read({.address = kWorking}, 4), "feba");
}

TEST_F(Transfers, AFillRepeatsItsElementToTheEndOfEachRun) {
  for (const int64_t elements : {3, 5001}) {
    std::string run;
    for (int64_t element = 0; element < elements; ++element) run += "ab";
    run_fill({.shape = {2},
              .run_bytes = 2 * elements,
              .target = in_tile(0, elements * 10),
              .target_strides = {2 * elements + 1},
              .type = Type::int16,
              .value = {'a' + 256 * 'b'}},
             memories);
    EXPECT_TRUE(read(in_tile(0, elements * 10), 4 * elements + 2) == run + '\0' + run + '\0');
  }
}

TEST_F(Transfers, AGatherTakesTheRowsThatItsIndicesName) {
  const IndexedCommand gather{.rows = 3,
                              .run_bytes = 2,
                              .index_address = 100,
                              .index_stride = 4,
                              .sram_stride = 2,
                              .table_address = 2,
                              .table_stride = 6,
                              .table_rows = 2};
  int64_t row = 0;
  write_indices({1, 0, 1});
  run_indexed(gather, 1, memories, row);
  EXPECT_EQ(read(in_tile(1), 6), "efabef");
  for (const int32_t index : {-1, 2}) {
    write_indices({0, index, 0});
    expect_failure(Failure::unpredictable, {"must be from 0 to 1"},
                   [&] { run_indexed(gather, 1, memories, row); });
    EXPECT_EQ(row, 1);
  }
}

TEST_F(Transfers, AScatterWithMarksWritesEachRowOnlyOnce) {
  IndexedCommand scatter{.scatter = true,
                         .rows = 2,
                         .run_bytes = 1,
                         .index_address = 100,
                         .index_stride = 4,
                         .sram_stride = 1,
                         .table_address = kWorking,
                         .table_stride = 1,
                         .table_rows = 3,
                         .marks_address = kWorking + 3};
  int64_t row = 0;
  write(in_tile(1), "xy");
  write_indices({2, 0});
  run_indexed(scatter, 1, memories, row);
  EXPECT_EQ(read({.address = kWorking}, 6), "y\0x\1\0\1"s);
  expect_failure(Failure::unpredictable, {"the index 2 is used twice"},
                 [&] { run_indexed(scatter, 1, memories, row); });
  scatter.marks_address = -1;
  EXPECT_NO_THROW(run_indexed(scatter, 1, memories, row));
}

}  // namespace
}  // namespace tosim
