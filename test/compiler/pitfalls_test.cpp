#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "test/support/expect_failure.h"
#include "test/support/running.h"
#include "tosa/graph/describe_graph.h"
#include "tosa/graph/graph_builder.h"

namespace tosim {
namespace {

using Values = std::vector<double>;

/// Each test builds a graph of constants. Folding is off, so that the NPU computes it.
class Pitfalls : public testing::Test {
 protected:
  Values result_of(TensorId id) {
    graph.output(id);
    const Graph finished = graph.finish();
    Values values = values_of(run_checked(finished, config_with({"compiler.fold_constants=false"}))
                                  .result.outputs.back());
    EXPECT_EQ(
        values_of(run_checked(finished, config_with({"compiler.fold_constants=false", "tiles=3",
                                                     "sram.size=48", "accumulator.size=8"}))
                      .result.outputs.back()),
        values);
    return values;
  }

  TensorId rescale(TensorId from, Type to, double multiplier, double shift, Attributes attributes) {
    attributes.scale32 = true;
    return graph.add(OpKind::rescale,
                     {from, graph.constant_of(Type::int32, {1}, {multiplier}),
                      graph.constant_of(Type::int8, {1}, {shift})},
                     to, Shape(graph.tensor(from).shape), attributes);
  }

  GraphBuilder graph;
};

TEST_F(Pitfalls, RescaleRoundsOnceOrTwice) {
  const TensorId value = graph.constant_of(Type::int32, {1}, {7984});
  const TensorId twice = rescale(value, Type::int8, 1583594044, 40, {.round = true});
  EXPECT_EQ(
      result_of(graph.add(OpKind::concat, {twice, rescale(value, Type::int8, 1583594044, 40, {})},
                          Type::int8, {2})),
      (Values{12, 11}));
}

TEST_F(Pitfalls, UnsignedRescaleZeroExtendsValueAndZeroPoint) {
  const TensorId value = graph.constant_of(Type::int8, {3}, {-1, -56, 3});  // 255, 200 and 3.
  EXPECT_EQ(result_of(rescale(value, Type::int16, 1 << 30, 30,
                              {.input_zp = 200, .input_unsigned = true})),
            (Values{55, 0, -197}));
}

TEST_F(Pitfalls, AnAverageCountsAPadButNotItsOwnPadding) {
  const TensorId padded =
      graph.add(OpKind::pad, {graph.constant_of(Type::int8, {1, 1, 2, 1}, {10, 20})}, Type::int8,
                {1, 1, 3, 1}, {.pad = {0, 0, 0, 0, 1, 0, 0, 0}});
  EXPECT_EQ(result_of(graph.add(OpKind::avg_pool2d, {padded}, Type::int8, {1, 1, 3, 1},
                                {.kernel = {1, 2}, .stride = {1, 1}, .pad = {0, 0, 0, 1}})),
            (Values{5, 15, 20}));
}

TEST_F(Pitfalls, AnAverageRemovesTheZeroPointOnlyFromRealElements) {
  const Attributes window{
      .kernel = {1, 2}, .stride = {1, 1}, .pad = {0, 0, 1, 0}, .input_zp = 4, .output_zp = -7};
  EXPECT_EQ(result_of(graph.add(OpKind::avg_pool2d,
                                {graph.constant_of(Type::int8, {1, 1, 2, 1}, {10, 20})}, Type::int8,
                                {1, 1, 2, 1}, window)),
            (Values{-1, 4}));
}

TEST_F(Pitfalls, ResizeRoundsNegativeCoordinatesDownAndSplitsIntoOddStripes) {
  const Attributes doubling{
      .scale = {4, 2, 1, 1}, .offset = {-1, 0}, .border = {-1, 0}, .bilinear = true};
  const TensorId column = graph.constant_of(Type::int8, {1, 4, 1, 1}, {8, 16, 0, 4});
  EXPECT_EQ(result_of(graph.add(OpKind::resize, {column}, Type::int32, {1, 7, 1, 1}, doubling)),
            (Values{32, 40, 56, 48, 16, 4, 12}));
}

TEST_F(Pitfalls, TransposedConvolutionCropsEachEdgeByItsOwnAmount) {
  const std::vector operands = {graph.constant_of(Type::int8, {1, 1, 2, 1}, {1, 10}),
                                graph.constant_of(Type::int8, {1, 1, 3, 1}, {1, 2, 3}),
                                graph.constant_of(Type::int32, {1}, {0})};
  // Uncropped, it is 1 2 13 20 30.
  EXPECT_EQ(result_of(graph.add(OpKind::transpose_conv2d, operands, Type::int32, {1, 1, 2, 1},
                                {.stride = {1, 2}, .pad = {0, 0, -1, -2}})),
            (Values{2, 13}));
}

TEST_F(Pitfalls, SharedAndSwappedOperandsSurviveFusion) {
  const TensorId x = graph.add(
      OpKind::abs, {graph.constant_of(Type::int32, {2, 2}, {1, -2, 3, -4})}, Type::int32, {2, 2});
  graph.output(graph.add(OpKind::reshape, {x}, Type::int32, {4}));
  const TensorId zero = graph.add(OpKind::sub, {x, x}, Type::int32, {2, 2});
  const TensorId twice = graph.add(OpKind::add, {x, x}, Type::int32, {2, 2});
  EXPECT_EQ(result_of(graph.add(OpKind::sub, {zero, twice}, Type::int32, {2, 2})),
            (Values{-2, -4, -6, -8}));
}

TEST_F(Pitfalls, NarrowingCastsTruncateAndLogicalShiftsFillWithZeros) {
  const TensorId narrow =
      graph.add(OpKind::cast, {graph.constant_of(Type::int32, {2}, {300, -130})}, Type::int8, {2});
  const TensorId shifted = graph.add(
      OpKind::logical_right_shift,
      {graph.constant_of(Type::int8, {1}, {-128}), graph.constant_of(Type::int8, {1}, {3})},
      Type::int8, {1});
  EXPECT_EQ(result_of(graph.add(OpKind::concat, {narrow, shifted}, Type::int8, {3})),
            (Values{44, 126, 16}));
}

TEST_F(Pitfalls, AFusedCastRoundsOnceAndAfterTheBias) {
  // Above 256, bf16 has only even numbers. Rounded first, 257 + 0.5 would end as 256.
  const std::vector operands = {graph.constant_of(Type::fp32, {1, 1, 2, 1}, {257, 256.5}),
                                graph.constant_of(Type::fp32, {1, 1, 1, 1}, {1}),
                                graph.constant_of(Type::fp32, {1}, {0.5})};
  const TensorId sums = graph.add(
      OpKind::conv2d, operands, Type::fp32, {1, 1, 2, 1},
      {.stride = {1, 1}, .dilation = {1, 1}, .pad = {0, 0, 0, 0}, .accumulator_type = Type::fp32});
  EXPECT_EQ(result_of(graph.add(OpKind::cast, {sums}, Type::bf16, {1, 1, 2, 1})),
            (Values{258, 256}));
}

TEST_F(Pitfalls, AFusedCastOverflowsToInfinity) {
  const std::vector operands = {graph.constant_of(Type::fp16, {1, 2, 1}, {300, -200}),
                                graph.constant_of(Type::fp16, {1, 1, 1}, {300})};
  const TensorId sums =
      graph.add(OpKind::matmul, operands, Type::fp32, {1, 2, 1}, {.accumulator_type = Type::fp32});
  EXPECT_EQ(result_of(graph.add(OpKind::cast, {sums}, Type::fp16, {1, 2, 1})),
            (Values{INFINITY, -60000}));
}

TEST_F(Pitfalls, ScatterReplacesOnlyTheNamedRows) {
  const std::vector operands = {graph.constant_of(Type::int16, {1, 3, 2}, {1, 2, 3, 4, 5, 6}),
                                graph.constant_of(Type::int32, {1, 2}, {2, 0}),
                                graph.constant_of(Type::int16, {1, 2, 2}, {7, 8, 9, 10})};
  EXPECT_EQ(result_of(graph.add(OpKind::scatter, operands, Type::int16, {1, 3, 2})),
            (Values{9, 10, 3, 4, 7, 8}));
}

TEST_F(Pitfalls, AScatterToOneRowTwiceIsUnpredictable) {
  const TensorId rows = graph.constant_of(Type::int8, {1, 2, 1}, {1, 2});
  expect_failure(Failure::unpredictable, {"SCATTER", "used twice"}, [&] {
    result_of(graph.add(OpKind::scatter,
                        {rows, graph.constant_of(Type::int32, {1, 2}, {1, 1}), rows}, Type::int8,
                        {1, 2, 1}));
  });
}

TEST_F(Pitfalls, AnOverflowNamesItsElement) {
  const TensorId large = graph.constant_of(Type::int32, {2, 2}, {0, 0, INT32_MAX, 0});
  expect_failure(Failure::unpredictable, {"ADD", "element [1, 0]", "overflows"}, [&] {
    result_of(graph.add(OpKind::add, {large, large}, Type::int32, {2, 2}));
  });
}

TEST_F(Pitfalls, ADimensionThatNothingDeterminesIsRefusedByName) {
  expect_failure(Failure::bad_input, {"'open'", "must be known"}, [&] {
    result_of(graph.input("open", Type::int8, {-1, 4}));
  });
}

TEST_F(Pitfalls, AnEndlessWindowIsRefused) {
  const Attributes window{
      .kernel = {1 << 20, 1 << 20}, .stride = {1, 1}, .pad = {0, (1 << 20) - 1, 0, (1 << 20) - 1}};
  expect_failure(Failure::bad_input, {"MAX_POOL2D", "past the limit"}, [&] {
    result_of(graph.add(OpKind::max_pool2d, {graph.input("x", Type::int8, {1, 1, 1, 1})},
                        Type::int8, {1, 1, 1, 1}, window));
  });
}

TEST(AwkwardShapes, HaveExactMacCounts) {
  for (const char* shape :
       {"m=12544,k=27,n=32", "m=6144,k=8,n=8", "m=8,k=6144,n=8", "m=8,k=8,n=6144"}) {
    const Graph graph = workload_graph(std::string("builtin:gemm,") + shape);
    EXPECT_EQ(run_checked(graph, config_with({"vector.lanes=6", "mac_array.cols=6"}))
                  .result.statistics.macs,
              count_macs(graph));
  }
}

}  // namespace

}  // namespace tosim
