#include "tosa/reference/block_casts.h"

#include <cmath>

#include "model/numeric/arithmetic.h"
#include "model/numeric/block_scale.h"

namespace tosim {
namespace {

std::vector<Tensor> cast_to_blocks(const Evaluation& evaluation) {
  const Tensor& input = evaluation.inputs[0];
  const Type type = evaluation.output().type;
  const Tensor scales = with_elements(evaluation.output(1), [&](int64_t block) {
    Scalar largest;
    for (int64_t index = block * kScaleBlock; index < (block + 1) * kScaleBlock; ++index) {
      const Scalar magnitude = Scalar::of_real(std::fabs(input.at(index).real()));
      largest = apply_max(Type::fp32, largest, magnitude, /*ignore_nan=*/false);
    }
    return block_scale_for(block_scale_op(type), largest);
  });
  const ElementOp divide{
      .function = ElementFunction::to_scaled, .input_type = input.type, .output_type = type};
  const Tensor values = evaluation.compute([&](int64_t index) {
    return evaluate(divide, input.at(index), scales.at(index / kScaleBlock));
  });
  return {values, scales};
}

}  // namespace

std::vector<Tensor> interpret_block_cast(const Evaluation& evaluation) {
  if (evaluation.op.kind == OpKind::cast_to_block_scaled) return cast_to_blocks(evaluation);
  const Tensor wide = with_scales_applied(evaluation.inputs[0], evaluation.inputs[1]);
  return {evaluation.compute(
      [&](int64_t index) { return rounded(evaluation.output().type, wide.at(index).real()); })};
}

Tensor with_scales_applied(const Tensor& values, const Tensor& scales) {
  return with_elements({values.name, Type::fp32, values.shape}, [&](int64_t index) {
    return scaled(values.at(index), scales.at(index / kScaleBlock));
  });
}

}  // namespace tosim
