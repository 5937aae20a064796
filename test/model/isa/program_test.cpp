// A program as a file and as text.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/files.h"
#include "model/base/temporary_folder.h"
#include "model/isa/disassembly.h"
#include "model/isa/encoding.h"
#include "model/isa/program_file.h"
#include "test/support/expect_failure.h"

namespace tosim {
namespace {

std::vector<uint8_t> content_of(const Bytes& bytes) {
  return {bytes.span().begin(), bytes.span().end()};
}

Program small_program() {
  const std::vector<Command> commands = {
      {.queue = {.tile = 1, .unit = kFirstDmaUnit}, .operation = SignalCommand{}},
      {.layer = 1, .operation = BranchCommand{}}};
  return {.config = {.tiles = 2},
          .stream = Bytes(encode_stream(commands)),
          .command_count = 2,
          .stream_address = 256,
          .constant_bytes = 64,
          .constants = {{.address = 8, .data = Bytes(std::vector<uint8_t>{1, 2, 3})}},
          .inputs = {{.tensor = {.name = "x", .type = Type::int16, .shape = {2, 3}},
                      .address = 64,
                      .domain = {.low = 1, .high = 5, .distinct = true}}},
          .outputs = {{.tensor = {.name = "y", .shape = {6}}, .address = 128}},
          .inferences = 3,
          .layers = {{.name = "first",
                      .operators = {"ADD", "CLAMP"},
                      .predicted_cycles = 77,
                      .tiling = "whole",
                      .runner_up = "halves",
                      .placement = "on chip"},
                     {.name = "second"}},
          .intermediates = {{.name = "t", .shape = {6}}},
          .blocks = {{.command = 1, .offset = 5, .shape = {3}, .strides = {-2}}},
          .buffers = {{.tile = 1, .size_bytes = 40, .first_command = 0, .last_command = 2}}};
}

Bytes file_of(const Program& program) {
  const TemporaryFolder folder;
  write_program(program, folder.path_of("program"));
  return read_file(folder.path_of("program"));
}

TEST(ProgramFile, KeepsEveryPart) {
  const Program written = small_program();
  const Bytes file = file_of(written);
  ASSERT_TRUE(is_program_file(file));
  const Program read = read_program(file, "p");
  EXPECT_TRUE(read.config == written.config);
  EXPECT_EQ(disassemble(read), disassemble(written));
  EXPECT_EQ(read.constants.at(0).address, 8);
  EXPECT_TRUE(content_of(read.constants.at(0).data) == content_of(written.constants[0].data));
  EXPECT_TRUE(read.inputs.at(0).domain == written.inputs[0].domain);
  EXPECT_EQ(read.intermediates.at(0).name, "t");
  EXPECT_EQ(read.blocks.at(0).offset, 5);
  EXPECT_TRUE(read.blocks.at(0).strides == Dims{-2});
  EXPECT_EQ(read.buffers.at(0).size_bytes, 40);
  EXPECT_TRUE(content_of(file_of(read)) == content_of(file));
}

TEST(ProgramFile, IsRefusedIfCutShortOrTooLong) {
  const Bytes file = file_of(small_program());
  for (const int64_t size : {int64_t{12}, file.size() / 2, file.size() - 1}) {
    expect_failure(Failure::bad_input, {"p is a truncated program"},
                   [&] { read_program(file.slice(0, size), "p"); });
  }
  std::vector<uint8_t> longer = content_of(file);
  longer.push_back(0);
  expect_failure(Failure::bad_input, {"bytes follow its end"},
                 [&] { read_program(Bytes(longer), "p"); });
  expect_failure(Failure::bad_input, {"lacks the identifier"},
                 [] { read_program(Bytes(std::vector<uint8_t>(64)), "p"); });
}

TEST(ProgramFile, IsCalledDamagedIfAnyBitIsFlipped) {
  const std::vector<uint8_t> whole = content_of(file_of(small_program()));
  for (size_t place = 0; place < whole.size(); ++place) {
    std::vector<uint8_t> flipped = whole;
    flipped[place] ^= 1 << place % 8;
    ASSERT_TRUE(is_program_file(Bytes(flipped)));
    expect_failure(Failure::bad_input, {"p is a damaged program"},
                   [&] { read_program(Bytes(flipped), "p"); });
  }
}

TEST(ProgramFile, IsRefusedIfItsRecordsDisagree) {
  const auto refuses = [](std::string_view reason, void (*damage)(Program&)) {
    Program program = small_program();
    damage(program);
    expect_failure(Failure::bad_input, {"p is a damaged program", reason},
                   [&] { read_program(file_of(program), "p"); });
  };
  refuses("memory map", [](Program& program) { program.constant_bytes = 257; });
  refuses("number of inferences", [](Program& program) { program.inferences = 0; });
  refuses("number of commands", [](Program& program) { program.command_count = 1000; });
  refuses("constants overlap", [](Program& program) { program.constants[0].address = 62; });
  refuses("among the constants", [](Program& program) { program.inputs[0].address = 63; });
  refuses("outside its memory", [](Program& program) { program.outputs[0].address = 251; });
  refuses("outside its tensor", [](Program& program) { program.blocks[0].offset = 3; });
  refuses("outside its tensor", [](Program& program) { program.blocks[0].strides = {1}; });
  refuses("does not match its tensor", [](Program& program) { program.blocks[0].tensor = 1; });
  refuses("a buffer", [](Program& program) { program.buffers[0].tile = 2; });
}

TEST(Disassembly, ShowsTheFieldsThatAreNotAtTheirDefaults) {
  const Queue channel{.tile = 2, .unit = kFirstDmaUnit + 1};
  EXPECT_EQ(to_text(Command{
                .queue = channel,
                .operation = CopyCommand{.shape = {2, 3},
                                         .run_bytes = 8,
                                         .source = {.address = 64},
                                         .source_strides = {48, -8},
                                         .targets = {{.space = 0}, {.space = 1, .address = 255}},
                                         .target_strides = {24, 8}}}),
            "tile2.dma1    copy    shape=[2,3] run_bytes=8 source=dram:0x40 source_strides=[48,-8] "
            "targets=[tile0:0x0; tile1:0xff] target_strides=[24,8]");
  EXPECT_EQ(to_text(Command{.operation = WaitCommand{.producer = channel, .count = 5}}),
            "tile0.mac     wait    tile2.dma1 >= 5");
  EXPECT_EQ(to_text(Command{.operation = RepeatCommand{.count = 4}}),
            "control       repeat  count=4");
  const ChainCommand chain{
      .inputs = {{.kind = ChainInput::Kind::immediate},
                 {.kind = ChainInput::Kind::immediate,
                  .type = Type::fp32,
                  .immediate = Scalar::of_real(1.5)}},
      .steps = {{.op = {.function = ElementFunction::add, .round = true}, .arguments = {1, 0}}}};
  EXPECT_EQ(to_text(Command{.queue = {.unit = kVectorUnit}, .operation = chain}),
            "tile0.vector  chain   inputs=[int8 0; fp32 1.5] steps=[add round %1 %0] output=0x0");
}

TEST(Disassembly, DescribesACommandByItsNumber) {
  const Program program = small_program();
  EXPECT_EQ(describe_command(program, 0), "command 0 (signal on tile1.dma0, layer 'first')");
  EXPECT_EQ(describe_command(program, 1), "command 1 (branch, layer 'second')");
  EXPECT_EQ(describe_command(program, 2), "command 2");
}

TEST(Disassembly, ListsTheMemoryTheLayersAndTheCommands) {
  const std::string text = disassemble(small_program());
  for (const char* part :
       {"inferences  3", "2, each with a 32x32 array and 524288 bytes of SRAM\n\nDRAM",
        "192 bytes  working memory", "12 bytes    input 'x' int16 [2, 3]", "ADD, CLAMP",
        "77 cycles", "runner-up  halves", "# layer 1: second\n      1  control"})
    EXPECT_NE(text.find(part), std::string::npos) << part << " is not in:\n" << text;
}

}  // namespace
}  // namespace tosim
