#include "tosa/reference/input_domains.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "model/numeric/ranges.h"
#include "tosa/graph/operator_table.h"

namespace tosim {
namespace {

InputDomain from_zero_to(int64_t high) { return {0, static_cast<double>(high)}; }

/// RESCALE requires that a value is less than half of 2^shift from its zero point.
InputDomain rescalable(const Graph& graph, const Operator& op) {
  const Tensor& shifts = graph.tensors[op.inputs[2]];
  int64_t shift = 31;
  for (int64_t index = 0; !shifts.data.empty() && index < shifts.count(); ++index) {
    shift = std::min(shift, shifts.at(index).integer);
  }
  const Type stored = graph.tensors[op.inputs[0]].type;
  const Type type = op.attributes.input_unsigned ? unsigned_type(stored) : stored;
  InputDomain domain = usual_domain(type);
  domain.is_unsigned = type != stored;
  if (op.attributes.scale32) {
    const auto zero = static_cast<double>(wrap_to(type, op.attributes.input_zp));
    const double half = std::ldexp(1, static_cast<int>(shift) - 1);
    domain.low = std::max(domain.low, zero - half);
    domain.high = std::min(domain.high, zero + half - 1);
  }
  return domain;
}

/// What the operator asks of its operand number `operand`, if anything.
std::optional<InputDomain> demand_of(const Graph& graph, const Operator& op, size_t operand) {
  const Tensor& first = graph.tensors[op.inputs[0]];
  const auto on = [&](size_t wanted, InputDomain domain) {
    return operand == wanted ? std::optional(domain) : std::nullopt;
  };
  using enum OpKind;
  switch (op.kind) {
    case gather:
      return on(1, from_zero_to(first.shape[1] - 1));
    case row_gather: {
      const int64_t row_count =
          graph.tensors[op.outputs[0]].shape[1] / graph.tensors[op.inputs[1]].shape[1];
      return on(1, from_zero_to(first.shape[1] - row_count));
    }
    case scatter:
      return on(1, {0, static_cast<double>(first.shape[1] - 1), true});
    case arithmetic_right_shift:
    case logical_left_shift:
    case logical_right_shift:
      return on(1, from_zero_to(width_bits(first.type) - 1));
    case mul:
      return on(2, from_zero_to(0));
    case intdiv:
      return on(1, {1, 100});
    case log:
    case rsqrt:
    case reciprocal:
    case pow:
      return on(0, {0.25, 4});
    case table:
      return first.type == Type::int16 ? on(1, {-16384, 16383}) : std::nullopt;
    case rescale:
      if (operand == 0) return rescalable(graph, op);
      if (operand == 1)
        return op.attributes.scale32 ? InputDomain{0x1p30, 0x1p31 - 1}
                                     : InputDomain{0x1p14, 0x1p15 - 1};
      return op.attributes.scale32 ? InputDomain{31, 38} : InputDomain{15, 22};
    case while_loop:
      return graph.tensors[op.inputs[operand]].count() == 1 &&
                     graph.tensors[op.inputs[operand]].type == Type::int32
                 ? std::optional(from_zero_to(8))
                 : std::nullopt;
    default:
      return std::nullopt;
  }
}

/// The tensors into which the operator passes the values of its operand unchanged.
std::vector<TensorId> copies_of(const Graph& graph, const Operator& op, size_t operand) {
  if (family_of(op.kind) == OpFamily::layout) return op.outputs;
  if (op.kind == OpKind::gather && operand == 0) return op.outputs;
  if (op.kind == OpKind::cast && !is_float(graph.tensors[op.inputs[0]].type) &&
      !is_float(graph.tensors[op.outputs[0]].type)) {
    return op.outputs;
  }
  std::vector<TensorId> copies;
  const size_t skipped = op.kind == OpKind::cond_if ? 1 : 0;
  for (const int32_t block : op.attributes.blocks) {
    const std::vector<TensorId>& inputs = graph.blocks[block].inputs;
    if (operand >= skipped && operand - skipped < inputs.size()) {
      copies.push_back(inputs[operand - skipped]);
    }
  }
  return copies;
}

/// Narrows `domain` to what `demand` allows too. Where they have nothing in common, it stays.
void narrow(std::optional<InputDomain>& domain, const InputDomain& demand) {
  if (!domain) domain = demand;
  const double low = std::max(domain->low, demand.low);
  const double high = std::min(domain->high, demand.high);
  if (low > high) return;
  domain = {low, high, domain->distinct || demand.distinct,
            domain->is_unsigned || demand.is_unsigned};
}

struct Use {
  const Operator* op;
  size_t operand;
};

InputDomain domain_of(const Graph& graph, const std::vector<std::vector<Use>>& uses,
                      TensorId input) {
  std::optional<InputDomain> domain;
  std::vector<bool> seen(graph.tensors.size());
  std::vector<TensorId> pending = {input};
  while (!pending.empty()) {
    const TensorId id = pending.back();
    pending.pop_back();
    if (seen[id]) continue;
    seen[id] = true;
    for (const Use& use : uses[id]) {
      if (const auto demand = demand_of(graph, *use.op, use.operand)) narrow(domain, *demand);
      for (const TensorId copy : copies_of(graph, *use.op, use.operand)) pending.push_back(copy);
    }
  }
  const Type type = graph.tensors[input].type;
  if (domain && !is_float(type)) {
    const Type held = domain->is_unsigned ? unsigned_type(type) : type;
    narrow(domain, {static_cast<double>(lowest(held)), static_cast<double>(highest(held))});
  }
  return domain.value_or(usual_domain(type));
}

}  // namespace

std::vector<InputDomain> input_domains(const Graph& graph) {
  std::vector<std::vector<Use>> uses(graph.tensors.size());
  for (const Block& block : graph.blocks) {
    for (const Operator& op : block.operators) {
      for (size_t operand = 0; operand < op.inputs.size(); ++operand) {
        uses[op.inputs[operand]].push_back({&op, operand});
      }
    }
  }
  std::vector<InputDomain> domains;
  for (const TensorId input : graph.main().inputs) domains.push_back(domain_of(graph, uses, input));
  return domains;
}

bool is_used_as_unsigned(const Graph& graph, TensorId id) {
  const std::vector<Operator>& operators = graph.main().operators;
  return std::any_of(operators.begin(), operators.end(), [&](const Operator& op) {
    return op.kind == OpKind::rescale && ((op.attributes.input_unsigned && op.inputs[0] == id) ||
                                          (op.attributes.output_unsigned && op.outputs[0] == id));
  });
}

}  // namespace tosim
