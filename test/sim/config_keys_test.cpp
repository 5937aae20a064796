// Walks the key table: each key changes some result, and whatever saves time has a price.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "model/base/error.h"
#include "model/config/config_keys.h"
#include "model/stats/circuits.h"
#include "model/stats/energy.h"
#include "model/stats/process.h"
#include "test/support/running.h"
#include "tosa/graph/graph_builder.h"

namespace tosim {
namespace {

/// Products and vector operations of every type that has a rate of its own.
Graph every_type() {
  GraphBuilder graph;
  const Shape shape = {1, 40, 40};
  for (const auto& [type, sums] : {std::pair(Type::int16, Type::int48),
                                   {Type::fp8_e4m3, Type::fp16},
                                   {Type::fp16, Type::fp32},
                                   {Type::fp32, Type::fp32}}) {
    const TensorId x = graph.input("", type, shape);
    graph.output(graph.add(OpKind::matmul, {x, x}, sums, shape, {.accumulator_type = sums}));
    graph.output(graph.add(OpKind::argmax, {x}, Type::int32, {1, 40}, {.axis = 1}));
    if (type == Type::fp32)
      graph.output(
          graph.add(OpKind::reciprocal, {graph.add(OpKind::exp, {x}, type, shape)}, type, shape));
  }
  return graph.finish();
}

/// A product and a vector operation whose input is read across its rows.
Graph transposed_product() {
  GraphBuilder graph;
  const Shape shape = {1, 40, 40};
  const TensorId x = graph.input("", Type::int8, shape);
  const TensorId across =
      graph.add(OpKind::transpose, {x}, Type::int8, shape, {.permutation = {0, 2, 1}});
  graph.output(graph.add(OpKind::matmul, {across, x}, Type::int32, shape,
                         {.accumulator_type = Type::int32}));
  graph.output(graph.add(OpKind::bitwise_xor, {across, x}, Type::int8, shape));
  return graph.finish();
}

/// A sum with fewer outputs than there are lanes.
Graph long_float_sum() {
  GraphBuilder graph;
  const TensorId x = graph.input("", Type::fp32, {2, 512});
  graph.output(graph.add(OpKind::reduce_sum, {x}, Type::fp32, {2, 1}, {.axis = 1}));
  return graph.finish();
}

/// Windows that overlap, and so need line buffers.
Graph overlapping_pool() {
  GraphBuilder graph;
  const TensorId x = graph.input("", Type::int8, {1, 18, 18, 32});
  graph.output(graph.add(OpKind::max_pool2d, {x}, Type::int8, {1, 16, 16, 32},
                         {.kernel = {3, 3}, .stride = {1, 1}, .pad = {0, 0, 0, 0}}));
  return graph.finish();
}

/// Between them, these make every key matter.
std::vector<std::pair<Graph, Config>> base_cases() {
  const Config narrow = config_with({"tiles=1", "vector.lanes=1", "mac_array.rows=2",
                                     "dram.model=banked", "dram.banks=1", "dram.row_bytes=64"});
  const Config crowded = config_with(
      {"dram.model=banked", "dram.bank_groups=2", "dram.group_turnaround_ns=20", "tiles=2",
       "sram.size=16KiB", "sram.banks=4", "sram.bank_width_bytes=8", "accumulator.size=1KiB",
       "accumulator.port_bytes=64", "command_processor.queue_depth=8", "dma.outstanding_bursts=8"});
  const Config grouped =
      config_with({"dram.model=banked", "tiles=1", "dram.channels=1", "dram.bank_groups=4",
                   "dram.row_bytes=128", "mac_array.buffer_vectors=4"});
  const Config pooling =
      config_with({"tiles=1", "pooling.inputs_per_cycle=1", "pooling.line_buffer_bytes=512"});
  const Config modern = config_with(
      {"sram.size=64KiB", "l2.size=2KiB", "l2.bytes_per_cycle=16", "l2.banks=2",
       "flash.bytes_per_cycle=4", "interconnect.topology=mesh", "command_processor.group_tiles=2",
       "mac_array.sparsity=2:4", "dma.weight_compression=true", "dma.decode_bytes_per_cycle=8",
       "compiler.search_mappings=false", "compiler.keep_on_chip=false"});
  const Config slow_issue = config_with({"command_processor.issue_cycles=50"});
  const Graph transformer =
      workload_graph("builtin:transformer_encoder,tokens=8,width=32,heads=2,ffn=32");
  return {{every_type(), narrow},
          {every_type(), crowded},
          {workload_graph("builtin:kws,channels=24,blocks=1"), crowded},
          {transformer, narrow},
          {transposed_product(), grouped},
          {long_float_sum(), pooling},
          {overlapping_pool(), pooling},
          {long_float_sum(), slow_issue},
          {workload_graph("builtin:gemm,m=128,k=64,n=128"), slow_issue},
          {workload_graph("builtin:gemm,m=48,k=64,n=32,sparsity=2:4,type=fp32"), modern},
          {workload_graph("builtin:kws,channels=8,blocks=1"), modern}};
}

struct KeyOutcome {
  int64_t cycles = 0;
  double milliseconds = 0;
  double energy_pj = 0;
  double area_mm2 = 0;

  bool operator==(const KeyOutcome&) const = default;
};

/// Empty if the config is refused, lacks a type of the graph, or needs a platform.
std::optional<KeyOutcome> outcome_of(const Graph& graph, const Config& config) {
  if (config.dram.model == DramModel::external) return std::nullopt;
  try {
    check_config(config);
    const Statistics run = time_graph(graph, config);
    return KeyOutcome{.cycles = run.cycles,
                      .milliseconds = run.milliseconds(),
                      .energy_pj = estimate_energy(run).total_pj(),
                      .area_mm2 = estimate_area(config).total_mm2()};
  } catch (const Error& error) {
    if (error.failure() != Failure::bad_input) throw;
    return std::nullopt;
  }
}

/// Two runs that differ in one key.
struct KeyTrial {
  KeyOutcome faster;
  KeyOutcome slower;

  double saving() const { return 1 - faster.milliseconds / slower.milliseconds; }
};

using TrialsByKey = std::map<std::string_view, std::vector<KeyTrial>>;

/// Each key at about four times and a quarter of its value, in each base case. The compiler's
/// switches are no hardware, and have a test of their own.
TrialsByKey run_trials() {
  TrialsByKey trials;
  for (const auto& [graph, base] : base_cases()) {
    const KeyOutcome usual = outcome_of(graph, base).value();
    for (const ConfigKey& key : config_keys()) {
      if (key.section() == "compiler") continue;
      std::vector<KeyTrial>& of_key = trials[key.name];
      const double value = key.get(base);
      const double larger =
          value == key.maximum ? key.minimum : std::min(key.maximum, 4 * value + 1);
      const double smaller = std::max(key.minimum, std::floor(value / 4));
      for (const double other : std::set{larger, smaller}) {
        if (other == value) continue;
        Config changed = base;
        key.set(changed, other);
        const std::optional<KeyOutcome> outcome = outcome_of(graph, changed);
        if (!outcome) continue;
        KeyTrial trial{.faster = *outcome, .slower = usual};
        if (trial.saving() < 0) std::swap(trial.faster, trial.slower);
        of_key.push_back(trial);
      }
    }
  }
  return trials;
}

const TrialsByKey& all_trials() {
  static const TrialsByKey trials = run_trials();
  return trials;
}

TEST(ConfigKeys, EachChangesSomeResult) {
  for (const auto& [name, trials] : all_trials()) {
    if (name == "dram.size" || name == "flash.size") continue;  // They only refuse a program.
    // Any other key has to change the cycles.
    const bool is_only_a_price = name.starts_with("technology.") || name == "mac_array.types";
    const auto differs = [&](const KeyTrial& trial) {
      return is_only_a_price ? trial.faster != trial.slower
                             : trial.faster.cycles != trial.slower.cycles;
    };
    EXPECT_TRUE(std::any_of(trials.begin(), trials.end(), differs)) << name;
  }
}

/// Why a key may save time for nothing; empty if it may not. docs/energy.md has the same list.
std::string_view excuse_of(std::string_view name) {
  constexpr std::string_view kDevice = "It describes a memory device, which is bought, not built";
  constexpr std::string_view kChoice = "A choice between designs, of which none is more of another";
  constexpr std::string_view kMapping = "It only chooses which bits of an address select a bank";
  constexpr std::string_view kLimit = "A limit of an existing machine, lifted by a longer counter";
  static const std::map<std::string_view, std::string_view> excuses = {
      {"dram.latency_cycles", kDevice},
      {"dram.size", kDevice},
      {"flash.size", kDevice},
      {"flash.latency_cycles", kDevice},
      {"dram.access_bytes", kDevice},
      {"dram.row_bytes", kDevice},
      {"dram.bank_groups", kDevice},
      {"dram.model", "It chooses how closely the DRAM is modelled"},
      {"mac_array.engine", kChoice},
      {"mac_array.dataflow", kChoice},
      {"interconnect.arbitration", kChoice},
      {"interconnect.topology", kChoice},
      {"sram.interleave_words", kMapping},
      {"sram.skew", kMapping},
      {"l2.banks", "They share one bandwidth, so more of them are no faster"},
      {"dram.interleave_bytes", kMapping},
      {"mac_array.fold_vectors", kLimit},
      {"mac_array.command_channels", kLimit},
      {"command_processor.launch_cycles", "The host's driver takes this time"}};
  if (name.starts_with("dram.") && name.ends_with("_ns")) return kDevice;
  const auto found = excuses.find(name);
  return found == excuses.end() ? "" : found->second;
}

/// The least area that counts as a price: a word of the table's flip-flops.
double register_word_mm2() {
  const Config config;
  const double um2 = Circuits(config.technology).registers(kWordBytes).logic_um2;
  return 1e-6 * process_scale(config).logic_area * um2;
}

bool is_paid_for(const KeyTrial& trial) {
  constexpr double kLeastEnergyRatio = 1.01;
  return trial.faster.area_mm2 >= trial.slower.area_mm2 + register_word_mm2() ||
         trial.faster.energy_pj >= kLeastEnergyRatio * trial.slower.energy_pj;
}

/// Less hardware may be faster too, as a smaller array is on a small product. That is no free
/// lunch, but some trial has to show the price, and none may save time in the same area for
/// nothing. The tests of the area work out the amounts.
TEST(ConfigKeys, WhatSavesTimeCostsAreaOrEnergy) {
  for (const auto& [name, trials] : all_trials()) {
    if (!excuse_of(name).empty()) continue;
    ASSERT_FALSE(trials.empty()) << name;
    bool saves_time = false;
    bool has_a_price = false;
    for (const KeyTrial& trial : trials) {
      if (trial.saving() == 0) continue;
      saves_time = true;
      has_a_price |= is_paid_for(trial);
      EXPECT_TRUE(is_paid_for(trial) || trial.faster.area_mm2 != trial.slower.area_mm2)
          << name << " saves " << trial.saving() << " of the time for nothing";
    }
    EXPECT_TRUE(has_a_price || !saves_time) << name << " never costs enough";
  }
}

}  // namespace
}  // namespace tosim
