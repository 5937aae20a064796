// A sweep file as values: the models, the space of designs, and what makes one design better than
// another. docs/sweeps.md describes the file.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/config/config.h"
#include "model/config/config_keys.h"
#include "tools/explore/metrics.h"

namespace tosim {

inline constexpr int kSweepFormatVersion = 1;

struct SweepModel {
  std::string name;    ///< As the file has it.
  std::string source;  ///< For load_model().
  double weight = 1;
};

/// One dimension of the space: one key, or several that vary together.
struct Axis {
  std::vector<const ConfigKey*> keys;
  std::vector<std::vector<double>> steps;  ///< Each has a value for each key.
};

struct Constraint {
  const Metric* metric = nullptr;
  double minimum = -std::numeric_limits<double>::infinity();
  double maximum = std::numeric_limits<double>::infinity();
  std::optional<size_t> model;  ///< Without one, every model must meet it.

  bool applies_to(size_t index) const { return !model || *model == index; }
};

/// A search ends with whichever part of its budget is spent first.
struct SearchBudget {
  std::optional<int64_t> points;
  std::optional<double> seconds;
  int64_t least_round_points = 0;  ///< For machines with more cores than a round would fill.
};

struct Sweep {
  std::vector<SweepModel> models;
  Config base;
  std::vector<Axis> axes;
  std::vector<Constraint> constraints;
  std::vector<const Metric*> objectives;
  int64_t samples = 0;  ///< 0 for the whole grid.
  std::optional<SearchBudget> search;
  uint64_t seed = 0;
  bool check_values = false;
  bool rules_out = true;  ///< Otherwise a grid also simulates the designs past an area limit.
  std::vector<std::string> source_files;  ///< Its own, and that of its base.

  double space_points() const;
  bool is_sampled() const { return samples > 0 && static_cast<double>(samples) < space_points(); }
};

/// Failures are Failure::bad_input and name the file, the line and the key.
Sweep read_sweep(const std::string& path);

/// Likewise from YAML or JSON text, which messages call `origin`. Its paths start at `folder`.
Sweep parse_sweep(std::string_view text, const std::string& origin, const std::string& folder);

}  // namespace tosim
