#include "compiler/lower/mac_operands.h"

namespace tosim {
namespace {

/// Which axes of an operator's tensors stand for those of a MacKernel.
struct MacAxes {
  Dims activation;  ///< For the input and the result.
  Dims weight;
};

MacAxes mac_axes_of(OpKind kind) {
  constexpr int64_t kNew = kNewAxis;
  switch (kind) {
    case OpKind::conv3d:
      return {.activation = {0, 1, 2, 3, 4}, .weight = {kNew, 0, 1, 2, 3, 4}};
    case OpKind::depthwise_conv2d:  // Its weights have been reshaped to [height, width, output].
      return {.activation = {kNew, 0, 1, 2, 3}, .weight = {kNew, 2, kNew, 0, 1, kNew}};
    case OpKind::fully_connected:
      return {.activation = {kNew, kNew, kNew, 0, 1}, .weight = {kNew, 0, kNew, kNew, kNew, 1}};
    case OpKind::matmul:  // Its operands have the four axes of MatmulBatch::fold().
      return {.activation = {0, 1, kNew, 2, 3}, .weight = {0, 3, kNew, kNew, kNew, 2}};
    case OpKind::matmul_t:
      return {.activation = {0, 1, kNew, 2, 3}, .weight = {0, 2, kNew, kNew, kNew, 3}};
    default:  // The images of a 2-D convolution share their weights, so its batch is the depth.
      return {.activation = {kNew, 0, 1, 2, 3}, .weight = {kNew, 0, kNew, 1, 2, 3}};
  }
}

/// The axes of a matrix product before its last two. Up to the last one along which the weights
/// change, they become the batch. The rest share their weights, and become the depth.
class MatmulBatch {
 public:
  MatmulBatch(const Shape& weights, const Shape& result) {
    const auto missing_axes = std::ssize(result) - std::ssize(weights);
    for (int axis = 0; axis + 2 < std::ssize(result); ++axis) {
      extents_.push_back(result[axis]);
      if (axis >= missing_axes && weights[axis - missing_axes] > 1) own_axes_ = axis + 1;
    }
  }

  /// [batch, depth, rows, columns], for matrices of the last two extents of `shape`.
  Dims folded_shape(const Shape& shape, bool is_weights) const {
    const int64_t depth = is_weights ? 1 : product(extents_, own_axes_, extents_.size());
    return {product(extents_, 0, own_axes_), depth, shape[shape.size() - 2], shape.back()};
  }

  /// A factor in that shape, copied only if its broadcast is irregular.
  View fold(Lowering& lowering, TensorId id, bool is_weights) const {
    const Tensor& tensor = lowering.tensor(id);
    const Dims folded = folded_shape(tensor.shape, is_weights);
    Dims shape = extents_;
    if (is_weights) std::fill(shape.begin() + own_axes_, shape.end(), 1);
    shape.push_back(folded[2]);
    shape.push_back(folded[3]);
    const View repeated = broadcast(lowering.view_of(id), shape);
    if (const std::optional<View> view = reshaped(repeated, folded)) return *view;
    const View copy = lowering.new_storage(tensor.name, tensor.type, shape);
    lowering.credit(lowering.move(tensor.name, tensor.type, repeated, copy), id);
    return *reshaped(copy, folded);
  }

 private:
  Dims extents_;
  int own_axes_ = 0;
};

/// Each of a product's operands, and its result, in the axes of a MacKernel.
class FactorViews {
 public:
  FactorViews(Lowering& lowering, const Operator& op)
      : lowering_(lowering), op_(op), axes_(mac_axes_of(op.kind)) {
    if (is_matmul(op.kind))
      batch_.emplace(lowering.tensor(op.inputs[1]).shape, lowering.tensor(op.outputs[0]).shape);
  }

  View input(TensorId id) const {
    return pick_axes(batch_ ? batch_->fold(lowering_, id, false) : lowering_.view_of(id),
                     axes_.activation);
  }

  View weight(TensorId id) const {
    if (batch_) return pick_axes(batch_->fold(lowering_, id, true), axes_.weight);
    if (op_.kind != OpKind::depthwise_conv2d) return pick_axes(lowering_.view_of(id), axes_.weight);
    const Shape& shape = lowering_.tensor(id).shape;
    return pick_axes(lowering_.view_as(id, {shape[0], shape[1], shape[2] * shape[3]}),
                     axes_.weight);
  }

  View output() const {
    const Tensor& result = lowering_.tensor(op_.outputs[0]);
    const Dims shape = batch_ ? batch_->folded_shape(result.shape, false) : dims_of(result);
    return pick_axes(dense_view(kNoStorage, shape), axes_.activation);
  }

 private:
  Lowering& lowering_;
  const Operator& op_;
  MacAxes axes_;
  std::optional<MatmulBatch> batch_;
};

/// Scales go as their values do, but along the channels, where one stands for a block.
Operand scales_operand(const Operand& values, const View& scales) {
  Operand operand{.view = scales, .axes = values.axes};
  operand.axes.back().divisor = kScaleBlock;
  return operand;
}

}  // namespace

MacOperands mac_operands_of(Lowering& lowering, const Operator& op) {
  const FactorViews views(lowering, op);
  MacOperands operands{
      .input = operand_along(views.input(op.inputs[0]),
                             {MacKernel::kBatchLoop, MacKernel::kDepthLoop, MacKernel::kRowLoop,
                              MacKernel::kColumnLoop, MacKernel::kInputChannelLoop}),
      .weight = operand_along(
          views.weight(op.inputs[1]),
          {MacKernel::kBatchLoop, MacKernel::kOutputChannelLoop, MacKernel::kKernelDepthLoop,
           MacKernel::kKernelRowLoop, MacKernel::kKernelColumnLoop, MacKernel::kInputChannelLoop}),
      .output = views.output()};
  if (const std::optional<TensorId> id = input_scales_of(op))
    operands.input_scales = views.input(*id);
  if (const std::optional<TensorId> id = weight_scales_of(op))
    operands.weight_scales = views.weight(*id);
  // Weights without a batch of their own are broadcast over the input's.
  const int64_t batch = operands.input.view.shape[MacOperands::kBatchAxis];
  operands.weight.view.shape[MacOperands::kBatchAxis] = batch;
  if (operands.weight_scales) operands.weight_scales->shape[MacOperands::kBatchAxis] = batch;
  if (op.kind == OpKind::depthwise_conv2d) {
    const int64_t depth_multiplier = lowering.tensor(op.inputs[1]).shape[3];
    operands.input.axes[MacOperands::kChannelAxis] = {.loop = MacKernel::kOutputChannelLoop,
                                                      .divisor = depth_multiplier};
  }
  return operands;
}

void MacOperands::narrow_input(int axis, int64_t begin, int64_t size, int64_t step) {
  input.view.narrow(axis, begin, size, step);
  if (input_scales) input_scales->narrow(axis, begin, size, step);
}

void MacOperands::narrow_weight(int axis, int64_t begin, int64_t size, int64_t step) {
  weight.view.narrow(axis, begin, size, step);
  if (weight_scales) weight_scales->narrow(axis, begin, size, step);
}

Layer& add_mac_layer(Lowering& lowering, const std::string& name, const MacOperands& operands,
                     const FusedOutputStage& stage, const View& output) {
  Layer& layer = lowering.add_layer(name, stage.kernel);
  layer.loops = output.shape;
  layer.parallel_loops = output.rank();
  const Operand& weight = operands.weight;
  for (int axis = MacOperands::tap_axis(MacKernel::kDepthLoop); axis < weight.view.rank(); ++axis) {
    const int64_t weights_per_element = weight.axes[axis].divisor;  // More if they are packed.
    layer.loops.push_back(weight.view.shape[axis] * weights_per_element);
  }
  layer.inputs = {operands.input, weight};
  layer.inputs.insert(layer.inputs.end(), stage.operands.begin(), stage.operands.end());
  auto& kernel = std::get<MacKernel>(layer.kernel);
  if (operands.input_scales) {
    kernel.input_scales = static_cast<int>(layer.inputs.size());
    layer.inputs.push_back(scales_operand(operands.input, *operands.input_scales));
  }
  if (operands.weight_scales) {
    kernel.weight_scales = static_cast<int>(layer.inputs.size());
    layer.inputs.push_back(scales_operand(weight, *operands.weight_scales));
  }
  layer.output = output;
  return layer;
}

}  // namespace tosim
