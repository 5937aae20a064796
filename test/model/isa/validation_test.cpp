// Each command here is valid, and then has one thing wrong with it at a time.
#include "model/isa/validation.h"

#include <gtest/gtest.h>

#include <string_view>

#include "test/support/expect_failure.h"

namespace tosim {
namespace {

constexpr int64_t kSramBytes = 1024;
constexpr int64_t kDramBytes = 4096;

class Validation : public testing::Test {
 protected:
  Validation() {
    program.config.tiles = 2;
    program.config.dma.channels = 1;
    program.config.sram.size_bytes = kSramBytes;
    program.config.accumulator.size_bytes = 64;
  }

  void accepts(const Operation& operation) const {
    EXPECT_NO_THROW(
        validate_command(program, 7, {.queue = queue, .layer = layer, .operation = operation}));
  }
  void refuses(const Operation& operation, std::string_view reason) const {
    expect_failure(Failure::fault, {"command 7 (", "is invalid", reason}, [&] {
      validate_command(program, 7, {.queue = queue, .layer = layer, .operation = operation});
    });
  }
  /// Refuses `valid` with one member changed.
  template <typename Valid, typename Member>
  void refuses(Valid valid, Member Valid::*member, const std::type_identity_t<Member>& value,
               std::string_view reason) const {
    valid.*member = value;
    refuses(valid, reason);
  }

  Program program{.command_count = 10, .stream_address = kDramBytes, .inferences = 3};
  Queue queue{.tile = 1, .unit = kFirstDmaUnit};
  int32_t layer = 0;
};

TEST_F(Validation, QueuesAndLayersMustExist) {
  accepts(WaitCommand{.producer = queue});
  refuses(WaitCommand{.producer = {.tile = 2}}, "unit 0 of tile 2");
  refuses(WaitCommand{.producer = {.unit = kFirstDmaUnit + 1}}, "unit 3 of tile 0");
  refuses(WaitCommand{.count = -1}, "negative count");
  refuses(MacCommand{}, "that unit cannot run it");
  layer = 1;
  accepts(SignalCommand{});
  program.layers.resize(1);
  refuses(SignalCommand{}, "layer 1 of 1");
}

TEST_F(Validation, JumpsStayInTheStream) {
  accepts(BranchCommand{.target = {.command = 10}});
  refuses(BranchCommand{.target = {.command = 11}}, "jumps to command 11 of 10");
  accepts(RepeatCommand{.count = 3});
  refuses(RepeatCommand{.count = 4}, "has 3 inferences");
}

TEST_F(Validation, ACopyMayReachTheLastByteOfEachMemoryAndNoFurther) {
  const CopyCommand copy{.shape = {2},
                         .run_bytes = 8,
                         .source = {.address = kDramBytes - 16},
                         .source_strides = {8},
                         .targets = {{.space = 1, .address = kSramBytes - 16}},
                         .target_strides = {8}};
  accepts(copy);
  refuses(copy, &CopyCommand::source_strides, {9},
          "reads dram:0xff0..0x1000, which is out of range");
  refuses(copy, &CopyCommand::target_strides, {9}, "writes tile1:0x3f0..0x400");
  refuses(copy, &CopyCommand::source_strides, {-kDramBytes}, "out of range");
  refuses(copy, &CopyCommand::source_strides, {8, 8}, "do not match its shape");
  refuses(copy, &CopyCommand::source_strides, {INT64_MAX}, "is out of range");
  refuses(copy, &CopyCommand::source, {.space = 2}, "tile 2 of 2");
  refuses(copy, &CopyCommand::targets, {}, "no target");
  refuses(copy, &CopyCommand::targets, {Location{.space = kDram}}, "DRAM at both ends");
  refuses(copy, &CopyCommand::shape, {0}, "an extent of 0");
  refuses(copy, &CopyCommand::shape, {kSramBytes}, "larger than the memory");
  refuses(copy, &CopyCommand::run_bytes, 0, "runs have 0 bytes");
  refuses(
      CopyCommand{
          .run_bytes = 1, .source = {.space = 0}, .targets = {{.space = 1}, {.space = kDram}}},
      "multicasts to DRAM");
  refuses(FillCommand{.run_bytes = 6, .type = Type::int32}, "whole number of int32");
  refuses(IndexedCommand{.rows = 1, .run_bytes = 1, .table_rows = -1}, "negative number of rows");
}

TEST_F(Validation, TheArrayTakesOnlyWhatItCanMultiply) {
  queue.unit = kMacUnit;
  MacCommand mac{.window = {.channels = 16}, .carry = {.last = false}, .input_channels = 2};
  accepts(mac);
  refuses(mac, &MacCommand::window, {.channels = 17}, "carries 68 bytes of sums");
  refuses(mac, &MacCommand::weight_type, Type::fp16, "mixes int8 with fp16");
  refuses(mac, &MacCommand::input_type, Type::int32, "at most 16 bits");
  refuses(mac, &MacCommand::packed_weights, true, "only weights of 4 or 6 bits");
  refuses(mac, &MacCommand::depth_multiplier, 1, "depthwise, but has 2 input channels");
  refuses(mac, &MacCommand::input_channels, 2 * kSramBytes + 1, "more terms than the SRAM");
  mac.carry.last = true;
  mac.window.channels = 17;
  accepts(mac);
  mac.window.axes[0] = {.kernel = 2, .dilation = 0};
  refuses(mac, "dilation of 0");

  const FourierCommand fourier{.transform = {.height = 2, .width = 2},
                               .input_extent = {.y = 2, .x = 2},
                               .output_extent = {.y = 2, .x = 2}};
  accepts(fourier);
  refuses(fourier, &FourierCommand::output_origin, {.x = 1}, "outside its 2 by 2 transform");
}

TEST_F(Validation, AStepUsesOnlyValuesThatComeBeforeIt) {
  queue.unit = kVectorUnit;
  ChainCommand chain{.inputs = {{}, {.kind = ChainInput::Kind::table}},
                     .steps = {{.op = {.function = ElementFunction::table}, .arguments = {0, 1}},
                               {.op = {.function = ElementFunction::add}, .arguments = {0, 2}}}};
  accepts(chain);
  refuses(chain, &ChainCommand::steps, {}, "it has 0 steps");
  chain.steps[1].arguments = {0, 3};
  refuses(chain, "step 1 uses value 3 before it is made");
  chain.steps[1].arguments = {0, 1};
  refuses(chain, "value 1 of step 1 must not be a table");
  chain.steps[0].arguments = {0, 0};
  refuses(chain, "value 0 of step 0 must be a table");
}

TEST_F(Validation, AResizeHoldsTheInputsThatItNeeds) {
  queue.unit = kVectorUnit;
  // At twice the size, outputs 0 to 3 lie between inputs 0 and 2.
  const ResizeCommand resize{.op = {.x = {.numerator = 2, .input_extent = 8}},
                             .x = {.inputs = 3, .outputs = 4}};
  accepts(resize);
  refuses(resize, &ResizeCommand::x, {.inputs = 2, .outputs = 4},
          "needs inputs 0 to 2, but holds 2");
  refuses(resize, &ResizeCommand::op, {.x = {.numerator = 0}}, "scale is out of range");
}

}  // namespace
}  // namespace tosim
