#include "compiler/lower/output_stage.h"

#include <algorithm>
#include <utility>

#include "tosa/graph/operator_table.h"

namespace tosim {
namespace {

/// The layer's input and weights come before the operands of the stage.
constexpr int kFirstStageOperand = 2;

/// A field of the stage's kernel, and the tensor that has its value for each channel.
struct FieldSource {
  ChannelField* field = nullptr;
  TensorId tensor = 0;
};

/// The operators from a tensor to the next one of `kind`, if each is the only use of the one before
/// and all but the last are RESHAPEs. Otherwise it is empty.
std::vector<const Operator*> path_to(const Lowering& lowering, TensorId id, OpKind kind) {
  std::vector<const Operator*> path;
  while (true) {
    const Operator* reader = lowering.only_reader(id);
    if (reader == nullptr || reader->inputs[0] != id) return {};
    path.push_back(reader);
    if (reader->kind == kind) return path;
    if (reader->kind != OpKind::reshape) return {};
    id = reader->outputs[0];
  }
}

/// Makes the operator of this kind that follows the stage a part of it, and gives that operator.
/// Gives null if there is none whose parameters are constants for the stage's channels.
const Operator* absorb_next(Lowering& lowering, FusedOutputStage& stage, OpKind kind,
                            int64_t channels) {
  const std::vector<const Operator*> path = path_to(lowering, stage.result, kind);
  if (path.empty()) return nullptr;
  const Operator& op = *path.back();
  const auto is_computed = [&](TensorId id) { return lowering.tensor(id).data.empty(); };
  if (std::any_of(op.inputs.begin() + 1, op.inputs.end(), is_computed)) return nullptr;
  if (op.attributes.per_channel && lowering.tensor(op.outputs[0]).shape.back() != channels)
    return nullptr;
  for (const Operator* each : path) {
    lowering.absorb(*each);
    stage.operators.emplace_back(name_of(each->kind));
  }
  stage.result = op.outputs[0];
  return &op;
}

/// Whether a CAST rounds the stage's fp32 sums to a narrower float, as the stage can do in its
/// place.
bool is_narrowed_next(const Lowering& lowering, const FusedOutputStage& stage) {
  const std::vector<const Operator*> path = path_to(lowering, stage.result, OpKind::cast);
  if (path.empty() || stage.kernel.command.result_type != Type::fp32) return false;
  return is_float(lowering.tensor(path.back()->outputs[0]).type);
}

/// Adds an operand with an element for each channel, or one for all, and gives its number.
int add_channel_operand(FusedOutputStage& stage, View view, int64_t channels) {
  if (view.shape[0] == 1) {
    view.shape[0] = channels;
    view.strides[0] = 0;
  }
  const int number = kFirstStageOperand + static_cast<int>(stage.operands.size());
  stage.operands.push_back(operand_along(view, {MacKernel::kOutputChannelLoop}));
  return number;
}

/// Makes one constant with a record for each channel, which holds the fields side by side.
View pack_records(Lowering& lowering, const std::string& name,
                  const std::vector<FieldSource>& sources) {
  int64_t record_bytes = 0;
  int64_t records = 1;
  for (const FieldSource& source : sources) {
    const Tensor& tensor = lowering.tensor(source.tensor);
    source.field->byte_offset = record_bytes;
    record_bytes += size_bytes(tensor.type);
    records = std::max(records, tensor.count());
  }
  std::vector<uint8_t> data(records * record_bytes);
  for (const FieldSource& source : sources) {
    const Tensor& tensor = lowering.tensor(source.tensor);
    const int64_t bytes = size_bytes(tensor.type);
    const int64_t stride = tensor.count() == 1 ? 0 : bytes;
    const uint8_t* const values = tensor.data.data();
    uint8_t* const field = &data[source.field->byte_offset];
    // A byte of all the records at a time, since a field is too short for a copy of its own to pay.
    for (int64_t byte = 0; byte < bytes; ++byte) {
      for (int64_t record = 0; record < records; ++record)
        field[record * record_bytes + byte] = values[record * stride + byte];
    }
  }
  return lowering.new_constant(name, record_bytes, {records}, Bytes(std::move(data)));
}

/// Each computed field gets an operand of its own, and the constant ones share the last.
void add_operands(Lowering& lowering, FusedOutputStage& stage,
                  const std::vector<FieldSource>& sources, int64_t channels) {
  std::vector<FieldSource> constants;
  for (const FieldSource& source : sources) {
    if (lowering.tensor(source.tensor).data.empty()) {
      source.field->operand = add_channel_operand(stage, lowering.view_of(source.tensor), channels);
    } else {
      constants.push_back(source);
    }
  }
  if (constants.empty()) return;
  const std::string name = lowering.tensor(stage.result).name + "/channels";
  const int operand = add_channel_operand(stage, pack_records(lowering, name, constants), channels);
  for (const FieldSource& source : constants) source.field->operand = operand;
}

}  // namespace

FusedOutputStage make_output_stage(Lowering& lowering, const Operator& op,
                                   const MacCommand& command) {
  FusedOutputStage stage{.kernel = {.command = command}, .result = op.outputs[0]};
  MacKernel& kernel = stage.kernel;
  const int64_t channels = lowering.tensor(stage.result).shape.back();
  const auto values_of = [&](TensorId id) {
    return ChannelValues{.type = lowering.tensor(id).type};
  };
  std::vector<FieldSource> sources;
  if (bias_of(op)) {
    kernel.command.bias = values_of(op.inputs[2]);
    sources.push_back({.field = &kernel.bias, .tensor = op.inputs[2]});
  }
  if (lowering.config.compiler.fuse_output_stage) {
    if (is_narrowed_next(lowering, stage)) {
      absorb_next(lowering, stage, OpKind::cast, channels);
      kernel.command.result_type = lowering.tensor(stage.result).type;
    }
    if (const Operator* rescale = absorb_next(lowering, stage, OpKind::rescale, channels)) {
      kernel.command.rescale = OutputRescale{.op = element_op_of(lowering.graph, *rescale),
                                             .multiplier = values_of(rescale->inputs[1]),
                                             .shift = values_of(rescale->inputs[2])};
      sources.push_back({.field = &kernel.multiplier, .tensor = rescale->inputs[1]});
      sources.push_back({.field = &kernel.shift, .tensor = rescale->inputs[2]});
    }
    if (const Operator* clamp = absorb_next(lowering, stage, OpKind::clamp, channels))
      kernel.command.clamp = element_op_of(lowering.graph, *clamp);
  }
  add_operands(lowering, stage, sources, channels);
  return stage;
}

}  // namespace tosim
