// Reads the `constraints` entry of a sweep file, and refuses limits that contradict each other.
#pragma once

#include <span>
#include <vector>

#include "tools/explore/sweep_file.h"
#include "tools/explore/sweep_nodes.h"

namespace tosim {

std::vector<Constraint> read_constraints(const SweepNodes& nodes, const YamlNode& map,
                                         std::span<const SweepModel> models);

}  // namespace tosim
