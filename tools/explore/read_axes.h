// Reads the `vary` and `together` entries of a sweep file. No key may be on two axes.
#pragma once

#include <vector>

#include "tools/explore/sweep_file.h"
#include "tools/explore/sweep_nodes.h"

namespace tosim {

/// Adds an axis for each key of the map, nested or dotted.
void read_varied_keys(const SweepNodes& nodes, const YamlNode& map, std::vector<Axis>& axes);

/// Adds one axis for all the keys of the map.
void read_joined_keys(const SweepNodes& nodes, const YamlNode& map, std::vector<Axis>& axes);

}  // namespace tosim
