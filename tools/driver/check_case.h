#pragma once

#include <string>
#include <vector>

#include "tools/driver/config_choice.h"

namespace tosim {

struct CaseVerdict {
  std::string problem;          ///< Empty if the case passes.
  std::vector<Tensor> tensors;  ///< Those that reached memory, if the graph ran.
};

/// Runs the test case in a desc.json. Integers must be the expected ones. Floats must be the
/// interpreter's, whose every operator must pass the specification's tests, and near the expected
/// ones.
CaseVerdict check_case(const std::string& path, const ConfigChoice& config);

}  // namespace tosim
