#pragma once

#include <exception>

#include "sim/platform/npu.h"
#include "sim/simulate.h"

namespace tosim {

/// A run with all that a program file knows and a register cannot say: layers, tensors and options.
struct Npu::Job {
  const Program& program;
  const Config& config;
  const SimulationOptions& options;
  SimulationResult result;
  std::exception_ptr failure;
};

}  // namespace tosim
