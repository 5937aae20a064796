#pragma once

#include <string>

#include "tools/driver/run.h"

namespace tosim {

struct FrameworkComparison {
  bool agrees = false;
  std::string text;  ///< The difference of each output, and the first layer that departs.
};

/// Fails unless the model is a framework's.
void require_framework(const Model& model);

/// Runs the model in its own framework, on the inputs of a run that captured its tensors.
FrameworkComparison compare_with_framework(const Model& model, const Run& run);

}  // namespace tosim
