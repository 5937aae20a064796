#include "model/stats/layer_groups.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace tosim {
namespace {

std::string without_first_number(std::string name) {
  constexpr const char* kDigits = "0123456789";
  const size_t begin = name.find_first_of(kDigits);
  if (begin == std::string::npos) return name;
  const size_t end = std::min(name.find_first_not_of(kDigits, begin), name.size());
  return name.replace(begin, end - begin, "*");
}

}  // namespace

std::vector<LayerGroup> group_layers(const Statistics& statistics) {
  std::vector<LayerGroup> groups;
  std::map<std::tuple<std::string, std::vector<std::string>, int64_t, int64_t>, size_t> places;
  for (size_t number = 0; number < statistics.layers.size(); ++number) {
    const LayerStatistics& layer = statistics.layers[number];
    const std::string pattern = without_first_number(layer.name);
    const int64_t repeats = std::max<int64_t>(1, layer.repeats);
    const auto [entry, is_new] = places.try_emplace(
        {pattern, layer.operators, layer.macs / repeats, layer.counts.vector_steps / repeats},
        groups.size());
    if (is_new) groups.emplace_back();
    LayerGroup& group = groups[entry->second];
    group.layers.push_back(number);
    group.repeats += repeats;
    group.name = group.repeats > 1 ? pattern : layer.name;
    group.cycles += layer.cycles;
    group.mac_utilization += layer.mac_utilization * static_cast<double>(layer.cycles);
  }
  for (LayerGroup& group : groups)
    group.mac_utilization /= static_cast<double>(std::max<int64_t>(1, group.cycles));
  return groups;
}

}  // namespace tosim
