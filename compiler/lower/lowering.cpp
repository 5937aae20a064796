#include "compiler/lower/lowering.h"

#include <utility>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "tosa/graph/operator_table.h"

namespace tosim {

std::string describe_operator(const Lowering& lowering, const Operator& op) {
  return fmt::format("the {} that makes {}", name_of(op.kind),
                     quote(lowering.tensor(op.outputs[0]).name));
}

View broadcast(const View& view, const Dims& shape) {
  View result{.storage = view.storage,
              .offset = view.offset,
              .shape = shape,
              .strides = Dims::filled(shape.size(), 0)};
  for (int back = 1; back <= std::min(view.rank(), shape.size()); ++back) {
    const int axis = view.rank() - back;
    if (view.shape[axis] > 1) result.strides[shape.size() - back] = view.strides[axis];
  }
  return result;
}

Operand operand_along(const View& view, std::initializer_list<int> loops) {
  Operand operand{.view = view};
  for (const int loop : loops) operand.axes.push_back({.loop = loop});
  return operand;
}

Dims moving_axes(const View& view) {
  Dims axes;
  for (const int64_t axis : storage_order(view)) {
    if (view.shape[static_cast<int>(axis)] > 1) axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back(kNewAxis);
  return axes;
}

Lowering::Lowering(const Graph& graph, const Config& config)
    : graph(graph),
      config(config),
      views_(graph.tensors.size()),
      uncredited_(graph.tensors.size()),
      only_readers_(graph.tensors.size()) {
  std::vector<int64_t> use_counts(graph.tensors.size());
  for (const Block& block : graph.blocks) {
    for (const TensorId id : block.outputs) ++use_counts[id];
    for (const Operator& op : block.operators) {
      for (const TensorId id : op.inputs) {
        ++use_counts[id];
        only_readers_[id] = use_counts[id] == 1 ? &op : nullptr;
      }
    }
  }
  for (const Tensor& each : graph.tensors) ++name_counts_[each.name];
}

View Lowering::view_of(TensorId id) {
  const Tensor& constant = tensor(id);
  if (!views_[id])
    views_[id] =
        new_constant(constant.name, size_bytes(constant.type), dims_of(constant), constant.data);
  return *views_[id];
}

void Lowering::alias(const Operator& op, const View& view) {
  std::vector<std::string> names = std::exchange(uncredited_[op.inputs[0]], {});
  names.emplace_back(name_of(op.kind));
  uncredited_[op.outputs[0]] = std::move(names);
  bind(op.outputs[0], view);
}

View Lowering::new_storage(const std::string& name, Type type, const Dims& shape) {
  const StorageId storage = network.add_storage({.name = name,
                                                 .element_bytes = size_bytes(type),
                                                 .count = shape.product(),
                                                 .channels = shape.empty() ? 1 : shape.back()});
  return dense_view(storage, shape);
}

View Lowering::new_constant(const std::string& name, int64_t element_bytes, const Dims& shape,
                            Bytes data) {
  ensure(data.size() == shape.product() * element_bytes, "a tensor without a source is a constant");
  const StorageId storage = network.add_storage({.name = name,
                                                 .element_bytes = element_bytes,
                                                 .count = shape.product(),
                                                 .kind = Storage::Kind::constant,
                                                 .data = std::move(data)});
  return dense_view(storage, shape);
}

View Lowering::define(TensorId id, const Dims& order) {
  View view = new_storage(tensor(id).name, tensor(id).type, dims_of(tensor(id)));
  int64_t stride = 1;
  for (int place = order.size() - 1; place >= 0; --place) {
    if (order[place] == kNewAxis) continue;
    const int axis = static_cast<int>(order[place]);
    view.strides[axis] = stride;
    stride *= view.shape[axis];
  }
  bind(id, view);
  return view;
}

void Lowering::credit(Layer& layer, TensorId input) {
  for (std::string& name : std::exchange(uncredited_[input], {}))
    layer.operators.push_back(std::move(name));
}

void Lowering::credit(Layer& layer, const Operator& op) {
  for (const TensorId id : op.inputs) credit(layer, id);
  layer.operators.emplace_back(name_of(op.kind));
}

Layer& Lowering::add_layer(const std::string& name, Kernel kernel) {
  return network.layers.emplace_back(Layer{.name = name, .kernel = std::move(kernel)});
}

Layer& Lowering::add_layer(const Operator& op, Kernel kernel) {
  Layer& layer = add_layer(tensor(op.outputs[0]).name, std::move(kernel));
  credit(layer, op);
  return layer;
}

void Lowering::record(Layer& layer, TensorId id, View part) {
  if (name_counts_[tensor(id).name] > 1) return;  // The name is all that ties it to the graph.
  const auto [entry, is_new] = intermediates_.emplace(id, network.intermediates.size());
  if (is_new)
    network.intermediates.push_back(
        {.name = tensor(id).name, .type = tensor(id).type, .shape = tensor(id).shape});
  part.storage = entry->second;
  layer.logical = part;
}

Layer& Lowering::add_writer(const std::string& name, Kernel kernel, const View& to) {
  Layer& layer = add_layer(name, std::move(kernel));
  layer.output = pick_axes(to, moving_axes(to));
  layer.loops = layer.output->shape;
  layer.parallel_loops = layer.loops.size();
  return layer;
}

Layer& Lowering::move(const std::string& name, Type type, const View& from, const View& to) {
  Layer& layer = add_writer(name, MoveKernel{.type = type}, to);
  layer.inputs = {plain_operand(pick_axes(from, moving_axes(to)))};
  return layer;
}

Layer& Lowering::fill(const std::string& name, Type type, Scalar value, const View& to) {
  return add_writer(name, FillKernel{.type = type, .value = value}, to);
}

Layer& Lowering::chain(const std::string& name,
                       std::initializer_list<std::pair<Type, View>> sources,
                       std::vector<ChainStep> steps, const View& to) {
  ChainKernel kernel{.steps = std::move(steps)};
  for (const auto& [type, view] : sources) kernel.inputs.push_back({.type = type});
  Layer& layer = add_writer(name, std::move(kernel), to);
  for (const auto& [type, view] : sources)
    layer.inputs.push_back(plain_operand(pick_axes(broadcast(view, to.shape), moving_axes(to))));
  return layer;
}

View Lowering::copy_of(TensorId id) {
  const View from = view_of(id);
  const View to = new_storage(tensor(id).name, tensor(id).type, from.shape);
  Layer& layer = move(tensor(id).name, tensor(id).type, from, to);
  credit(layer, id);
  return to;
}

View Lowering::view_as(TensorId id, const Dims& shape) {
  const std::optional<View> view = reshaped(view_of(id), shape);
  return view ? *view : *reshaped(copy_of(id), shape);
}

void Lowering::lower_operator(const Operator& op) {
  switch (family_of(op.kind)) {
    case OpFamily::dot_product:
      return lower_dot_product(*this, op);
    case OpFamily::fourier:
      return lower_fourier(*this, op);
    case OpFamily::pool:
      return lower_pool(*this, op);
    case OpFamily::reduction:
      return lower_reduction(*this, op);
    case OpFamily::resize:
      return lower_resize(*this, op);
    case OpFamily::elementwise:
      return lower_elementwise(*this, op);
    case OpFamily::block_cast:
      return lower_block_cast(*this, op);
    case OpFamily::layout:
      return lower_layout(*this, op);
    case OpFamily::indexed:
      return lower_indexed(*this, op);
    default:
      return lower_control(*this, op);
  }
}

std::vector<View> Lowering::lower_block(int32_t number) {
  for (const Operator& op : graph.blocks[number].operators) {
    const bool is_absorbed = absorbed_.erase(&op) > 0;
    if (!is_absorbed) lower_operator(op);
  }
  std::vector<View> outputs;
  for (const TensorId id : graph.blocks[number].outputs) outputs.push_back(view_of(id));
  return outputs;
}

}  // namespace tosim
