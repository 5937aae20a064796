#include <algorithm>
#include <string>
#include <vector>

#include "compiler/lower/mac_operands.h"
#include "compiler/lower/pack_weights.h"
#include "compiler/lower/split_reduction.h"
#include "model/base/rounding.h"
#include "model/cost/mac_engine.h"
#include "tosa/graph/operator_table.h"

namespace tosim {
namespace {

/// All that is the same in each command, but for the packing of weights and the output stage.
MacCommand mac_command_of(const Lowering& lowering, const Operator& op) {
  const Tensor& weights = lowering.tensor(op.inputs[1]);
  MacCommand command{
      .input_type = lowering.tensor(op.inputs[0]).type,
      .weight_type = weights.type,
      .accumulator_type = op.attributes.accumulator_type,
      .result_type = lowering.tensor(op.outputs[0]).type,
      .input_zero_point = static_cast<int32_t>(op.attributes.input_zp),
      .weight_zero_point = static_cast<int32_t>(op.attributes.weight_zp),
      .depth_multiplier = op.kind == OpKind::depthwise_conv2d ? weights.shape[3] : 0,
      .pads_with_zeros = op.kind != OpKind::transpose_conv2d && is_float(weights.type),
      .narrows_before_bias = narrows_before_bias(lowering.graph, op)};
  if (op.attributes.input_scaled) command.input_scales.emplace();
  if (op.attributes.weight_scaled) command.weight_scales.emplace();
  return command;
}

/// Gives the input the strides, dilation and padding of a convolution.
void add_window(const Attributes& attributes, const Dims& outputs, MacOperands& operands) {
  const int window_axes = static_cast<int>(attributes.stride.size());
  for (int number = 0; number < window_axes; ++number) {
    const int loop = MacKernel::kOutputChannelLoop - window_axes + number;
    const int64_t stride = attributes.stride[number];
    const int64_t padding = padding_before(attributes, number);
    const View& input = operands.input.view;
    const bool has_one_tap = operands.weight.view.shape[MacOperands::tap_axis(loop)] == 1;
    const bool meets_padding = padding != 0 || (outputs[loop] - 1) * stride >= input.shape[loop];
    if (has_one_tap && !meets_padding) {
      operands.narrow_input(loop, 0, outputs[loop],
                            stride);  // What the stride skips is never fetched.
    } else {
      operands.input.axes[loop] = {.loop = loop,
                                   .kernel = MacOperands::tap_loop(loop),
                                   .stride = stride,
                                   .dilation = attributes.dilation[number],
                                   .origin = -padding};
    }
  }
}

/// Adds the layer that makes `part` of the stage's result.
void add_result_part(Lowering& lowering, const MacOperands& operands, const FusedOutputStage& stage,
                     const View& part) {
  Layer& layer = add_mac_layer(lowering, lowering.tensor(stage.result).name, operands, stage, part);
  lowering.record(layer, stage.result, part);
}

/// Adds the outputs of a transposed convolution that lie whole strides from row and column `phase`.
void add_phase(Lowering& lowering, const Attributes& attributes, const Dims& phase,
               MacOperands operands, FusedOutputStage stage, View output) {
  for (int number = 0; number < phase.size(); ++number) {
    const int loop = MacKernel::kRowLoop + number;
    const int tap_axis = MacOperands::tap_axis(loop);
    const int64_t stride = attributes.stride[number];
    // Input i and tap k meet at i * stride + k. So for the phase's first output, the last input is
    // the quotient of its position, and the first tap is the remainder.
    const int64_t position = phase[number] - padding_before(attributes, number);
    const int64_t last_input = floor_div(position, stride);
    const int64_t first_tap = position - last_input * stride;
    const int64_t taps = ceil_div(operands.weight.view.shape[tap_axis] - first_tap, stride);
    if (taps > 0) {
      operands.narrow_weight(tap_axis, first_tap, taps, stride);
    } else {  // The outputs are just the bias, but a loop cannot be empty.
      stage.kernel.has_terms = false;
      operands.narrow_weight(tap_axis, 0, 1, stride);
    }
    operands.input.axes[loop] = {
        .loop = loop, .kernel = MacOperands::tap_loop(loop), .dilation = -1, .origin = last_input};
    const int64_t outputs = ceil_div(output.shape[loop] - phase[number], stride);
    output.narrow(loop, phase[number], outputs, stride);
  }
  add_result_part(lowering, operands, stage, output);
}

/// Outputs that lie a stride apart meet the same kernel positions, so each such phase is a plain
/// convolution that runs backwards over the input, and no MAC is spent on a gap.
void add_phases(Lowering& lowering, const Attributes& attributes, const MacOperands& operands,
                const FusedOutputStage& stage, const View& output) {
  const Dims phases = {std::min(attributes.stride[0], output.shape[MacKernel::kRowLoop]),
                       std::min(attributes.stride[1], output.shape[MacKernel::kColumnLoop])};
  Dims phase = {0, 0};
  do {
    add_phase(lowering, attributes, phase, operands, stage, output);
  } while (advance(phase, phases));
}

}  // namespace

void lower_dot_product(Lowering& lowering, const Operator& op) {
  const bool transposed = op.kind == OpKind::transpose_conv2d;
  MacCommand command = mac_command_of(lowering, op);
  require_cell_type(lowering.config, multiplied_type(command), describe_operator(lowering, op));
  MacOperands operands = mac_operands_of(lowering, op);
  // Which tensor the output is depends on what the output stage absorbs.
  View output = operands.output;
  if (!transposed) add_window(op.attributes, output.shape, operands);
  pack_weights(lowering, lowering.tensor(op.inputs[1]), operands.weight, command);

  const size_t first_layer = lowering.network.layers.size();
  std::vector<std::string> absorbed;
  const int64_t ways = transposed || command.sparse_group > 0
                           ? 1
                           : reduction_ways(lowering.config, operands, command, output.shape);
  if (ways > 1) {
    output.storage = lowering.define(op.outputs[0]).storage;
    add_split_reduction(lowering, op, operands, command, output, ways);
  } else {
    const FusedOutputStage stage = make_output_stage(lowering, op, command);
    absorbed = stage.operators;
    output.storage = lowering.define(stage.result).storage;
    if (transposed) {
      add_phases(lowering, op.attributes, operands, stage, output);
    } else {
      add_result_part(lowering, operands, stage, output);
    }
  }
  Layer& first = lowering.network.layers[first_layer];
  lowering.credit(first, op);
  first.operators.insert(first.operators.end(), absorbed.begin(), absorbed.end());
}

}  // namespace tosim
