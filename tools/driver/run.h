#pragma once

#include <vector>

#include "compiler/compile.h"
#include "model/numeric/unpredictable.h"
#include "sim/simulate.h"
#include "tools/driver/inputs.h"
#include "tools/driver/model.h"

namespace tosim {

/// Compiles the model, unless it is a program already. Options that a program cannot follow fail.
Program program_for(const Model& model, const Config& config, CompileOptions options = {});
/// Likewise for a run without values, for which a shortened graph may do.
Program program_for_timing(const Model& model, const Config& config, CompileOptions options = {});
/// Likewise for a program that is to be kept, and so needs a graph and all its weights.
Program compile_whole(const Model& model, const Config& config, const CompileOptions& options = {});

struct RunOptions {
  CompileOptions compile;
  InputOptions inputs;
  SimulationOptions simulation;
};

struct Run {
  Program program;
  std::vector<Tensor> inputs;  ///< Empty after a timing-only run that needed none.
  SimulationResult result;
};

/// Gathers the inputs, compiles and simulates. A bad input is found before the compiler starts.
Run run_model(const Model& model, const Config& config, const RunOptions& options = {});

/// Likewise, but a failed REQUIRE is only noted. The run then starts again under `going_on`, which
/// the caller keeps for as long as it computes with the same values.
Run run_past_requires(const Model& model, const Config& config, RunOptions options,
                      std::optional<PastRequires>& going_on);

}  // namespace tosim
