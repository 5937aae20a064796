// A design as the numbers that the surrogate learns from. A count, size or rate enters by its
// logarithm, scaled to run from 0 to 1 along its axis; a choice has a feature for each value, so
// that none lies between two others. The area and the roofline's figures are added, since they say
// in one number what several keys do together.
#pragma once

#include <vector>

#include "tools/explore/prospects.h"
#include "tools/explore/search/gaussian_process.h"

namespace tosim {

/// Figures are learnt and compared by their logarithms. This one is finite at 0.
double log_figure(double figure);

class FeatureMap {
 public:
  explicit FeatureMap(const Sweep& sweep);

  Features features_of(const Prospect& prospect) const;

 private:
  struct KeyFeature {
    size_t axis = 0;
    std::vector<double> by_step;
  };

  void add_number(size_t axis, const std::vector<double>& values);
  void add_choices(size_t axis, const ConfigKey& key, const std::vector<double>& values);
  /// Scales it, and leaves out one that is constant or that another already says.
  void add(size_t axis, std::vector<double> by_step, double range);

  std::vector<KeyFeature> key_features_;
};

}  // namespace tosim
