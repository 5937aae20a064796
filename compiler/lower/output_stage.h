#pragma once

#include <string>
#include <vector>

#include "compiler/lower/lowering.h"

namespace tosim {

/// What the array does with finished sums, and the tensor that comes of it.
struct OutputStage {
  MacKernel kernel;               ///< Its fields count their operands from 2, after the weights.
  std::vector<Operand> operands;  ///< Those of the fields.
  std::vector<std::string> operators;
  TensorId result = 0;
};

/// Adds the bias of a dot product to `command`, and the RESCALE and CLAMP that follow it, if they
/// may be fused. Constant values of each channel are packed side by side, for one load.
OutputStage make_output_stage(Lowering& lowering, const Operator& op, const MacCommand& command);

}  // namespace tosim
