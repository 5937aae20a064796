#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tools/driver/run.h"

namespace tosim {

/// Compiles with every pass verified, simulates with the hazard check, and compares each tensor
/// with the reference interpreter.
Run run_checked(const Graph& graph, const Config& config = {}, int64_t inferences = 1);

Graph workload_graph(std::string_view model);

/// The default config with settings such as "tiles=2".
Config config_with(std::initializer_list<const char*> settings, Config config = {});

Statistics time_graph(const Graph& graph, const Config& config = {}, int64_t inferences = 1);

/// A program of these commands with 64 KiB of DRAM, all of which counts as its input.
Program program_of(const std::vector<Command>& commands, const Config& config = {});

std::vector<double> values_of(const Tensor& tensor);

}  // namespace tosim
