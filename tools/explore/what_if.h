#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "model/base/limits.h"
#include "model/config/config.h"
#include "model/stats/statistics.h"
#include "tools/driver/model.h"

namespace tosim {

/// The run with one resource doubled.
struct WhatIf {
  std::string key;
  std::string value;
  std::string status;  ///< "ok", or why it did not run; the rest is then 0.
  int64_t cycles = 0;
  double speedup = 0;  ///< 1 for no change.
  double added_area_mm2 = 0;
};

/// Compiles and times the model again with each main resource doubled, and the bottleneck too, on
/// all cores. The best gain for its area comes first. `inputs` may be empty unless they reach a
/// branch or an index.
std::vector<WhatIf> what_if(const Model& model, const Statistics& base,
                            std::span<const Tensor> inputs, const CompileOptions& options = {},
                            int64_t loop_limit = limits::kDefaultLoopIterations);

/// A table for people.
std::string describe_what_if(std::span<const WhatIf> results);

}  // namespace tosim
