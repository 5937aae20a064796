#include "tools/explore/roofline.h"

#include <gtest/gtest.h>

#include <string>

#include "test/support/random.h"
#include "test/support/running.h"
#include "tools/explore/prospects.h"

namespace tosim {
namespace {

double least_cycles(const std::string& model, std::initializer_list<const char*> settings) {
  return best_possible_figures(demand_of(load_model(model)), config_with(settings)).cycles;
}

void expect_no_better_than_bound(const Model& model, const Config& config) {
  const RunOptions options{.simulation = {.timing_only = true, .wiring = Wiring::direct}};
  const Figures actual = figures_of(run_model(model, config, options).result.statistics);
  const Figures bound = best_possible_figures(demand_of(model), config);
  for (const Metric& metric : metrics())
    EXPECT_LE(metric.cost_of(bound), metric.cost_of(actual)) << metric.name;
}

TEST(Roofline, IsTheLongestOfTheTimesOnTheArraysAndInEachMemory) {
  const std::string square = "builtin:gemm,m=256,k=256,n=256";
  EXPECT_EQ(least_cycles(square, {"tiles=1"}), 256 * 256 * 256 / (32 * 32));
  EXPECT_EQ(least_cycles(square + ",type=fp32", {"tiles=1"}), 4 * 256 * 256 * 256 / (32 * 32));
  EXPECT_EQ(least_cycles(square, {"tiles=1", "mac_array.sparsity=2:4"}), 256 * 256 * 256 / 2048);

  const std::string thin = "builtin:gemm,m=1,k=256,n=256";
  EXPECT_EQ(least_cycles(thin, {"dram.bytes_per_cycle=1"}), 256 * 256 + 256);
  EXPECT_EQ(least_cycles(thin, {"dram.bytes_per_cycle=1", "flash.bytes_per_cycle=4"}), 256 * 64);
  EXPECT_EQ(least_cycles(thin, {"dram.bytes_per_cycle=1", "dma.weight_compression=true"}), 256);
}

TEST(Roofline, NoRunOfARandomGraphBeatsIt) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    expect_no_better_than_bound({.graph = random_graph(random, 6)}, random_config(random));
  }
}

TEST(Roofline, NoRunBeatsItWhereOneResourceIsAllThatCounts) {
  const std::string llm = "builtin:llm,width=128,heads=4,kv_heads=2,ffn=256,vocabulary=64,";
  for (const std::string& source :
       {std::string("builtin:gemm,m=64,k=256,n=64,sparsity=2:4"),
        std::string("builtin:conv,height=4,width=4,kernel=7,pad=1,channels=16,filters=16"),
        llm + "context=512,weights=int4", llm + "context=64,weights=mxfp4",
        llm + "context=64,layers=12,extrapolate=always", llm + "tokens=256,context=0"}) {
    const Model model = load_model(source);
    for (const Config& config :
         {config_with(
              {"tiles=1", "mac_array.rows=4", "mac_array.cols=4", "mac_array.sparsity=2:4"}),
          config_with({"tiles=1", "mac_array.rows=4", "mac_array.cols=4", "vector.lanes=512"}),
          config_with({"dram.bytes_per_cycle=0.25", "l2.size=4MiB"}),
          config_with({"dram.bytes_per_cycle=0.25", "mac_array.sparsity=2:4"}),
          config_with({"dram.bytes_per_cycle=0.25", "dma.weight_compression=true"}),
          config_with({"flash.bytes_per_cycle=0.25"})}) {
      SCOPED_TRACE(source);
      expect_no_better_than_bound(model, config);
    }
  }
}

TEST(Prospects, ABoundRulesOutOnlyWhatIsTooPoor) {
  const std::vector demands = {demand_of(load_model("builtin:gemm,m=256,k=256,n=256"))};
  const auto is_ruled_out = [&](const std::string& limit) {
    const Sweep sweep =
        parse_sweep("{models: a, base: {tiles: 1}, constraints: {cycles: " + limit + "}}", "", "");
    return !prospect_at(sweep, demands, {}).value().breaches.empty();
  };
  EXPECT_TRUE(is_ruled_out("{max: 16383}"));  // 256^3 MACs on 32 * 32 cells.
  EXPECT_FALSE(is_ruled_out("{max: 16384}"));
  EXPECT_FALSE(is_ruled_out("{min: 20000}"));
}

}  // namespace
}  // namespace tosim
