#include "tosa/graph/describe_graph.h"

#include <fmt/format.h>

#include <vector>

#include "model/base/spelling.h"
#include "model/base/text_table.h"
#include "tosa/graph/operator_table.h"

namespace tosim {
namespace {

std::string list(const Graph& graph, const std::vector<TensorId>& ids) {
  std::vector<std::string> parts;
  for (const TensorId id : ids) {
    const Tensor& tensor = graph.tensors[id];
    parts.push_back(fmt::format("{}{} {} {}", tensor.data.empty() ? "" : "constant ",
                                quote(tensor.name), name_of(tensor.type), to_text(tensor.shape)));
  }
  return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string attributes_text(const Attributes& attributes) {
  std::string text;
  const auto add = [&](const char* name, const Shape& values) {
    if (!values.empty()) text += fmt::format(" {}={}", name, to_text(values));
  };
  add("kernel", attributes.kernel);
  add("stride", attributes.stride);
  add("dilation", attributes.dilation);
  add("pad", attributes.pad);
  add("perms", attributes.permutation);
  add("start", attributes.start);
  add("scale", attributes.scale);
  if (attributes.axis != 0) text += fmt::format(" axis={}", attributes.axis);
  return text;
}

}  // namespace

int64_t count_macs(const Graph& graph, const Operator& op) {
  const OpFamily family = family_of(op.kind);
  if (family != OpFamily::dot_product && family != OpFamily::fourier) return 0;
  const Tensor& input = graph.tensors[op.inputs[0]];
  const int64_t outputs = graph.tensors[op.outputs[0]].count();
  if (family == OpFamily::fourier)
    return 2 * outputs * input.shape[1] * input.shape[2] * std::ssize(op.inputs);
  const Tensor& weight = graph.tensors[op.inputs[1]];
  switch (op.kind) {
    case OpKind::matmul:
    case OpKind::matmul_t:
      return outputs * input.shape.back();
    case OpKind::depthwise_conv2d:
      return outputs * weight.shape[0] * weight.shape[1];
    case OpKind::transpose_conv2d: {
      int64_t macs = input.shape[0] * weight.shape[0] * weight.shape[3];
      for (size_t axis = 1; axis < 3; ++axis) {
        const int64_t extent = graph.tensors[op.outputs[0]].shape[axis];
        const int64_t stride = op.attributes.stride[axis - 1];
        int64_t taps = 0;
        for (int64_t output = 0; output < extent; ++output) {
          const int64_t phase =
              ((output - op.attributes.pad[2 * axis - 2]) % stride + stride) % stride;
          taps += (weight.shape[axis] - phase + stride - 1) / stride;
        }
        macs *= taps;
      }
      return macs;
    }
    default:
      return outputs * (weight.count() / weight.shape[0]);
  }
}

int64_t count_macs(const Graph& graph) {
  int64_t macs = 0;
  for (const Block& block : graph.blocks) {
    for (const Operator& op : block.operators) macs += count_macs(graph, op);
  }
  return macs;
}

std::string describe_graph(const Graph& graph) {
  std::string text =
      fmt::format("TOSA {}, {} MACs\n", name_of(graph.version), with_commas(count_macs(graph)));
  for (const Block& block : graph.blocks) {
    text +=
        fmt::format("\nBlock {}, {} operators\n  inputs:  {}\n  outputs: {}\n", quote(block.name),
                    block.operators.size(), list(graph, block.inputs), list(graph, block.outputs));
    int64_t number = 0;
    for (const Operator& op : block.operators) {
      text += fmt::format("{:5}  {}{} -> {}\n         from {}\n", number++, name_of(op.kind),
                          attributes_text(op.attributes), list(graph, op.outputs),
                          list(graph, op.inputs));
    }
  }
  return text;
}

}  // namespace tosim
