#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/graph/clean_up.h"
#include "model/numeric/ranges.h"

namespace tosim {
namespace {

/// Whether an element of this value adds nothing to the window's result. An average counts it.
bool is_neutral(const Graph& graph, const Operator& window, Scalar value) {
  const Type type = graph.tensors[window.inputs[0]].type;
  if (window.kind == OpKind::max_pool2d) return !is_float(type) && value.integer == lowest(type);
  if (window.kind != OpKind::conv2d && window.kind != OpKind::conv3d &&
      window.kind != OpKind::depthwise_conv2d)
    return false;
  return value.integer == window.attributes.input_zp;  // For floats, both are all zero bits.
}

void fold_into(const Graph& graph, const Operator& pad, Operator& window) {
  const Shape& amounts = pad.attributes.pad;
  const size_t count = amounts.size();
  if (count < 8 || amounts[0] + amounts[1] + amounts[count - 2] + amounts[count - 1] != 0 ||
      !is_neutral(graph, window, pad.attributes.pad_value))
    return;
  for (size_t side = 0; side + 4 < count; ++side) window.attributes.pad[side] += amounts[side + 2];
  window.inputs[0] = pad.inputs[0];
}

/// Makes a SLICE of a PAD into a PAD of a SLICE, and returns the latter.
std::optional<Operator> swap_with_slice(Graph& graph, const Operator& pad, Operator& op) {
  Tensor part = graph.tensors[pad.inputs[0]];
  const Tensor& result = graph.tensors[op.outputs[0]];
  Operator slice{OpKind::slice, pad.inputs, {static_cast<TensorId>(graph.tensors.size())}};
  Operator padding{OpKind::pad, slice.outputs, op.outputs, pad.attributes};
  for (size_t axis = 0; axis < part.shape.size(); ++axis) {
    const int64_t begin = op.attributes.start[axis] - pad.attributes.pad[2 * axis];
    const int64_t end = begin + result.shape[axis];
    const int64_t first = slice.attributes.start.emplace_back(std::max<int64_t>(0, begin));
    part.shape[axis] = std::min(end, part.shape[axis]) - first;
    if (part.shape[axis] <= 0) return std::nullopt;
    padding.attributes.pad[2 * axis] = first - begin;
    padding.attributes.pad[2 * axis + 1] = end - first - part.shape[axis];
  }
  graph.tensors.push_back({result.name + "/unpadded", part.type, part.shape});
  op = std::move(padding);
  return slice;
}

}  // namespace

void fold_padding(Graph& graph) {
  for (Block& block : graph.blocks) {
    std::vector<Operator> operators;
    std::map<TensorId, size_t> pads;
    for (Operator& op : block.operators) {
      if (const auto pad = op.inputs.empty() ? pads.end() : pads.find(op.inputs[0]);
          pad != pads.end()) {
        if (op.kind != OpKind::slice) {
          fold_into(graph, operators[pad->second], op);
        } else if (auto slice = swap_with_slice(graph, operators[pad->second], op)) {
          operators.push_back(std::move(*slice));
        }
      }
      if (op.kind == OpKind::pad) pads[op.outputs[0]] = operators.size();
      operators.push_back(std::move(op));
    }
    block.operators = std::move(operators);
  }
}

}  // namespace tosim
