// Finds the layers that a model repeats, so that people see each of them once.
//
// Layers are alike if their names differ only in their first number, which counts the blocks, and
// they have the same operators and do the same amount of work.
#pragma once

#include <string>
#include <vector>

#include "model/stats/statistics.h"

namespace tosim {

struct LayerGroup {
  std::string name;            ///< With a * for the number, unless it stands for just one layer.
  std::vector<size_t> layers;  ///< Their places in Statistics::layers.
  int64_t repeats = 0;         ///< How many they are, with those that were extrapolated.
  int64_t cycles = 0;
  double mac_utilization = 0;
};

/// Every layer is in one group. They are in the order of their first layers.
std::vector<LayerGroup> group_layers(const Statistics& statistics);

}  // namespace tosim
