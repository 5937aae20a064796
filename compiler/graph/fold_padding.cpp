#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/graph/clean_up.h"
#include "model/numeric/ranges.h"

namespace tosim {
namespace {

/// A list of padding has an amount before and an amount after each axis.
constexpr size_t kSidesPerAxis = 2;

/// Batch, height, width and channel.
constexpr size_t kLeastImageRank = 4;

/// Whether an element of this value adds nothing to the window's result. An average counts it.
bool is_neutral(const Graph& graph, const Operator& window, Scalar value) {
  const Type type = graph.tensors[window.inputs[0]].type;
  if (window.kind == OpKind::max_pool2d) return !is_float(type) && value.integer == lowest(type);
  if (window.kind != OpKind::conv2d && window.kind != OpKind::conv3d &&
      window.kind != OpKind::depthwise_conv2d)
    return false;
  if (window.attributes.input_scaled) return false;    // Its scales would keep their padding.
  return value.integer == window.attributes.input_zp;  // For floats, both are all zero bits.
}

/// Whether the padding is that of an image, and leaves its batch and its channels alone.
bool pads_only_space(const Shape& amounts) {
  const size_t count = amounts.size();
  if (count < kLeastImageRank * kSidesPerAxis) return false;
  const int64_t batch_padding = amounts[0] + amounts[1];
  const int64_t channel_padding = amounts[count - 2] + amounts[count - 1];
  return batch_padding + channel_padding == 0;
}

/// Lets `window` read the PAD's input and do the padding itself, if it can.
void fold_into(const Graph& graph, const Operator& pad, Operator& window) {
  const Shape& amounts = pad.attributes.pad;
  if (!pads_only_space(amounts) || !is_neutral(graph, window, pad.attributes.pad_value)) return;
  for (size_t side = kSidesPerAxis; side < amounts.size() - kSidesPerAxis; ++side)
    window.attributes.pad[side - kSidesPerAxis] += amounts[side];
  window.inputs[0] = pad.inputs[0];
}

/// Makes a SLICE of a PAD into a PAD of a SLICE, which a later window may then fold. `op` becomes
/// the new PAD, and the new SLICE is returned. A slice of nothing but padding is left alone.
std::optional<Operator> swap_with_slice(Graph& graph, const Operator& pad, Operator& op) {
  const Tensor& source = graph.tensors[pad.inputs[0]];
  const Tensor& result = graph.tensors[op.outputs[0]];
  Tensor unpadded{.name = result.name + "/unpadded", .type = source.type};
  const auto unpadded_id = static_cast<TensorId>(graph.tensors.size());
  Operator slice{.kind = OpKind::slice, .inputs = pad.inputs, .outputs = {unpadded_id}};
  Operator padding{.kind = OpKind::pad,
                   .inputs = {unpadded_id},
                   .outputs = op.outputs,
                   .attributes = pad.attributes};
  for (size_t axis = 0; axis < source.shape.size(); ++axis) {
    // The slice in the coordinates of the source, and the part of it that lies in the source.
    const int64_t begin = op.attributes.start[axis] - pad.attributes.pad[kSidesPerAxis * axis];
    const int64_t end = begin + result.shape[axis];
    const int64_t inner_begin = std::max<int64_t>(0, begin);
    const int64_t inner_end = std::min(end, source.shape[axis]);
    if (inner_end <= inner_begin) return std::nullopt;
    slice.attributes.start.push_back(inner_begin);
    unpadded.shape.push_back(inner_end - inner_begin);
    padding.attributes.pad[kSidesPerAxis * axis] = inner_begin - begin;
    padding.attributes.pad[kSidesPerAxis * axis + 1] = end - inner_end;
  }
  graph.tensors.push_back(std::move(unpadded));
  op = std::move(padding);
  return slice;
}

}  // namespace

void fold_padding(Graph& graph) {
  for (Block& block : graph.blocks) {
    std::vector<Operator> operators;
    std::map<TensorId, size_t> pads;  // For each result of a PAD, the PAD's place in `operators`.
    for (Operator& op : block.operators) {
      if (!op.inputs.empty() && pads.contains(op.inputs[0])) {
        const Operator& pad = operators[pads.at(op.inputs[0])];
        if (op.kind != OpKind::slice) {
          fold_into(graph, pad, op);
        } else if (std::optional<Operator> slice = swap_with_slice(graph, pad, op)) {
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
