#include "compiler/lower/lowering.h"

namespace tosim {
namespace {

/// A tensor of [batch, row, channel] with each row in one piece, copied only if it has to be.
View with_whole_rows(Lowering& lowering, TensorId id) {
  constexpr int kChannelAxis = 2;
  const View view = lowering.view_of(id);
  const bool has_gaps = view.shape[kChannelAxis] > 1 && view.strides[kChannelAxis] != 1;
  return has_gaps ? lowering.copy_of(id) : view;
}

/// A DMA channel takes int32. An index that does not fit becomes one that no table has.
View narrow_indices(Lowering& lowering, const Operator& op) {
  const View indices = lowering.view_of(op.inputs[1]);
  if (lowering.tensor(op.inputs[1]).type == Type::int32) return indices;
  const ElementOp clamp{.function = ElementFunction::clamp,
                        .input_type = Type::int64,
                        .output_type = Type::int64,
                        .first = {INT32_MIN},
                        .second = {INT32_MAX}};
  const ElementOp cast{
      .function = ElementFunction::cast, .input_type = Type::int64, .output_type = Type::int32};
  const std::string& name = lowering.tensor(op.outputs[0]).name;
  const View narrow = lowering.new_storage(name + "/indices", Type::int32, indices.shape);
  lowering.chain(name, {{Type::int64, indices}}, {{.op = clamp}, {.op = cast, .arguments = {1}}},
                 narrow);
  return narrow;
}

/// The table whose row k is the `row_count` rows from k on, which overlaps its neighbours.
View with_longer_rows(Lowering& lowering, TensorId id, int64_t row_count) {
  View table = with_whole_rows(lowering, id);
  if (row_count == 1) return table;
  if (table.strides[1] != table.shape[2]) table = lowering.copy_of(id);
  table.shape[1] = std::max<int64_t>(0, table.shape[1] - row_count + 1);
  table.shape[2] *= row_count;
  table.strides[2] = 1;
  return table;
}

void lower_gather(Lowering& lowering, const Operator& op, const Operand& indices, View output) {
  const int64_t row_count = output.shape[1] / indices.view.shape[1];
  const View table = with_longer_rows(lowering, op.inputs[0], row_count);
  if (table.shape[1] == 0) {
    fail(Failure::unpredictable, "{} takes {} rows at a time, which is more than there are",
         describe_operator(lowering, op), row_count);
  }
  output = dense_view(output.storage, {output.shape[0], indices.view.shape[1], table.shape[2]});
  lowering.network.storages[table.storage].in_dram = true;  // Only there can indices address it.
  Layer& layer = lowering.add_layer(op, IndexedKernel{.table = table});
  layer.loops = output.shape;
  layer.parallel_loops = output.rank();
  layer.inputs = {indices};
  layer.output = output;
  lowering.record(layer, op.outputs[0], output);
}

/// The result starts as a copy of the values, and then has rows overwritten. A mark for each row
/// lets the NPU notice an index that comes twice, which TOSA forbids.
void lower_scatter(Lowering& lowering, const Operator& op, const Operand& indices,
                   const View& output) {
  const Tensor& result = lowering.tensor(op.outputs[0]);
  const View rows = with_whole_rows(lowering, op.inputs[2]);
  const View marks = lowering.new_storage(result.name + "/marks", Type::boolean,
                                          {output.shape[0], output.shape[1]});
  lowering.network.storages[output.storage].is_rewritten = true;
  lowering.network.storages[marks.storage].is_rewritten = true;
  lowering.move(result.name, result.type, lowering.view_of(op.inputs[0]), output);
  lowering.fill(result.name, Type::boolean, Scalar{}, marks);
  Layer& layer = lowering.add_layer(op, IndexedKernel{.table = output, .marks = marks});
  layer.loops = rows.shape;
  layer.parallel_loops = rows.rank();
  layer.inputs = {indices, plain_operand(rows)};
}

}  // namespace

void lower_indexed(Lowering& lowering, const Operator& op) {
  const Operand indices = plain_operand(narrow_indices(lowering, op));
  const View output = lowering.define(op.outputs[0]);
  if (op.kind == OpKind::scatter) {
    lower_scatter(lowering, op, indices, output);
  } else {
    lower_gather(lowering, op, indices, output);
  }
}

}  // namespace tosim
