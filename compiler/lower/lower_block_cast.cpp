#include "compiler/lower/lowering.h"
#include "model/numeric/block_scale.h"

namespace tosim {
namespace {

/// A row for each block: of its values, or of its one scale.
Dims rows_of_blocks(const Tensor& values, int64_t width) {
  return {values.count() / kScaleBlock, width};
}

/// The chain that makes the first result from the input, as rows of blocks, and their scales.
void add_scaling(Lowering& lowering, const Operator& op, ElementFunction function,
                 const View& input, const View& scales) {
  const Tensor& result = lowering.tensor(op.outputs[0]);
  const Type from = lowering.tensor(op.inputs[0]).type;
  const ChainStep step{.op = {.function = function, .input_type = from, .output_type = result.type},
                       .arguments = {0, 1}};
  const View output = *reshaped(lowering.define(op.outputs[0]), input.shape);
  Layer& layer =
      lowering.chain(result.name, {{from, input}, {Type::fp8_ue8m0, scales}}, {step}, output);
  lowering.credit(layer, op);
  lowering.record(layer, op.outputs[0], *layer.output);
}

View find_scales(Lowering& lowering, const Operator& op, const View& input) {
  const Tensor& values = lowering.tensor(op.outputs[0]);
  const std::string& name = lowering.tensor(op.outputs[1]).name;
  const View magnitudes = lowering.new_storage(name + "/magnitudes", Type::fp32, {input.shape[0]});
  const Reduction largest{.function = ReduceFunction::magnitude,
                          .input_type = lowering.tensor(op.inputs[0]).type,
                          .accumulator_type = Type::fp32,
                          .output_type = Type::fp32};
  Layer& search = lowering.add_layer(name, ReduceKernel{.op = largest});
  search.loops = input.shape;
  search.inputs = {plain_operand(input)};
  search.output = magnitudes;
  const View scales = *reshaped(lowering.define(op.outputs[1]), magnitudes.shape);
  Layer& layer = lowering.chain(name, {{Type::fp32, magnitudes}},
                                {{.op = block_scale_op(values.type)}}, scales);
  lowering.credit(layer, op);
  lowering.record(layer, op.outputs[1], *layer.output);
  return *reshaped(scales, rows_of_blocks(values, 1));
}

}  // namespace

void lower_block_cast(Lowering& lowering, const Operator& op) {
  const Tensor& result = lowering.tensor(op.outputs[0]);
  const View input = lowering.view_as(op.inputs[0], rows_of_blocks(result, kScaleBlock));
  if (op.kind == OpKind::cast_to_block_scaled)
    return add_scaling(lowering, op, ElementFunction::to_scaled, input,
                       find_scales(lowering, op, input));
  const View scales = lowering.view_as(op.inputs[1], rows_of_blocks(result, 1));
  add_scaling(lowering, op, ElementFunction::from_scaled, input, scales);
}

}  // namespace tosim
