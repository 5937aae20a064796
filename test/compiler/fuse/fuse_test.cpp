#include "compiler/fuse/fuse.h"

#include <gmock/gmock.h>

#include <vector>

#include "test/compiler/lowered_graph.h"

namespace tosim {
namespace {

using testing::ElementsAre;

class Fuse : public testing::Test, protected LoweredGraph {
 protected:
  TensorId words(const Shape& shape) { return input(shape, Type::int32); }
  void fuse_with(TensorId output) {
    lower_with(output);
    fuse_elementwise(network, config);
    verify(network);
  }
  void forward_with(TensorId output) {
    lower_with(output);
    forward_moves(network);
    verify(network);
  }
  /// Whether the move of a slice of `columns` out of rows of 16 is left to a DMA channel.
  bool dma_moves_slice(int64_t columns) {
    builder = {};
    lower_with(apply(OpKind::slice, {words({4, 16})}, {4, columns}, {.start = {0, 0}}));
    vectorize_moves(network);
    return network.layers.at(0).as<MoveKernel>() != nullptr;
  }
  /// How many layers read an input of 4 KiB after staging, if `readers` of them did before.
  size_t readers_after_staging(int readers) {
    builder = {};
    const TensorId x = words({1024});
    for (int reader = 1; reader < readers; ++reader) builder.output(apply(OpKind::abs, {x}));
    lower_with(apply(OpKind::clz, {x}));
    stage_inputs(network, config);
    verify(network);
    return Uses(network).readers[network.inputs[0]].size();
  }
};

using FuseElementwise = Fuse;
using ForwardMoves = Fuse;
using VectorizeMoves = Fuse;
using StageInputs = Fuse;
using MarkTimingSlice = Fuse;

TEST_F(FuseElementwise, JoinsADiamondIntoOneChainThatReadsItsInputOnce) {
  const TensorId x = words({8});
  const TensorId top = apply(OpKind::abs, {x});
  const TensorId left = apply(OpKind::clz, {top});
  fuse_with(apply(OpKind::sub, {left, apply(OpKind::add, {top, x})}));
  EXPECT_THAT(operators(), ElementsAre("ABS CLZ ADD SUB"));
  EXPECT_EQ(network.layers[0].inputs.size(), 1);

  // Value 0 is the input, and values 1 to 4 are the results of the steps.
  const std::vector<ChainStep>& steps = network.layers[0].as<ChainKernel>()->steps;
  ASSERT_EQ(steps.size(), 4);
  EXPECT_EQ(steps[1].arguments[0], 1);
  EXPECT_EQ(steps[2].arguments[0], 1);
  EXPECT_EQ(steps[2].arguments[1], 0);
  EXPECT_EQ(steps[3].arguments[0], 2);
  EXPECT_EQ(steps[3].arguments[1], 3);
}

TEST_F(FuseElementwise, DoesNotRepeatWorkForABroadcast) {
  fuse_with(apply(OpKind::add, {words({4, 8}), apply(OpKind::abs, {words({1, 8})})}));
  EXPECT_THAT(operators(), ElementsAre("ABS", "ADD"));
}

TEST_F(FuseElementwise, DoesNotSkipWhatASliceLeavesOut) {
  const TensorId whole = apply(OpKind::abs, {words({8})});
  fuse_with(apply(OpKind::clz, {apply(OpKind::slice, {whole}, {4}, {.start = {0}})}));
  EXPECT_THAT(operators(), ElementsAre("ABS", "SLICE CLZ"));
}

TEST_F(FuseElementwise, KeepsAResultThatTwoLayersRead) {
  const TensorId shared = apply(OpKind::abs, {words({8})});
  builder.output(apply(OpKind::clz, {shared}));
  fuse_with(apply(OpKind::bitwise_not, {shared}));
  EXPECT_EQ(network.layers.size(), 3);
}

TEST_F(FuseElementwise, StartsANewChainWhenACommandIsFull) {
  TensorId value = words({8});
  for (size_t step = 0; step <= ChainCommand::kMaxSteps; ++step)
    value = apply(OpKind::abs, {value});
  fuse_with(value);
  ASSERT_EQ(network.layers.size(), 2);
  EXPECT_EQ(network.layers[0].as<ChainKernel>()->steps.size(), 1);
}

TEST_F(ForwardMoves, LetsTheInputsOfAConcatenationBeMadeInPlace) {
  const TensorId left = apply(OpKind::abs, {words({2, 3})});
  const TensorId right = apply(OpKind::clz, {words({2, 5})});
  forward_with(apply(OpKind::concat, {left, right}, {2, 8}, {.axis = 1}));
  EXPECT_THAT(operators(), ElementsAre("ABS CONCAT", "CLZ"));
  EXPECT_EQ(network.layers[1].output,
            View({.storage = network.outputs[0], .offset = 3, .shape = {2, 5}, .strides = {8, 1}}));
}

TEST_F(ForwardMoves, LetsEachRowOfAChainOfConcatenationsBeMadeInTheLast) {
  TensorId rows = apply(OpKind::bitwise_not, {input({1, 16})});
  for (int64_t count = 2; count <= 4; ++count) {
    const TensorId row = apply(OpKind::bitwise_not, {input({1, 16})});
    rows = apply(OpKind::concat, {rows, row}, {count, 16}, {.axis = 0});
  }
  lower_with(rows);
  forward_moves(network);
  verify(network);
  EXPECT_THAT(operators(), ElementsAre("BITWISE_NOT CONCAT", "BITWISE_NOT CONCAT",
                                       "BITWISE_NOT CONCAT", "BITWISE_NOT"));
  for (int row = 0; row < 4; ++row) {
    EXPECT_EQ(network.layers[row].output->storage, network.outputs[0]);
    EXPECT_EQ(network.layers[row].output->offset, 16 * row);
  }
}

TEST_F(ForwardMoves, KeepsAMoveThatWouldScatterItsWritersRuns) {
  forward_with(transpose(apply(OpKind::abs, {words({4, 8})})));
  EXPECT_EQ(network.layers.size(), 2);
}

TEST_F(ForwardMoves, KeepsAMoveOfAnInputOrOfAPart) {
  const TensorId whole = apply(OpKind::abs, {words({8})});
  const TensorId part = apply(OpKind::slice, {whole}, {4}, {.start = {0}});
  forward_with(apply(OpKind::concat, {words({4}), part}, {8}));
  EXPECT_EQ(network.layers.size(), 3);
}

TEST_F(VectorizeMoves, LeavesRunsOfEightOrMoreToTheDma) {
  EXPECT_TRUE(dma_moves_slice(8));
  EXPECT_FALSE(dma_moves_slice(7));
}

TEST_F(VectorizeMoves, GivesATransposeToTheVectorUnit) {
  lower_with(transpose(words({16, 16})));
  vectorize_moves(network);
  const auto* chain = network.layers.at(0).as<ChainKernel>();
  ASSERT_NE(chain, nullptr);
  EXPECT_EQ(chain->steps.at(0).op.function, ElementFunction::identity);
}

TEST_F(StageInputs, LoadsOnceWhatIsReadMoreThanTwice) {
  EXPECT_EQ(readers_after_staging(2), 2);
  EXPECT_EQ(readers_after_staging(3), 1);
}

TEST_F(StageInputs, LeavesAnInputOfMoreThanAnEighthOfTheSram) {
  config.tiles = 1;
  config.sram.size_bytes = 8 * 4096 - 1;
  EXPECT_EQ(readers_after_staging(3), 3);
}

TEST_F(MarkTimingSlice, FollowsTheIndicesBackToTheInputAndLeavesTheTable) {
  const TensorId table = apply(OpKind::abs, {words({1, 4, 8})});
  const TensorId indices = apply(OpKind::clz, {apply(OpKind::abs, {words({1, 2})})});
  lower_with(apply(OpKind::gather, {table, indices}, {1, 2, 8}));
  mark_timing_slice(network);
  std::vector<bool> marks;
  for (const Layer& layer : network.layers)
    marks.push_back(storage_of(*layer.output).affects_timing);
  EXPECT_THAT(marks, ElementsAre(false, true, true, false));
  EXPECT_TRUE(network.storages[network.inputs[1]].affects_timing);
}

}  // namespace
}  // namespace tosim
