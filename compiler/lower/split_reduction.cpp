#include "compiler/lower/split_reduction.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "model/cost/cost.h"
#include "model/numeric/ranges.h"

namespace tosim {
namespace {

/// An int8 less its zero point is at most 255 in size.
constexpr int64_t kLargestInt8Product = int64_t{255} * 255;

/// A guess at what gathering and adding the partial sums takes.
constexpr int64_t kJoiningCycles = 400;

void add_sum_over_batch(Lowering& lowering, const std::string& name, const View& partial,
                        const View& total) {
  const Reduction sum{.function = ReduceFunction::sum,
                      .input_type = Type::int32,
                      .accumulator_type = Type::int32,
                      .output_type = Type::int32};
  Layer& layer = lowering.add_layer(name, ReduceKernel{.op = sum});
  const View batch_last = pick_axes(partial, {1, 2, 3, 4, 0});
  layer.inputs = {plain_operand(batch_last)};
  layer.loops = batch_last.shape;
  layer.output = pick_axes(total, {1, 2, 3, 4});
  layer.parallel_loops = layer.output->rank();
}

void add_bias(Lowering& lowering, const std::string& name, const View& total, const View& bias,
              const View& output) {
  View broadcast_bias{.storage = bias.storage,
                      .offset = bias.offset,
                      .shape = output.shape,
                      .strides = Dims::filled(output.rank(), 0)};
  if (bias.shape[0] > 1) broadcast_bias.strides[MacOperands::kChannelAxis] = bias.strides[0];
  const ChainInput input{.type = Type::int32};
  const ElementOp add{
      .function = ElementFunction::add, .input_type = Type::int32, .output_type = Type::int32};
  Layer& layer = lowering.add_layer(
      name, ChainKernel{.inputs = {input, input}, .steps = {{.op = add, .arguments = {0, 1}}}});
  layer.inputs = {plain_operand(total), plain_operand(broadcast_bias)};
  layer.loops = output.shape;
  layer.parallel_loops = output.rank();
  layer.output = output;
}

}  // namespace

int64_t reduction_ways(const Config& config, const MacOperands& operands, const MacCommand& command,
                       const Dims& outputs) {
  const Dims& weights = operands.weight.view.shape;
  MacWork work{.positions = outputs.product() / outputs[MacOperands::kChannelAxis],
               .input_channels = weights[MacOperands::kWeightInputAxis],
               .output_channels = outputs[MacOperands::kChannelAxis]};
  for (int loop = MacKernel::kDepthLoop; loop <= MacKernel::kColumnLoop; ++loop)
    work.kernel_positions *= weights[MacOperands::tap_axis(loop)];
  const bool is_int8 = command.weight_type == Type::int8 && command.input_type == Type::int8;
  const bool may_reorder = is_int8 && fits(Type::int32, work.terms() * kLargestInt8Product);
  const bool batch_is_free = outputs[MacOperands::kBatchAxis] == 1;
  if (!config.compiler.split_reductions || !may_reorder || !batch_is_free) return 1;

  // The outputs alone give work to one tile for each array that they fill.
  const int64_t busy_tiles = ceil_div(work.positions, config.mac_array.rows) *
                             ceil_div(work.output_channels, config.mac_array.cols);
  const int64_t tiles_for_each = config.tiles / busy_tiles;
  if (tiles_for_each < 2) return 1;
  const int64_t ways = std::gcd(tiles_for_each, work.input_channels);

  // However many tiles share the work, it takes as long as the weights take to load.
  const int64_t unsplit_cycles = mac_cost(config, work).busy_cycles / busy_tiles;
  const Cost load = transfer_cost(config, {.bytes = weights.product()}, program_space(config));
  const int64_t split_cycles = std::max(unsplit_cycles / ways, load.memory_cycles) + kJoiningCycles;
  return split_cycles < unsplit_cycles ? ways : 1;
}

void add_split_reduction(Lowering& lowering, const Operator& op, MacOperands operands,
                         const MacCommand& command, const View& output, int64_t ways) {
  const std::string& name = lowering.tensor(op.outputs[0]).name;
  // Each part of the input channels, which are the last axis of both, becomes one of the batch.
  for (View* view : {&operands.input.view, &operands.weight.view}) {
    view->shape.back() /= ways;
    view->shape[MacOperands::kBatchAxis] = ways;
    view->strides[MacOperands::kBatchAxis] = view->shape.back() * view->strides.back();
  }
  Dims partial_shape = output.shape;
  partial_shape[MacOperands::kBatchAxis] = ways;
  const View partial = lowering.new_storage(name + "/partial", Type::int32, partial_shape);
  add_mac_layer(lowering, name, operands, {.kernel = {.command = command}}, partial);
  if (!bias_of(op)) {
    add_sum_over_batch(lowering, name, partial, output);
    return;
  }
  const View total = lowering.new_storage(name + "/sum", Type::int32, output.shape);
  add_sum_over_batch(lowering, name, partial, total);
  add_bias(lowering, name, total, lowering.view_of(op.inputs[2]), output);
}

}  // namespace tosim
