#include <cmath>

#include "frontends/workloads/layers.h"

namespace tosim::workloads {
namespace {

Value rearrange(QuantizedGraph& network, OpKind kind, const Value& input, const Shape& shape,
                const Attributes& attributes) {
  return {network.add(kind, {input.id}, network.type_of(input), shape, attributes), shape,
          input.quantization, input.rms};
}

}  // namespace

Value reshape(QuantizedGraph& network, const Value& input, const Shape& shape) {
  return shape == input.shape ? input : rearrange(network, OpKind::reshape, input, shape, {});
}

Value transpose(QuantizedGraph& network, const Value& input, const Shape& permutation) {
  Shape shape;
  for (const int64_t axis : permutation) shape.push_back(input.shape[axis]);
  return rearrange(network, OpKind::transpose, input, shape, {.permutation = permutation});
}

Value slice(QuantizedGraph& network, const Value& input, const Shape& start, const Shape& shape) {
  if (shape == input.shape) return input;
  return rearrange(network, OpKind::slice, input, shape, {.start = start});
}

Value concatenate(QuantizedGraph& network, const Value& first, const Value& second, int32_t axis) {
  const Value matched = requantize(network, second, first.quantization);
  Value result = first;
  result.shape[axis] += second.shape[axis];
  result.id = network.add(OpKind::concat, {first.id, matched.id}, network.type_of(first),
                          result.shape, {.axis = axis});
  const double share =
      static_cast<double>(first.shape[axis]) / static_cast<double>(result.shape[axis]);
  result.rms = std::sqrt(share * first.rms * first.rms + (1 - share) * second.rms * second.rms);
  return result;
}

Value concatenate(QuantizedGraph& network, const std::vector<Value>& parts, int32_t axis) {
  Value result = parts.front();
  if (parts.size() == 1) return result;
  std::vector<TensorId> ids;
  result.shape[axis] = 0;
  for (const Value& part : parts) {
    ids.push_back(requantize(network, part, result.quantization).id);
    result.shape[axis] += part.shape[axis];
  }
  result.id =
      network.add(OpKind::concat, ids, network.type_of(result), result.shape, {.axis = axis});
  return result;
}

Value reverse(QuantizedGraph& network, const Value& input, int32_t axis) {
  return rearrange(network, OpKind::reverse, input, input.shape, {.axis = axis});
}

Value requantize(QuantizedGraph& network, const Value& input, Quantization quantization) {
  const Quantization& from = input.quantization;
  if (from.scale == quantization.scale && from.zero_point == quantization.zero_point) return input;
  return {network.rescale(input.id, {from.scale / quantization.scale}, from.zero_point, Type::int8,
                          quantization.zero_point),
          input.shape, quantization, input.rms};
}

}  // namespace tosim::workloads
