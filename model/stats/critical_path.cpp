#include "model/stats/critical_path.h"

#include <algorithm>
#include <numeric>

namespace tosim {

std::string_view name_of(Resource resource) {
  static constexpr std::array<std::string_view, kResourceCount> kNames = {
      "mac_array",         "vector",  "dram", "interconnect", "sram",
      "command_processor", "latency", "l2",   "flash"};
  return kNames[static_cast<size_t>(resource)];
}

std::string_view phrase_for(Resource resource) {
  static constexpr std::array<std::string_view, kResourceCount> kPhrases = {
      "the MAC arrays",   "the vector units", "DRAM bandwidth",
      "the interconnect", "the SRAM banks",   "the command processor",
      "memory latency",   "L2 bandwidth",     "flash bandwidth"};
  return kPhrases[static_cast<size_t>(resource)];
}

int64_t CriticalPath::total_cycles() const { return std::reduce(cycles.begin(), cycles.end()); }

Resource CriticalPath::bottleneck() const {
  return static_cast<Resource>(std::ranges::max_element(cycles) - cycles.begin());
}

}  // namespace tosim
