#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tosa/graph/operator_table.h"
#include "tosa/graph/type_modes.h"
#include "tosa/rules/rules.h"

namespace tosim {
namespace {

void check_types(const Subject& subject) {
  const Operator& op = subject.op;
  if (row_of(op.kind).modes.empty()) return;
  const bool has_weights = family_of(op.kind) == OpFamily::dot_product;
  const bool has_sums = has_weights || op.kind == OpKind::avg_pool2d;
  const OperandTypes types{
      .input = subject.input(op.kind == OpKind::select ? 1 : 0).type,
      .weight = has_weights ? std::optional(subject.input(1).type) : std::nullopt,
      .output = subject.output().type,
      .accumulator = has_sums ? op.attributes.accumulator_type : subject.output().type};
  const TosaVersion version = subject.graph.version;
  if (takes_types(op.kind, version, types)) return;
  subject.error_if(true, "its types are {}, but TOSA {} has only: {}", to_text(types),
                   name_of(version), describe_modes(op.kind, version));
}

}  // namespace

void check_operator(const Graph& graph, const Operator& op) {
  const Subject subject{graph, op};
  const OperatorRow& row = row_of(op.kind);
  if (op.kind == OpKind::concat) {
    subject.require_counts(std::max<size_t>(1, op.inputs.size()), 1);
  } else if (row.inputs != kAnyCount) {
    const int scales = (op.attributes.input_scaled ? 1 : 0) + (op.attributes.weight_scaled ? 1 : 0);
    subject.require_counts(row.inputs + scales, output_count(op.kind));
  }
  check_types(subject);
  switch (row.family) {
    case OpFamily::dot_product:
      return check_dot_product(subject);
    case OpFamily::fourier:
      return check_fourier(subject);
    case OpFamily::pool:
      return check_pool(subject);
    case OpFamily::reduction:
      return check_reduction(subject);
    case OpFamily::resize:
      return check_resize(subject);
    case OpFamily::elementwise:
      return check_elementwise(subject);
    case OpFamily::block_cast:
      return check_block_cast(subject);
    case OpFamily::layout:
      return check_layout(subject);
    case OpFamily::indexed:
      return check_indexed(subject);
    case OpFamily::control:
      return check_control(subject);
    case OpFamily::declaration:
      if (op.kind == OpKind::dim) subject.axis(subject.input().shape.size());
  }
}

}  // namespace tosim
