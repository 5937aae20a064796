#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "compiler/lower/output_stage.h"
#include "model/cost/cost.h"
#include "model/numeric/ranges.h"

namespace tosim {
namespace {

/// A dot product in the axes of a MacKernel, but for its output.
struct Product {
  Operand input;
  Operand weight;
  Dims output_axes;
};

Product product_of(Lowering& lowering, const Operator& op) {
  const View input = lowering.view_of(op.inputs[0]);
  const Shape& weights = lowering.tensor(op.inputs[1]).shape;
  const bool depthwise = op.kind == OpKind::depthwise_conv2d;
  const View weight =
      depthwise ? lowering.view_as(op.inputs[1], {weights[0], weights[1], weights[2] * weights[3]})
                : lowering.view_of(op.inputs[1]);
  Dims axes = {-1, 0, 1, 2, 3};
  Dims weight_axes = depthwise ? Dims{-1, 2, -1, 0, 1, -1} : Dims{-1, 0, -1, 1, 2, 3};
  if (op.kind == OpKind::conv3d) {
    axes = {0, 1, 2, 3, 4};
    weight_axes = {-1, 0, 1, 2, 3, 4};
  } else if (op.kind == OpKind::fully_connected) {
    axes = {-1, -1, -1, 0, 1};
    weight_axes = {-1, 0, -1, -1, -1, 1};
  } else if (op.kind == OpKind::matmul) {
    axes = {0, -1, -1, 1, 2};
    weight_axes = {0, 2, -1, -1, -1, 1};
  }
  Product product{{pick_axes(input, axes), {{0}, {1}, {2}, {3}, {8}}},
                  {pick_axes(weight, weight_axes), {{0}, {4}, {5}, {6}, {7}, {8}}},
                  axes};
  product.weight.view.shape[0] = product.input.view.shape[0];
  if (depthwise) product.input.axes[4] = {.loop = 4, .divisor = weights[3]};
  return product;
}

void add_window(const Attributes& attributes, const Dims& outputs, Product& product) {
  for (size_t number = 0; number < attributes.stride.size(); ++number) {
    const int axis = static_cast<int>(number + 4 - attributes.stride.size());
    const int64_t stride = attributes.stride[number];
    View& input = product.input.view;
    if (product.weight.view.shape[axis + 1] == 1 && attributes.pad[2 * number] == 0 &&
        (outputs[axis] - 1) * stride < input.shape[axis]) {
      input.narrow(axis, 0, outputs[axis], stride);  // What the stride skips is never fetched.
    } else {
      product.input.axes[axis] = {axis, axis + 4, stride, attributes.dilation[number],
                                  -attributes.pad[2 * number]};
    }
  }
}

/// Stores constant int4 weights two to a byte, where their input channels pair up.
void pack_weights(Lowering& lowering, const Tensor& weights, Operand& operand,
                  MacCommand& command) {
  if (weights.type != Type::int4 || weights.data.empty() || operand.view.shape[5] % 2 != 0 ||
      operand.view.strides[5] != 1)
    return;
  std::vector<uint8_t> data(weights.count() / 2);
  for (size_t index = 0; index < data.size(); ++index)
    data[index] = (weights.data.data()[2 * index] & 15) | weights.data.data()[2 * index + 1] << 4;
  operand.view.storage =
      lowering.new_constant(weights.name, 1, {weights.count() / 2}, Bytes(std::move(data))).storage;
  for (int axis = 0; axis < 5; ++axis) operand.view.strides[axis] /= 2;
  operand.view.shape[5] /= 2;
  operand.axes[5].divisor = 2;
  command.packed_weights = true;
}

Layer& add_product(Lowering& lowering, const std::string& name, const Product& product,
                   const OutputStage& stage, const View& output) {
  Layer& layer = lowering.add_layer(name, stage.kernel);
  layer.loops = output.shape;
  layer.parallel_loops = 5;
  for (int axis = 2; axis < 6; ++axis)
    layer.loops.push_back(product.weight.view.shape[axis] * product.weight.axes[axis].divisor);
  layer.inputs = {product.input, product.weight};
  layer.inputs.insert(layer.inputs.end(), stage.operands.begin(), stage.operands.end());
  layer.output = output;
  return layer;
}

/// Outputs that lie a stride apart meet the same kernel positions, so each such phase is a plain
/// convolution that runs backwards over the input, and no MAC is spent on a gap.
void add_phases(Lowering& lowering, const Attributes& attributes, const Product& whole,
                OutputStage stage, const View& output) {
  const Dims phases = {std::min(attributes.stride[0], output.shape[2]),
                       std::min(attributes.stride[1], output.shape[3])};
  Dims phase = {0, 0};
  do {
    Product product = whole;
    View part = output;
    stage.kernel.has_terms = true;
    for (const int number : {0, 1}) {
      const int axis = number + 2;
      const int64_t stride = attributes.stride[number];
      const int64_t spread = phase[number] - attributes.pad[2 * static_cast<size_t>(number)];
      const int64_t origin = floor_div(spread, stride);
      const int64_t first_tap = spread - origin * stride;
      const int64_t taps = ceil_div(whole.weight.view.shape[axis + 1] - first_tap, stride);
      stage.kernel.has_terms = stage.kernel.has_terms && taps > 0;
      product.weight.view.narrow(axis + 1, taps > 0 ? first_tap : 0, std::max<int64_t>(1, taps),
                                 stride);
      product.input.axes[axis] = {axis, axis + 4, 1, -1, origin};
      part.narrow(axis, phase[number], ceil_div(output.shape[axis] - phase[number], stride),
                  stride);
    }
    lowering.record(add_product(lowering, lowering.tensor(stage.result).name, product, stage, part),
                    stage.result, part);
  } while (advance(phase, phases));
}

/// Into how many parts, each for a tile, to cut the input channels of a product that has too few
/// outputs to share. Only int8 sums that cannot overflow may be taken in another order.
int64_t reduction_ways(const Config& config, const Product& product, const MacCommand& command,
                       const Dims& outputs) {
  const Dims& weights = product.weight.view.shape;
  const MacWork work{.positions = outputs.product() / outputs[4],
                     .kernel_positions = weights[2] * weights[3] * weights[4],
                     .input_channels = weights[5],
                     .output_channels = outputs[4]};
  if (!config.compiler.split_reductions || command.weight_type != Type::int8 ||
      command.input_type != Type::int8 || outputs[0] > 1 ||
      !fits(Type::int32, work.terms() * 255 * 255))
    return 1;
  const int64_t shares = ceil_div(work.positions, config.mac_array.rows) *
                         ceil_div(work.output_channels, config.mac_array.cols);
  const int64_t ways = std::gcd(config.tiles / shares, weights[5]);
  if (2 * shares > config.tiles || ways < 2) return 1;
  constexpr int64_t kJoiningCycles = 400;
  const int64_t alone = mac_cost(config, work).busy_cycles / shares;
  const int64_t loading = transfer_cost(config, 1, weights.product(), 1, true).dram_cycles;
  return std::max(alone / ways, loading) + kJoiningCycles < alone ? ways : 1;
}

/// Partial sums as a batch, then their sum, then the bias.
void add_shared_reduction(Lowering& lowering, const Operator& op, Product product,
                          const MacCommand& command, const View& output, int64_t ways) {
  const Tensor& result = lowering.tensor(op.outputs[0]);
  for (View* view : {&product.input.view, &product.weight.view}) {
    view->shape[0] = ways;
    view->strides[0] = (view->shape.back() /= ways) * view->strides.back();
  }
  Dims shape = output.shape;
  shape[0] = ways;
  const View partial = lowering.new_storage(result.name + "/partial", Type::int32, shape);
  add_product(lowering, result.name, product, {{command}}, partial);
  const bool has_bias = op.inputs.size() > 2;
  const View total =
      has_bias ? lowering.new_storage(result.name + "/sum", Type::int32, output.shape) : output;
  Layer& sum = lowering.add_layer(
      result.name, ReduceKernel{{ReduceFunction::sum, Type::int32, Type::int32, Type::int32}});
  sum.inputs = {plain_operand(pick_axes(partial, {1, 2, 3, 4, 0}))};
  sum.loops = sum.inputs[0].view.shape;
  sum.parallel_loops = 4;
  sum.output = pick_axes(total, {1, 2, 3, 4});
  if (!has_bias) return;
  const View bias = lowering.view_of(op.inputs[2]);
  const ChainInput input{.type = Type::int32};
  Layer& add = lowering.add_layer(
      result.name,
      ChainKernel{{input, input}, {{{ElementFunction::add, Type::int32, Type::int32}, {0, 1, 0}}}});
  add.inputs = {plain_operand(total),
                plain_operand({bias.storage,
                               bias.offset,
                               output.shape,
                               {0, 0, 0, 0, bias.shape[0] > 1 ? bias.strides[0] : 0}})};
  add.loops = output.shape;
  add.parallel_loops = 5;
  add.output = output;
}

}  // namespace

void lower_dot_product(Lowering& lowering, const Operator& op) {
  const Attributes& attributes = op.attributes;
  const Tensor& weights = lowering.tensor(op.inputs[1]);
  const Tensor& sums = lowering.tensor(op.outputs[0]);
  MacCommand command{
      .input_type = lowering.tensor(op.inputs[0]).type,
      .weight_type = weights.type,
      .accumulator_type = attributes.accumulator_type,
      .result_type = sums.type,
      .input_zero_point = static_cast<int32_t>(attributes.input_zp),
      .weight_zero_point = static_cast<int32_t>(attributes.weight_zp),
      .depth_multiplier = op.kind == OpKind::depthwise_conv2d ? weights.shape[3] : 0};
  Product product = product_of(lowering, op);
  View output = pick_axes(dense_view(0, dims_of(sums)), product.output_axes);
  const bool transposed = op.kind == OpKind::transpose_conv2d;
  command.pads_with_zeros = !transposed && is_float(weights.type);
  if (!transposed) add_window(attributes, output.shape, product);
  pack_weights(lowering, weights, product.weight, command);

  const size_t first_layer = lowering.network.layers.size();
  const std::vector<std::string> operators = lowering.add_layer(op, MacKernel{}).operators;
  lowering.network.layers.pop_back();
  const int64_t ways =
      transposed ? 1 : reduction_ways(lowering.config, product, command, output.shape);
  const OutputStage stage =
      ways > 1 ? OutputStage{.result = op.outputs[0]} : make_output_stage(lowering, op, command);
  output.storage = lowering.define(stage.result).storage;
  if (ways > 1) {
    add_shared_reduction(lowering, op, product, command, output, ways);
  } else if (transposed) {
    add_phases(lowering, attributes, product, stage, output);
  } else {
    lowering.record(
        add_product(lowering, lowering.tensor(stage.result).name, product, stage, output),
        stage.result, output);
  }
  std::vector<std::string>& names = lowering.network.layers[first_layer].operators = operators;
  names.insert(names.end(), stage.operators.begin(), stage.operators.end());
}

void lower_fourier(Lowering& lowering, const Operator& op) {
  std::vector<Operand> inputs;
  for (const TensorId id : op.inputs) inputs.push_back({lowering.view_of(id), {{0}, {3}, {4}}});
  const Dims shape = inputs[0].view.shape;
  for (const TensorId id : op.outputs) {
    Layer& layer =
        lowering.add_layer(op, FourierKernel{{shape[1], shape[2], op.attributes.inverse,
                                              op.kind == OpKind::rfft2d, id != op.outputs[0]}});
    layer.name = lowering.tensor(id).name;
    layer.output = lowering.define(id);
    layer.loops = {shape[0], shape[1], layer.output->shape[2], shape[1], shape[2]};
    layer.parallel_loops = 3;
    layer.inputs = inputs;
    lowering.record(layer, id, *layer.output);
  }
}

}  // namespace tosim
