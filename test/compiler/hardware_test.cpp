// That the compiler makes good use of an L2, a flash, decoders, pruned weights and routes.
#include <gtest/gtest.h>

#include "model/stats/area.h"
#include "test/support/expect_failure.h"
#include "test/support/random.h"
#include "test/support/running.h"
#include "tosa/graph/graph_builder.h"

namespace tosim {
namespace {

Statistics checked(const Graph& graph, const Config& config) {
  return run_checked(graph, config).result.statistics;
}

int64_t dram_payload_bytes(const Statistics& run) {
  return run.counts.dram_bytes() - run.fetch_bytes;
}

/// A product of one row with weights from `-spread` to `spread`.
Graph product_with_weights(int64_t spread) {
  GraphBuilder graph;
  Random random(1);
  std::vector<double> values(256UL * 256);
  for (double& value : values) value = static_cast<double>(random.between(-spread, spread));
  const std::vector operands = {graph.input("x", Type::int8, {1, 1, 256}),
                                graph.constant_of(Type::int8, {1, 256, 256}, values)};
  graph.output(graph.add(OpKind::matmul, operands, Type::int32, {1, 1, 256}));
  return graph.finish();
}

TEST(L2Use, EachByteOfAProductThatOverflowsTheTilesLeavesTheDramOnce) {
  const Graph product = workload_graph("builtin:gemm,m=256,k=256,n=256");
  const Config small = config_with({"sram.size=8KiB", "dram.bytes_per_cycle=8"});
  constexpr int64_t kOnce = 3L * 256 * 256 + 256L * 9;  // With each channel's bias and scale.
  EXPECT_GT(dram_payload_bytes(checked(product, small)), 2 * kOnce);
  const Statistics run = checked(product, config_with({"l2.size=1MiB"}, small));
  EXPECT_EQ(dram_payload_bytes(run), kOnce);
  EXPECT_GT(run.l2.read_bytes, 2 * run.l2.write_bytes);
}

TEST(L2Use, ActivationsThatLeaveTheTilesStayOutOfTheDram) {
  const Graph network = workload_graph("builtin:kws");
  const Statistics run =
      checked(network, config_with({"compiler.keep_on_chip=false", "l2.size=64KiB"}));
  EXPECT_EQ(run.dram.write_bytes, 12);  // The scores.
}

TEST(FlashUse, TheDramSeesOnlyInputsAndOutputs) {
  const Statistics run = checked(workload_graph("builtin:gemm,m=1,k=64,n=32"),
                                 config_with({"flash.bytes_per_cycle=4", "tiles=1"}));
  EXPECT_EQ(run.dram.read_bytes, 64);
  EXPECT_GE(run.flash.read_bytes, 64 * 32 + run.fetch_bytes);
}

TEST(MemorySizes, AModelThatIsTooLargeNamesTheKey) {
  const Graph network = workload_graph("builtin:kws");
  expect_failure(Failure::bad_input, {"flash.size is too small", "16384 are available"}, [&] {
    compile(network, config_with({"flash.bytes_per_cycle=4", "flash.size=16KiB"}));
  });
  const Config ram = config_with({"dram.size=20KiB", "compiler.keep_on_chip=false"});
  expect_failure(Failure::bad_input, {"dram.size is too small"}, [&] { compile(network, ram); });
  compile(network, config_with({"flash.bytes_per_cycle=4"}, ram));
}

TEST(MemorySizes, ThePeakIsThatOfTwoNeighbouringActivations) {
  const Program program =
      compile(workload_graph("builtin:kws"), config_with({"compiler.keep_on_chip=false"}));
  constexpr int64_t kActivationBytes = 25L * 5 * 64;
  EXPECT_EQ(program.peak_activation_bytes, 2 * kActivationBytes);
  EXPECT_LT(program.stream_address - program.constant_bytes, 2 * kActivationBytes + 2048);
}

TEST(Compression, TrafficFollowsTheWeights) {
  const Config config = config_with({"dma.weight_compression=true"});
  const auto share = [&](int64_t spread) {
    const Graph graph = product_with_weights(spread);
    return static_cast<double>(dram_payload_bytes(checked(graph, config))) /
           static_cast<double>(dram_payload_bytes(time_graph(graph)));
  };
  // A Rice code of 8 even values takes 3.5 bits, and the forms an eighth of a bit.
  EXPECT_NEAR(share(4), 0.5, 0.05);
  EXPECT_LT(share(0), 0.06);
  EXPECT_EQ(share(127), 1);
}

TEST(Pruning, ALargeProductTakesLittleOverHalfTheCycles) {
  const Graph pruned = workload_graph("builtin:gemm,m=1024,k=1024,n=1024,sparsity=2:4");
  const Statistics run = time_graph(pruned, config_with({"mac_array.sparsity=2:4"}));
  EXPECT_LT(run.cycles, 0.65 * static_cast<double>(time_graph(pruned).cycles));
  EXPECT_EQ(run.counts.skipped_macs, run.macs / 2);
  EXPECT_LE(run.mac_utilization, 1);
}

TEST(Pruning, DenseWeightsRunAsBefore) {
  const Graph dense = workload_graph("builtin:gemm");
  EXPECT_EQ(time_graph(dense, config_with({"mac_array.sparsity=2:4"})).cycles,
            time_graph(dense).cycles);
}

TEST(Pruning, EveryTypeKeepsItsBits) {
  for (const char* type : {"int8", "int16", "fp8", "bf16", "fp16", "fp32"}) {
    for (const char* layer : {"gemm,m=5,k=72,n=9", "conv,height=5,width=5,channels=12,filters=7"}) {
      const Graph graph =
          workload_graph(fmt::format("builtin:{},sparsity=2:4,type={}", layer, type));
      const Statistics run =
          checked(graph, config_with({"mac_array.sparsity=2:4", "sram.size=1KiB"}));
      EXPECT_EQ(run.counts.skipped_macs, run.macs / 2) << type << " " << layer;
    }
  }
}

TEST(Topologies, WithNarrowLinksARingIsSlowerThanAMeshAndACrossbarIsLarger) {
  const Graph layer = workload_graph("builtin:conv,height=28,width=28,channels=128,filters=128");
  const Config crossbar = config_with({"tiles=64", "interconnect.link_bytes_per_cycle=4"});
  const Config ring = config_with({"interconnect.topology=ring"}, crossbar);
  const Config mesh = config_with({"interconnect.topology=mesh"}, crossbar);
  EXPECT_GT(time_graph(layer, ring).cycles, time_graph(layer, mesh).cycles);
  EXPECT_GT(estimate_area(crossbar).total_mm2(), estimate_area(mesh).total_mm2());
}

TEST(Commands, ManySmallProductsShareOne) {
  GraphBuilder graph;
  const Shape shape = {2000, 3, 3};
  const std::vector operands = {graph.input("a", Type::fp32, shape),
                                graph.input("b", Type::fp32, shape)};
  graph.output(
      graph.add(OpKind::matmul, operands, Type::fp32, shape, {.accumulator_type = Type::fp32}));
  EXPECT_LT(checked(graph.finish(), {}).commands, 2000 / 4);
}

TEST(Commands, AProductWrittenAsAConvolutionKeepsTheOrderOfItsTerms) {
  GraphBuilder graph;
  const std::vector operands = {graph.input("a", Type::fp32, {1, 9, 100, 1}),
                                graph.input("b", Type::fp32, {5, 1, 100, 1}),
                                graph.input("bias", Type::fp32, {5})};
  graph.output(graph.add(
      OpKind::conv2d, operands, Type::fp32, {1, 9, 1, 5},
      {.stride = {1, 1}, .dilation = {1, 1}, .pad = {0, 0, 0, 0}, .accumulator_type = Type::fp32}));
  const Graph product = graph.finish();
  for (const char* sram : {"sram.size=512KiB", "sram.size=512"})
    EXPECT_EQ(checked(product, config_with({sram})).macs, 9 * 100 * 5);
}

TEST(Padding, AFewMoreChannelsRunNearTheBandwidth) {
  GraphBuilder graph;
  const TensorId image = graph.input("image", Type::int8, {1, 100, 100, 3});
  graph.output(graph.add(OpKind::pad, {image}, Type::int8, {1, 102, 100, 5},
                         {.pad = {0, 0, 2, 0, 0, 0, 1, 1}, .pad_value = {7}}));
  constexpr int64_t kLeastCycles = (100L * 100 * 3 + 102L * 100 * 5) / 32;
  EXPECT_LT(checked(graph.finish(), {}).cycles, 3 * kLeastCycles / 2);
}

}  // namespace
}  // namespace tosim
