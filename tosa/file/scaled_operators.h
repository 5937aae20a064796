#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tosa/file/fields.h"
#include "tosa/graph/graph.h"

/// TOSA 1.1 has two ways to scale in blocks: tensors whose type includes their scales, and the
/// _BLOCK_SCALED operators, which take the scales as operands. Both become the same in a checked
/// graph. The scales are taken off an operator, it is read like any other, and they are put back.
namespace tosim {

/// The scales of each tensor whose type has them.
using ScalesOfTensors = std::map<TensorId, TensorId>;

/// For each of an operator's inputs and outputs.
struct OperandScales {
  std::vector<std::optional<TensorId>> inputs;
  std::vector<std::optional<TensorId>> outputs;

  bool of_input(size_t number) const { return number < inputs.size() && inputs[number]; }
};

/// Leaves `op` with the file's operands but for the scales.
OperandScales take_scales(const Graph& graph, Operator& op, const Fields& entry,
                          const ScalesOfTensors& known);

/// The operators that do what a settled `op` does to the values and to the scales. One that only
/// moves elements becomes two.
std::vector<Operator> put_scales_back(const Graph& graph, Operator op, const OperandScales& scales);

/// `ids` with the scales of each after it.
std::vector<TensorId> with_scales(const std::vector<TensorId>& ids, const ScalesOfTensors& known);

}  // namespace tosim
