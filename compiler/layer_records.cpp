#include "compiler/layer_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>

#include "tosa/graph/reshaped_names.h"

namespace tosim {
namespace {

std::string memory_text(const Network& network, const Plan& plan, const PlacedNetwork& placed,
                        StorageId id) {
  const std::vector<int64_t>& spilled_bytes = placed.spilled_bytes;
  const std::optional<Space> memory = placed.dram.memory_of(id);
  if (!plan.residency.stays[id]) return memory == kL2 ? "L2" : memory == kFlash ? "flash" : "DRAM";
  if (spilled_bytes[id] == 0) return "SRAM";
  // It is rounded up, so that a small spill does not read as none.
  const int64_t percent = 1 + 100 * spilled_bytes[id] / network.storages[id].size_bytes();
  return fmt::format("SRAM ({}% spilled{})", std::min<int64_t>(100, percent),
                     memory == kL2 ? " to L2" : "");
}

/// Such as "SRAM, DRAM -> SRAM".
std::string placement_text(const Network& network, const Plan& plan, const PlacedNetwork& placed,
                           size_t number) {
  const Layer& layer = network.layers[number];
  std::vector<std::string> sources;
  for (size_t input = 0; input < layer.inputs.size(); ++input) {
    const StorageId id = layer.inputs[input].view.storage;
    std::string& source = sources.emplace_back(memory_text(network, plan, placed, id));
    if (plan.mappings[number].stages(input)) source += " through L2";
    if (network.storages[id].coded_share) source += " (compressed)";
  }
  // A scatter has no output but its table, which is in DRAM.
  const std::string target =
      layer.output ? memory_text(network, plan, placed, layer.output->storage) : "DRAM";
  return fmt::format("{} -> {}{}", fmt::join(sources, ", "), target,
                     plan.residency.contexts[number].in_cascade ? ", in stripes" : "");
}

std::string runner_up_text(const Plan& plan, size_t number) {
  const std::optional<Mapping>& runner_up = plan.runners_up[number];
  if (!runner_up) return "";
  return fmt::format("{}, at a cost of {:.0f} against {:.0f}", to_text(*runner_up),
                     runner_up->cycles, plan.mappings[number].cycles);
}

}  // namespace

void settle_layer_names(Network& network, const Graph& graph) {
  const std::map<std::string, std::string> reshaped = reshaped_names(graph);
  for (Layer& layer : network.layers) {
    if (reshaped.contains(layer.name)) layer.name = reshaped.at(layer.name);
  }
  std::map<std::string, int64_t> uses;
  std::vector<std::string> names;
  for (size_t number = 0; number < network.layers.size(); ++number) {
    if (!is_first_of_its_name(network, number)) {
      names.push_back(names.back());
      continue;
    }
    std::string name = network.layers[number].name;
    while (++uses[name] > 1) name = fmt::format("{}#{}", name, uses[name]);
    names.push_back(std::move(name));
  }
  for (size_t number = 0; number < names.size(); ++number)
    network.layers[number].name = std::move(names[number]);
}

std::vector<int32_t> number_records(const Network& network) {
  std::vector<int32_t> records;
  int32_t record_count = 0;
  for (size_t number = 0; number < network.layers.size(); ++number) {
    if (is_first_of_its_name(network, number)) ++record_count;
    records.push_back(record_count - 1);
  }
  return records;
}

std::vector<LayerRecord> make_records(const Network& network, const Plan& plan,
                                      const PlacedNetwork& placed) {
  std::vector<LayerRecord> records;
  for (size_t number = 0; number < network.layers.size(); ++number) {
    const Layer& layer = network.layers[number];
    if (is_first_of_its_name(network, number)) records.push_back({.name = layer.name});
    LayerRecord& record = records.back();
    record.operators.insert(record.operators.end(), layer.operators.begin(), layer.operators.end());
    if (!record.tiling.empty() || layer.loops.empty()) continue;
    record.tiling = to_text(plan.mappings[number]);
    record.runner_up = runner_up_text(plan, number);
    record.placement = placement_text(network, plan, placed, number);
  }
  for (LayerRecord& record : records) {
    if (record.operators.empty()) record.operators = {"IDENTITY"};
  }
  if (records.empty()) records.push_back({.name = "program"});
  return records;
}

}  // namespace tosim
