#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/lower/lowering.h"
#include "tosa/graph/operator_table.h"

namespace tosim {
namespace {

/// The axes of an image, between its batch and its channels.
constexpr int kRowAxis = 1;
constexpr int kColumnAxis = 2;

/// Gives the layer parallel loops over these axes of the operator's result.
void set_output(Lowering& lowering, Layer& layer, TensorId id, const View& output,
                const Dims& axes) {
  layer.output = pick_axes(output, axes);
  layer.loops = layer.output->shape;
  layer.parallel_loops = axes.size();
  lowering.record(layer, id, pick_axes(dense_view(kNoStorage, output.shape), axes));
}

/// A layer whose parallel loops are the batch, row, column and channel of its result.
Layer& add_image_layer(Lowering& lowering, const Operator& op, Kernel kernel) {
  const Operand input = plain_operand(lowering.view_of(op.inputs[0]));
  Layer& layer = lowering.add_layer(op, std::move(kernel));
  layer.inputs = {input};
  set_output(lowering, layer, op.outputs[0], lowering.define(op.outputs[0]), {0, 1, 2, 3});
  return layer;
}

/// The axes of an element-wise result in the order of its loops. They follow the storage of the
/// first computed input that is not broadcast, so that a transposed view costs nothing here.
Dims loop_axes(Lowering& lowering, const Operator& op, const Dims& shape) {
  for (const TensorId id : op.inputs) {
    const Tensor& input = lowering.tensor(id);
    if (dims_of(input) == shape && input.data.empty()) return moving_axes(lowering.view_of(id));
  }
  return moving_axes(dense_view(kNoStorage, shape));
}

/// Every block needs the whole table, in one piece.
Operand table_operand(Lowering& lowering, TensorId id) {
  View table = lowering.view_of(id);
  if (table.strides[0] != 1) table = lowering.copy_of(id);
  return {.view = table, .axes = {AxisMap{}}};
}

}  // namespace

void lower_elementwise(Lowering& lowering, const Operator& op) {
  const Dims shape = dims_of(lowering.tensor(op.outputs[0]));
  const Dims axes = loop_axes(lowering, op, shape);
  ChainStep step{.op = element_op_of(lowering.graph, op)};
  std::vector<ChainInput> inputs;
  std::vector<Operand> operands;
  for (size_t number = 0; number < op.inputs.size(); ++number) {
    const TensorId id = op.inputs[number];
    const Tensor& tensor = lowering.tensor(id);
    ChainInput input{.type = tensor.type};
    if (op.kind == OpKind::table && number == 1) {
      input.kind = ChainInput::Kind::table;
      operands.push_back(table_operand(lowering, id));
    } else if (tensor.count() == 1 && !tensor.data.empty()) {
      input.kind = ChainInput::Kind::immediate;
      input.immediate = tensor.at(0);
    } else {
      const View view = broadcast(lowering.view_of(id), shape);
      operands.push_back(plain_operand(pick_axes(view, axes)));
    }
    inputs.push_back(input);
    step.arguments[number] = static_cast<uint8_t>(number);
  }
  Layer& layer = lowering.add_layer(op, ChainKernel{.inputs = std::move(inputs), .steps = {step}});
  layer.inputs = std::move(operands);
  set_output(lowering, layer, op.outputs[0], lowering.define(op.outputs[0], axes), axes);
}

void lower_reduction(Lowering& lowering, const Operator& op) {
  const View input = lowering.view_of(op.inputs[0]);
  const int reduced = op.attributes.axis;
  View kept = input;
  kept.shape[reduced] = 1;
  Dims input_axes = moving_axes(kept);
  Dims output_axes = input_axes;
  input_axes.push_back(reduced);
  if (op.kind == OpKind::argmax ||
      op.kind == OpKind::argmin) {  // Its result lacks the reduced axis.
    for (int64_t& axis : output_axes) {
      if (axis > reduced) --axis;
    }
  }
  Layer& layer = lowering.add_layer(op, ReduceKernel{.op = reduction_of(lowering.graph, op)});
  layer.inputs = {plain_operand(pick_axes(input, input_axes))};
  const View output = lowering.define(op.outputs[0], output_axes);
  set_output(lowering, layer, op.outputs[0], output, output_axes);
  layer.loops.push_back(input.shape[reduced]);
}

void lower_pool(Lowering& lowering, const Operator& op) {
  Layer& layer = add_image_layer(lowering, op, PoolKernel{.op = reduction_of(lowering.graph, op)});
  for (const int axis : {kRowAxis, kColumnAxis}) {
    const int number = axis - kRowAxis;  // Among the axes of the window.
    layer.inputs[0].axes[axis] = {.loop = axis,
                                  .kernel = layer.parallel_loops + number,
                                  .stride = op.attributes.stride[number],
                                  .origin = -padding_before(op.attributes, number)};
    layer.loops.push_back(op.attributes.kernel[number]);
  }
}

void lower_resize(Lowering& lowering, const Operator& op) {
  const Resampling resampling = resampling_of(lowering.graph, op);
  Layer& layer = add_image_layer(lowering, op, ResizeKernel{.op = resampling});
  for (const int axis : {kRowAxis, kColumnAxis}) {
    const ResizeScale& scale = axis == kRowAxis ? resampling.y : resampling.x;
    layer.inputs[0].axes[axis] = {.loop = axis,
                                  .stride = scale.denominator,
                                  .origin = scale.offset,
                                  .divisor = scale.numerator,
                                  .reach = 1};
  }
}

}  // namespace tosim
