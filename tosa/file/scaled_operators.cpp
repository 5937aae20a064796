#include "tosa/file/scaled_operators.h"

#include <algorithm>
#include <string>

#include "model/base/spelling.h"
#include "tosa/graph/operator_table.h"
#include "tosa/rules/subject.h"

namespace tosim {
namespace {

using ScaleList = std::vector<std::optional<TensorId>>;

ScaleList known_scales(const std::vector<TensorId>& ids, const ScalesOfTensors& known) {
  ScaleList scales;
  for (const TensorId id : ids) {
    const auto found = known.find(id);
    scales.push_back(found == known.end() ? std::nullopt : std::optional(found->second));
  }
  return scales;
}

bool has_any(const ScaleList& scales) {
  return std::ranges::any_of(scales, [](const auto& each) { return each.has_value(); });
}

/// Makes the operand after number `place` the scales of that one.
void pair_up(const Subject& subject, std::vector<TensorId>& ids, ScaleList& scales, int64_t place) {
  subject.error_if(place + 1 >= std::ssize(ids), "it lacks an operand of scales");
  subject.require_scales(subject.graph.tensors[ids[place]], subject.graph.tensors[ids[place + 1]]);
  scales[place] = ids[place + 1];
  ids.erase(ids.begin() + place + 1);
  scales.erase(scales.begin() + place + 1);
}

/// What the _BLOCK_SCALED operators ask beyond the ones that they become.
void check_narrower_rules(const Subject& subject) {
  const Operator& op = subject.op;
  if (family_of(op.kind) == OpFamily::block_cast) {
    const Tensor& plain =
        op.kind == OpKind::cast_to_block_scaled ? subject.input() : subject.output();
    if (plain.type != Type::bf16) subject.require_type(plain, Type::fp32);
  }
  if (family_of(op.kind) != OpFamily::dot_product) return;
  subject.require_type(subject.input(1), subject.input(0).type);
  subject.require_type(subject.output(), Type::fp32);
  if (op.kind != OpKind::matmul_t) return;
  subject.require_rank(subject.input(0), 3);
  subject.require_rank(subject.input(1), 3);
  const int64_t matrices = subject.input(1).shape[0];
  subject.error_if(matrices != 1 && matrices != subject.input(0).shape[0],
                   "B has a batch of {}, which must be 1 or that of A", matrices);
}

void take_operands(const Subject& subject, Operator& op, const Fields& entry,
                   OperandScales& scales) {
  const std::string size = entry.table("attribute").choice("block_size");
  subject.error_if(has_any(scales.inputs) || has_any(scales.outputs),
                   "it takes scales as operands, and not in a tensor's type");
  subject.error_if(op.inputs.empty() || op.outputs.empty(), "it lacks an operand");
  const OpFamily family = family_of(op.kind);
  const bool only_moves = family == OpFamily::layout || family == OpFamily::indexed;
  if (only_moves && size == "BLOCK_SIZE_1") return;
  subject.error_if(size != "BLOCK_SIZE_32", "block_size is {}, and must be BLOCK_SIZE_32", size);
  if (op.kind != OpKind::cast_to_block_scaled) pair_up(subject, op.inputs, scales.inputs, 0);
  if (family == OpFamily::dot_product) pair_up(subject, op.inputs, scales.inputs, 1);
  if (only_moves || op.kind == OpKind::cast_to_block_scaled)
    pair_up(subject, op.outputs, scales.outputs, 0);
  check_narrower_rules(subject);
}

void append_scales(Operator& op, const OperandScales& scales) {
  op.attributes.input_scaled = scales.of_input(0);
  op.attributes.weight_scaled = scales.of_input(1);
  for (const size_t number : {0, 1}) {
    if (scales.of_input(number)) op.inputs.push_back(*scales.inputs[number]);
  }
}

/// The same move, of the scales. It must keep each block together.
Operator move_of_scales(const Subject& subject, const OperandScales& scales) {
  Operator twin = subject.op;
  const auto take = [&](TensorId& id, std::optional<TensorId> its_scales) {
    subject.error_if(!its_scales, "{} must be block-scaled, as its other operands are",
                     quote(subject.graph.tensors[id].name));
    id = *its_scales;
  };
  const bool has_indices = family_of(twin.kind) == OpFamily::indexed;
  for (size_t number = 0; number < twin.inputs.size(); ++number) {
    if (!has_indices || number != 1) take(twin.inputs[number], scales.inputs[number]);
  }
  take(twin.outputs[0], scales.outputs[0]);
  Attributes& attributes = twin.attributes;
  subject.error_if(attributes.bilinear, "a block-scaled tensor is resized only with NEAREST");
  subject.error_if(!attributes.permutation.empty() &&
                       attributes.permutation.back() != std::ssize(attributes.permutation) - 1,
                   "the last axis of a block-scaled tensor must stay the last");
  if (!attributes.start.empty()) {
    subject.error_if(attributes.start.back() % kScaleBlock != 0, "it starts at {}, within a block",
                     attributes.start.back());
    attributes.start.back() /= kScaleBlock;
  }
  return twin;
}

}  // namespace

OperandScales take_scales(const Graph& graph, Operator& op, const Fields& entry,
                          const ScalesOfTensors& known) {
  OperandScales scales{.inputs = known_scales(op.inputs, known),
                       .outputs = known_scales(op.outputs, known)};
  if (entry.choice("op").ends_with("_BLOCK_SCALED")) take_operands({graph, op}, op, entry, scales);
  return scales;
}

std::vector<Operator> put_scales_back(const Graph& graph, Operator op,
                                      const OperandScales& scales) {
  if (!has_any(scales.inputs) && !has_any(scales.outputs)) return {op};
  const Subject subject{graph, op};
  const OpFamily family = family_of(op.kind);
  if (op.kind == OpKind::cast || family == OpFamily::block_cast) {
    subject.error_if(scales.inputs[0] && scales.outputs[0], "only one side may be block-scaled");
    op.kind = scales.inputs[0] ? OpKind::cast_from_block_scaled : OpKind::cast_to_block_scaled;
    if (scales.inputs[0]) op.inputs = {op.inputs[0], *scales.inputs[0]};
    if (scales.outputs[0]) op.outputs.push_back(*scales.outputs[0]);
    return {op};
  }
  if (family == OpFamily::dot_product && op.kind != OpKind::matmul &&
      op.kind != OpKind::depthwise_conv2d && !scales.outputs[0]) {
    append_scales(op, scales);
    return {op};
  }
  const bool moves = family == OpFamily::indexed || family == OpFamily::resize ||
                     (family == OpFamily::layout && op.kind != OpKind::pad);
  subject.error_if(!moves, "it cannot take or make these tensors block-scaled");
  return {op, move_of_scales(subject, scales)};
}

std::vector<TensorId> with_scales(const std::vector<TensorId>& ids, const ScalesOfTensors& known) {
  std::vector<TensorId> all;
  for (const TensorId id : ids) {
    all.push_back(id);
    if (const auto found = known.find(id); found != known.end()) all.push_back(found->second);
  }
  return all;
}

}  // namespace tosim
