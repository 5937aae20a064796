#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/config/config_keys.h"
#include "test/support/random.h"
#include "test/support/running.h"
#include "tosa/graph/graph_builder.h"

namespace tosim {
namespace {

/// A graph with a sum of constants and a sum that comes twice.
Graph untidy_graph() {
  GraphBuilder graph;
  const TensorId x = graph.input("x", Type::fp32, {64});
  const TensorId one = graph.constant_of(Type::fp32, {64}, std::vector<double>(64, 1));
  const auto sum = [&](TensorId a, TensorId b) {
    return graph.add(OpKind::add, {a, b}, Type::fp32, {64});
  };
  graph.output(sum(sum(sum(x, x), sum(x, x)), sum(one, one)));
  return graph.finish();
}

Graph padded_convolution() {
  GraphBuilder graph;
  const TensorId padded = graph.add(OpKind::pad, {graph.input("x", Type::int8, {1, 16, 16, 1})},
                                    Type::int8, {1, 18, 18, 1}, {.pad = {0, 0, 1, 1, 1, 1, 0, 0}});
  const std::vector operands = {
      padded, graph.constant_of(Type::int8, {1, 3, 3, 1}, std::vector<double>(9, 1)),
      graph.constant_of(Type::int32, {1}, {0})};
  graph.output(graph.add(OpKind::conv2d, operands, Type::int32, {1, 16, 16, 1},
                         {.stride = {1, 1}, .dilation = {1, 1}, .pad = {0, 0, 0, 0}}));
  return graph.finish();
}

TEST(Optimizations, EachSavesCyclesSomewhereAndKeepsTheBits) {
  const std::vector<std::pair<Graph, Config>> cases = {
      {untidy_graph(), config_with({"vector.lanes=1", "tiles=1"})},
      {padded_convolution(), {}},
      {workload_graph("builtin:gemm"), config_with({"dram.model=banked", "dram.banks=2"})},
      {workload_graph("builtin:transformer_encoder,tokens=32,width=64,heads=2,ffn=128"), {}},
      {workload_graph("builtin:gemm,m=4,k=16384,n=8"), config_with({"dram.bytes_per_cycle=256"})},
      {workload_graph("builtin:gemm,m=1024,k=128,n=64"), config_with({"tiles=1"})},
      {workload_graph("builtin:transformer_encoder,tokens=256,width=32,heads=2,ffn=32"),
       config_with({"tiles=1", "sram.size=128KiB"})},
      {workload_graph("builtin:mobilenet_v2,size=64,classes=10"),
       config_with({"tiles=1", "sram.size=32KiB", "dram.bytes_per_cycle=4"})}};
  std::set<std::string_view> useless;
  for (const ConfigKey& key : config_keys()) {
    if (key.section() == "compiler") useless.insert(key.name);
  }
  for (const auto& [graph, config] : cases) {
    const int64_t best = run_checked(graph, config).result.statistics.cycles;
    for (const std::string_view name : std::set(useless)) {
      Config without = config;
      set_config_value(without, name, "false");
      if (run_checked(graph, without).result.statistics.cycles > best) useless.erase(name);
    }
  }
  EXPECT_EQ(useless, std::set<std::string_view>());
}

int64_t first_product_cycle(const Graph& graph, const Config& config) {
  const RunOptions options{.simulation = {.timing_only = true, .record_events = true}};
  const std::vector<Span> spans = run_model({.graph = graph}, config, options).result.events.spans;
  return std::ranges::find(spans, "mac", &Span::operation)->start_cycle;
}

TEST(Optimizations, WithoutStreamingAProductWaitsForAllOfAnOperand) {
  constexpr int64_t kLoadCycles = 1024 * 128 / 32;  // Of the larger operand.
  for (const auto& [model, setting] :
       {std::pair("builtin:gemm,m=1024,k=128,n=32", "compiler.stream_inputs=false"),
        std::pair("builtin:gemm,m=32,k=128,n=1024", "compiler.stream_weights=false")}) {
    const Graph graph = workload_graph(model);
    EXPECT_LT(first_product_cycle(graph, {.tiles = 1}), kLoadCycles) << model;
    EXPECT_GT(first_product_cycle(graph, config_with({"tiles=1", setting})), kLoadCycles) << model;
  }
}

TEST(Optimizations, WeightsThatFitStayForLaterInferences) {
  const Graph graph = workload_graph("builtin:gemm,m=1,k=512,n=512");
  const Statistics statistics = run_checked(graph, {}, 5).result.statistics;
  EXPECT_EQ(statistics.macs, 5 * 512 * 512);
  EXPECT_LT(statistics.dram.read_bytes, 512 * 512 * 5 / 4);
  EXPECT_GT(statistics.first_inference_cycles, 512 * 512 / 32);
  EXPECT_LT(statistics.sustained_cycles, statistics.first_inference_cycles / 2.0);
}

TEST(Optimizations, WeightsThatFitOnlyOnceStayOnOneTileEach) {
  constexpr int64_t kWeightBytes = 4 * 256 * 256 + 2 * 256 * 1024;
  const Graph graph = workload_graph("builtin:transformer_encoder");
  const int64_t later_bytes = run_checked(graph, {}, 2).result.statistics.dram.read_bytes -
                              time_graph(graph).dram.read_bytes;
  EXPECT_LT(later_bytes, kWeightBytes / 4);
}

TEST(Optimizations, ASoftmaxLargerThanTheSramRunsInStripes) {
  constexpr int64_t kScoreBytes = int64_t{4} * 512 * 512 * 4;
  const Graph graph = workload_graph("builtin:transformer_encoder,tokens=512,width=64,ffn=64");
  EXPECT_LT(time_graph(graph).dram.write_bytes, kScoreBytes / 20);
}

TEST(Workloads, AllRunAndArePredictedWithinATenth) {
  for (const char* name :
       {"kws", "resnet18,size=64", "mobilenet_v3,size=64", "unet,size=32,channels=16",
        "llm_decode,context=64,width=256,heads=4,kv_heads=2,ffn=512"}) {
    const Statistics statistics =
        run_checked(workload_graph(std::string("builtin:") + name)).result.statistics;
    int64_t predicted = 0;
    for (const LayerStatistics& layer : statistics.layers) predicted += layer.predicted_cycles;
    EXPECT_NEAR(predicted, statistics.cycles, statistics.cycles / 10.0) << name;
  }
}

}  // namespace

}  // namespace tosim
