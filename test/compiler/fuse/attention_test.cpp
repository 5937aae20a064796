// The passes that keep an attention on the chip, and its cache in its place.
#include "compiler/map/attention.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "compiler/fuse/fuse.h"
#include "test/compiler/lowered_graph.h"
#include "test/support/running.h"

namespace tosim {
namespace {

using testing::ElementsAre;

struct Attention : testing::Test, LoweredGraph {
  TensorId product(TensorId left, TensorId right) {
    const Shape& rows = builder.tensor(left).shape;
    const Shape shape = {rows[0], rows[1], builder.tensor(right).shape[2]};
    return builder.add(OpKind::matmul, {left, right}, Type::fp32, shape,
                       {.accumulator_type = Type::fp32});
  }

  /// Of one head of 8 channels. Its softmax is an exponential and a division by the row's sum.
  TensorId attention(int64_t tokens) {
    const TensorId queries = input({1, tokens, 8}, Type::fp32);
    const TensorId keys = input({1, 8, tokens}, Type::fp32);
    const TensorId values = input({1, tokens, 8}, Type::fp32);
    const TensorId powers = apply(OpKind::exp, {product(queries, keys)});
    const TensorId sums = apply(OpKind::reduce_sum, {powers}, {1, tokens, 1}, {.axis = 2});
    builder.output(apply(OpKind::abs, {values}));
    const TensorId no_shift = constant({1}, Type::int8, 0);
    return product(apply(OpKind::mul, {powers, apply(OpKind::reciprocal, {sums}), no_shift}),
                   values);
  }

  std::vector<AttentionPart> parts() const {
    std::vector<AttentionPart> all;
    for (const Layer& layer : network.layers) all.push_back(layer.attention);
    return all;
  }

  /// Three heads share each of two matrices of keys.
  TensorId scores_of_shared_keys() {
    const TensorId keys = input({2, 1, 8, 5}, Type::fp32);
    const TensorId repeated = apply(OpKind::tile, {keys}, {2, 3, 8, 5});
    return product(input({6, 4, 8}, Type::fp32), apply(OpKind::reshape, {repeated}, {6, 8, 5}));
  }

  TensorId longer_cache() {
    const std::vector parts = {input({2, 30, 8}, Type::fp32),
                               apply(OpKind::abs, {input({2, 1, 8}, Type::fp32)})};
    return apply(OpKind::concat, parts, {2, 31, 8}, {.axis = 1});
  }

  bool has_given_part() const {
    return std::ranges::any_of(network.storages,
                               [](const Storage& storage) { return storage.given.has_value(); });
  }
};

TEST_F(Attention, ItsLayersBecomeNeighboursIfItsScoresWouldCrowdTheSram) {
  lower_with(attention(512));
  group_attention(network, config);
  using enum AttentionPart;
  EXPECT_THAT(operators(),
              ElementsAre("ABS", "MATMUL", "EXP", "REDUCE_SUM", "RECIPROCAL", "MUL", "MATMUL"));
  EXPECT_THAT(parts(), ElementsAre(none, scores, softmax, softmax, softmax, softmax, weighted_sum));
}

TEST_F(Attention, ASmallOneIsLeftAlone) {
  lower_with(attention(64));
  group_attention(network, config);
  EXPECT_THAT(parts(), testing::Each(AttentionPart::none));
}

TEST_F(Attention, AStripeHasAsManyRowsAsItsShareOfTheSramHolds) {
  config.sram.size_bytes = 128 << 10;
  lower_with(attention(1024));
  group_attention(network, config);
  // A row of scores takes 4 KiB. Two such and a sum are live in the softmax, and two more of each
  // product. So 2 rows fit 40% of the SRAM.
  const std::vector<AttentionPlan> plans = plan_attention(network, config);
  ASSERT_EQ(plans.size(), 1);
  EXPECT_EQ(plans[0].stripe_rows, 2);
  EXPECT_EQ(plans[0].stripe_bytes, 2 * (6 * 4096 + 4));
}

TEST_F(Attention, ItsScoresNeverReachTheDramAndKeepTheirBits) {
  builder.output(attention(256));
  const Graph graph = builder.finish();
  const Statistics run = run_checked(graph, config_with({"sram.size=64KiB"})).result.statistics;
  EXPECT_EQ(run.dram.write_bytes, 2 * 256 * 8 * 4);
}

TEST_F(Attention, ItsQueriesAndResultsStayBesideItThoughItsKeysCouldFillTheSram) {
  const Graph step = workload_graph(
      "builtin:llm_decode,batch=16,context=1024,width=128,heads=4,kv_heads=2,ffn=128");
  const Statistics run = time_graph(step, config_with({"sram.size=128KiB"}));
  // Each sequence writes a key and a value for each of 2 heads of 32 channels, and its result.
  EXPECT_EQ(run.dram.write_bytes, 16 * (2 * 2 * 32 + 128));
}

TEST_F(Attention, HeadsThatShareTheirKeysReadThemFromWhereTheyLie) {
  lower_with(scores_of_shared_keys());
  share_weights(network);
  verify(network);
  ASSERT_EQ(network.layers.size(), 1);
  const Layer& layer = network.layers[0];
  EXPECT_EQ(layer.loops[MacKernel::kBatchLoop], 2);
  EXPECT_EQ(layer.loops[MacKernel::kDepthLoop], 3);
  EXPECT_EQ(storage_of(layer.inputs[1].view).count, 2 * 8 * 5);
}

TEST_F(Attention, SharedKeysKeepTheBits) {
  builder.output(scores_of_shared_keys());
  EXPECT_EQ(run_checked(builder.finish()).result.statistics.macs, 6 * 4 * 8 * 5);
}

TEST_F(Attention, ACacheThatOnlyAProductReadsIsNotCopied) {
  lower_with(product(input({2, 1, 31}, Type::fp32), longer_cache()));
  const size_t layers = network.layers.size();
  join_in_place(network);
  verify(network);
  EXPECT_EQ(network.layers.size(), layers - 1);
  EXPECT_TRUE(has_given_part());
}

TEST_F(Attention, OneThatTheVectorUnitReadsIs) {
  lower_with(apply(OpKind::exp, {longer_cache()}));
  join_in_place(network);
  EXPECT_FALSE(has_given_part());
}

}  // namespace
}  // namespace tosim
