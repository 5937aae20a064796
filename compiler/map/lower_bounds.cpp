#include "compiler/map/lower_bounds.h"

#include <algorithm>
#include <vector>

#include "model/cost/folds.h"

namespace tosim {
namespace {

/// For each storage, the most elements that any one layer takes of it.
std::vector<int64_t> touched_elements(const Network& network) {
  std::vector<int64_t> counts(network.storages.size());
  const auto touch = [&](const View& view) {
    counts[view.storage] = std::max(counts[view.storage], distinct_element_count(view));
  };
  for (const Layer& layer : network.layers) {
    for (const Operand& input : layer.inputs) touch(input.view);
    if (layer.output) touch(*layer.output);
  }
  return counts;
}

/// Constants may stay on chip from one inference to the next.
double least_memory_cycles(const Network& network, const Config& config, int64_t inferences) {
  const std::vector<int64_t> counts = touched_elements(network);
  ByMemory<double> cycles;
  for (size_t id = 0; id < counts.size(); ++id) {
    const Storage& storage = network.storages[id];
    if (storage.kind == Storage::Kind::working && !storage.given) continue;
    const bool is_constant = storage.kind == Storage::Kind::constant;
    const int64_t count = storage.given ? storage.given->source.shape.product() : counts[id];
    const double bytes = static_cast<double>(count * storage.element_bytes) *
                         storage.coded_share.value_or(1) *
                         static_cast<double>(is_constant ? 1 : inferences);
    const Space memory = is_constant ? program_space(config) : kDram;
    cycles[memory] += bytes / shared_memory(config, memory).bytes_per_cycle;
  }
  return std::ranges::max(cycles.values);
}

}  // namespace

double peak_cycles(const Layer& layer, const Config& config) {
  const auto* mac = layer.as<MacKernel>();
  if (mac == nullptr) return 0;
  const int64_t cells = config.tiles * config.mac_array.rows * config.mac_array.cols;
  double cycles = static_cast<double>(mac_rate_cycles(config, multiplied_type(mac->command))) /
                  static_cast<double>(cells);
  for (const int64_t extent : layer.loops) cycles *= static_cast<double>(extent);
  return cycles;
}

double least_network_cycles(const Network& network, const Config& config, int64_t inferences) {
  constexpr double kPrunedShare = 0.5;  // Of the MACs, that pruned weights leave.
  double array_cycles = 0;
  for (const Layer& layer : network.layers) {
    const auto* mac = layer.as<MacKernel>();
    const bool is_pruned = mac != nullptr && mac->command.sparse_group > 0;
    array_cycles += peak_cycles(layer, config) * (is_pruned ? kPrunedShare : 1);
  }
  return std::max(array_cycles * static_cast<double>(inferences),
                  least_memory_cycles(network, config, inferences));
}

double least_plan_cycles(const Network& network, const Plan& plan, int64_t inferences,
                         const BlockRepeats& repeats) {
  double array_cycles = 0;
  double vector_cycles = 0;
  for (size_t number = 0; number < network.layers.size(); ++number) {
    const Layer& layer = network.layers[number];
    const double cycles =
        plan.mappings[number].unit_cycles * static_cast<double>(repeats_of(layer.name, repeats));
    if (layer.as<MacKernel>() != nullptr) array_cycles += cycles;
    if (layer.is_row_wise()) vector_cycles += cycles;
  }
  return std::max(array_cycles, vector_cycles) * static_cast<double>(inferences);
}

}  // namespace tosim
