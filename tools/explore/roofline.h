// What a model needs on any NPU, and from that the best figures that a given one could reach.
//
// Only work that no plan avoids is counted: the MACs of the dot products that always run, one read
// of their weights, and one write of those results that are outputs. Layers may overlap, so the
// bound is the longest of the whole run's times on the arrays, the DRAM and the flash. Sparse cells
// are taken to halve every product, and compressed weights to cost nothing.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>

#include "model/config/config.h"
#include "tools/driver/model.h"
#include "tools/explore/metrics.h"

namespace tosim {

/// The part of a matrix product that has to fit an array.
struct ProductShape {
  CellType type = CellType::int8;
  int64_t terms = 1;  ///< Of each sum.
  int64_t output_channels = 1;

  auto operator<=>(const ProductShape&) const = default;
};

struct ModelDemand {
  std::map<ProductShape, double> vectors;  ///< How many input vectors meet weights of each shape.
  std::array<double, kCellTypeCount> macs{};
  double constant_bytes = 0;
  double input_and_output_bytes = 0;
  double tokens = 0;  ///< Of a language model.
};

/// Nothing is known of a compiled program, or of a graph that the compiler refuses.
ModelDemand demand_of(const Model& model);

/// No run of the model on that config has a better figure in any metric. The area is left out.
Figures best_possible_figures(const ModelDemand& demand, const Config& config);

/// A guess and no bound: the times on the arrays and in memory added up, with each product rounded
/// up to whole arrays. It rises and falls with the true cycles, which is all that a search needs.
double guess_cycles(const ModelDemand& demand, const Config& config);

}  // namespace tosim
