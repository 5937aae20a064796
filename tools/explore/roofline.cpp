#include "tools/explore/roofline.h"

#include <algorithm>
#include <cmath>

#include "compiler/graph/clean_up.h"
#include "compiler/lower/lower.h"
#include "compiler/repeats.h"
#include "model/base/error.h"
#include "model/base/rounding.h"
#include "model/config/memories.h"
#include "model/cost/mac_engine.h"
#include "model/stats/energy.h"

namespace tosim {
namespace {

/// Of a product whose weights are pruned 2:4, the part of the MACs and of the weights that is left.
constexpr double kSparsePart = 0.5;
/// Among the inputs of a layer on the array.
constexpr size_t kWeightOperand = 1;

constexpr double kCyclesPerMhzAndMs = 1e3;
constexpr double kMillijoulesPerPicojoule = 1e-9;
constexpr double kJoulesPerPicojoule = 1e-12;
constexpr double kMillisecondsPerSecond = 1e3;

/// With every optimisation that removes work.
Network least_network(Graph graph) {
  fold_constants(graph);
  remove_repeats(graph);
  fold_padding(graph);
  remove_dead_operators(graph);
  Config config;
  config.compiler.split_reductions = false;
  return lower(graph, config);
}

void add_product(const Layer& layer, const MacKernel& kernel, double repeats, ModelDemand& demand) {
  const ProductShape shape{
      .type = cell_type_for(multiplied_type(kernel.command)),
      .terms = product(layer.loops, MacKernel::kKernelDepthLoop, layer.loops.size()),
      .output_channels = layer.loops[MacKernel::kOutputChannelLoop]};
  const double vectors =
      repeats * static_cast<double>(product(layer.loops, 0, MacKernel::kOutputChannelLoop));
  demand.vectors[shape] += vectors;
  demand.macs[static_cast<size_t>(shape.type)] +=
      vectors * static_cast<double>(shape.terms) * static_cast<double>(shape.output_channels);
}

void add_layers(const Model& model, const Network& network, ModelDemand& demand) {
  // What two layers read may be fetched once, so a storage counts with its largest view.
  std::vector<double> moved_bytes(network.storages.size());
  for (const Layer& layer : network.layers) {
    if (layer.as<JumpKernel>() != nullptr) break;  // What follows may never run.
    const auto* kernel = layer.as<MacKernel>();
    if (kernel == nullptr || !kernel->has_terms) continue;
    const auto repeats =
        static_cast<double>(model.shortened ? repeats_of(layer.name, model.shortened->repeats) : 1);
    add_product(layer, *kernel, repeats, demand);
    for (const View& view : {layer.inputs[kWeightOperand].view, layer.output.value()}) {
      const auto bytes = static_cast<double>(distinct_element_count(view) *
                                             network.storages[view.storage].element_bytes);
      const bool is_constant = network.storages[view.storage].kind == Storage::Kind::constant;
      const double times = is_constant ? repeats : 1;
      moved_bytes[view.storage] = std::max(moved_bytes[view.storage], times * bytes);
    }
  }
  for (size_t storage = 0; storage < moved_bytes.size(); ++storage) {
    const Storage::Kind kind = network.storages[storage].kind;
    if (kind == Storage::Kind::constant) {
      demand.constant_bytes += moved_bytes[storage];
    } else if (kind != Storage::Kind::working) {
      demand.input_and_output_bytes += moved_bytes[storage];
    }
  }
}

double dense_part(const Config& config) {
  return config.mac_array.sparsity == Sparsity::none ? 1 : kSparsePart;
}

double array_cycles(const ModelDemand& demand, const Config& config) {
  double slots = 0;
  for (size_t type = 0; type < demand.macs.size(); ++type) {
    const int64_t rate_cycles = mac_rate_cycles(config, static_cast<CellType>(type));
    slots += demand.macs[type] * static_cast<double>(rate_cycles);
  }
  const int64_t cells = config.tiles * config.mac_array.rows * config.mac_array.cols;
  return dense_part(config) * slots / static_cast<double>(cells);
}

EventCounts least_counts(const ModelDemand& demand, const Config& config) {
  const auto macs = [&](CellType type) {
    return static_cast<int64_t>(dense_part(config) * demand.macs[static_cast<size_t>(type)]);
  };
  EventCounts counts{.int8_macs = macs(CellType::int8) + macs(CellType::fp8),
                     .int16_macs = macs(CellType::int16),
                     .fp16_macs = macs(CellType::fp16) + macs(CellType::bf16),
                     .fp32_macs = macs(CellType::fp32),
                     .dram_read_bytes = static_cast<int64_t>(demand.input_and_output_bytes)};
  if (config.dma.weight_compression) return counts;
  int64_t& constant_reads =
      program_space(config) == kFlash ? counts.flash_read_bytes : counts.dram_read_bytes;
  constant_reads += static_cast<int64_t>(dense_part(config) * demand.constant_bytes);
  return counts;
}

double memory_cycles(const EventCounts& counts, const Config& config) {
  const double dram = static_cast<double>(counts.dram_bytes()) / config.dram.bytes_per_cycle;
  if (counts.flash_read_bytes == 0) return dram;
  return std::max(dram,
                  static_cast<double>(counts.flash_read_bytes) / config.flash.bytes_per_cycle);
}

}  // namespace

ModelDemand demand_of(const Model& model) {
  ModelDemand demand;
  if (const auto& facts = model.program ? model.program->decoder : model.decoder)
    demand.tokens = static_cast<double>(facts->batch) * static_cast<double>(facts->tokens);
  if (!model.graph) return demand;
  try {
    const Graph& graph = model.shortened ? model.shortened->graph : *model.graph;
    add_layers(model, least_network(graph), demand);
  } catch (const Error&) {
    return demand;  // Each point will report it.
  }
  return demand;
}

Figures best_possible_figures(const ModelDemand& demand, const Config& config) {
  const EventCounts counts = least_counts(demand, config);
  const double cycles =
      std::floor(std::max({1.0, array_cycles(demand, config), memory_cycles(counts, config)}));
  const double cycle_ms = 1 / (config.clock_mhz * kCyclesPerMhzAndMs);
  // Without any events, the clock and the leakage still take their power.
  const double idle_pj = estimate_energy(config, {}, 1).total_pj();
  Figures best{.cycles = cycles,
               .energy_pj = estimate_energy(config, counts, 0).total_pj() + cycles * idle_pj,
               .latency_ms = cycles * cycle_ms,
               .power_mw = kMillisecondsPerSecond * idle_pj * kMillijoulesPerPicojoule / cycle_ms,
               .mac_utilization = 1,
               .dram_bytes = static_cast<double>(counts.dram_bytes())};
  if (demand.tokens == 0) return best;
  best.tokens_per_second = demand.tokens * kMillisecondsPerSecond / best.latency_ms;
  best.time_to_first_token_ms = best.latency_ms;
  best.joules_per_token = best.energy_pj * kJoulesPerPicojoule / demand.tokens;
  return best;
}

double guess_cycles(const ModelDemand& demand, const Config& config) {
  double passes = 0;
  for (const auto& [shape, vectors] : demand.vectors) {
    const int64_t folds = ceil_div(shape.terms, config.mac_array.rows) *
                          ceil_div(shape.output_channels, config.mac_array.cols);
    passes += vectors * static_cast<double>(folds * mac_rate_cycles(config, shape.type));
  }
  const Config::Dram& dram = config.dram;
  const double constant_rate = shared_memory(config, program_space(config)).bytes_per_cycle;
  return 1 + passes / static_cast<double>(config.tiles) + demand.constant_bytes / constant_rate +
         demand.input_and_output_bytes / dram.bytes_per_cycle;
}

}  // namespace tosim
