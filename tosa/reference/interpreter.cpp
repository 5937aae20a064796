#include "tosa/reference/interpreter.h"

#include "model/base/spelling.h"
#include "tosa/graph/operator_table.h"
#include "tosa/reference/block_casts.h"
#include "tosa/reference/data_movement.h"
#include "tosa/reference/dot_products.h"
#include "tosa/reference/elementwise.h"
#include "tosa/reference/fourier.h"
#include "tosa/reference/reductions.h"
#include "tosa/reference/resize.h"

namespace tosim {
namespace {

bool is_true(const Tensor& condition) { return condition.at(0).integer != 0; }

class Interpreter {
 public:
  Interpreter(const Graph& graph, const InterpreterOptions& options)
      : graph_(graph), options_(options), last_readers_(graph.tensors.size()) {
    for (const Tensor& tensor : graph.tensors) values_.push_back(tensor.data);
    for (const Block& block : graph.blocks) {
      for (const Operator& op : block.operators) {
        for (const TensorId id : op.inputs) last_readers_[id] = values_[id].empty() ? &op : nullptr;
      }
    }
    for (const Block& block : graph.blocks) {
      for (const TensorId id : block.outputs) last_readers_[id] = nullptr;
    }
    for (const TensorId id : graph.variables) last_readers_[id] = nullptr;
  }

  std::vector<Tensor> run_block(int32_t number, std::span<const Tensor> inputs) {
    const Block& block = graph_.blocks[number];
    assign(block.inputs, inputs);
    for (const Operator& op : block.operators) run_operator(op);
    return values_of(block.outputs);
  }

 private:
  void assign(const std::vector<TensorId>& ids, std::span<const Tensor> values) {
    ensure(ids.size() == values.size(), "there is a value for each tensor");
    for (size_t index = 0; index < ids.size(); ++index) {
      ensure(values[index].data.size() == graph_.tensors[ids[index]].byte_count(),
             "a value has the size of its tensor");
      values_[ids[index]] = values[index].data;
    }
  }

  std::vector<Tensor> values_of(const std::vector<TensorId>& ids) const {
    std::vector<Tensor> tensors;
    for (const TensorId id : ids) {
      tensors.push_back(graph_.tensors[id]);
      tensors.back().data = values_[id];
    }
    return tensors;
  }

  void run_operator(const Operator& op) {
    const std::vector<Tensor> inputs = values_of(op.inputs);
    assign(op.outputs, family_of(op.kind) == OpFamily::control
                           ? run_control(op, inputs)
                           : interpret_operator(graph_, op, inputs));
    if (options_.after_operator) {
      std::vector<Tensor> results = values_of(op.outputs);
      options_.after_operator(op, inputs, results);
      assign(op.outputs, results);
    }
    for (const TensorId id : op.inputs) {
      if (last_readers_[id] == &op) values_[id] = {};
    }
  }

  std::vector<Tensor> run_control(const Operator& op, const std::vector<Tensor>& inputs) {
    if (op.kind == OpKind::while_loop) return run_loop(op, inputs);
    if (op.kind == OpKind::cond_if) {
      return run_block(op.attributes.blocks[is_true(inputs[0]) ? 0 : 1],
                       std::span(inputs).subspan(1));
    }
    if (inputs[0].data.empty()) {
      fail(Failure::unpredictable,
           "{} of {}: the variable has no initial value, and was not written", name_of(op.kind),
           quote(inputs[0].name));
    }
    return inputs;
  }

  std::vector<Tensor> run_loop(const Operator& op, std::vector<Tensor> carried) {
    const std::vector<int32_t>& blocks = op.attributes.blocks;
    for (int64_t iteration = 0; is_true(run_block(blocks[0], carried)[0]); ++iteration) {
      if (iteration == options_.loop_limit) {
        fail(Failure::bad_input, "the WHILE_LOOP of {} has not ended at the limit of {} iterations",
             quote(graph_.blocks[blocks[1]].name), options_.loop_limit);
      }
      carried = run_block(blocks[1], carried);
    }
    return carried;
  }

  const Graph& graph_;
  const InterpreterOptions& options_;
  std::vector<Bytes> values_;
  /// The operator after which a value can be freed; null for one that must stay.
  std::vector<const Operator*> last_readers_;
};

}  // namespace

std::vector<Tensor> interpret(const Graph& graph, std::span<const Tensor> inputs,
                              const InterpreterOptions& options) {
  Interpreter interpreter(graph, options);
  for (int64_t inference = 1; inference < options.inferences; ++inference)
    interpreter.run_block(0, inputs);
  return interpreter.run_block(0, inputs);
}

std::vector<Tensor> interpret_operator(const Graph& graph, const Operator& op,
                                       std::span<const Tensor> inputs) {
  const Evaluation evaluation{graph, op, inputs};
  switch (family_of(op.kind)) {
    case OpFamily::dot_product:
      return {interpret_dot_product(evaluation)};
    case OpFamily::fourier:
      return interpret_fourier(evaluation);
    case OpFamily::pool:
    case OpFamily::reduction:
      return {interpret_reduction(evaluation)};
    case OpFamily::resize:
      return {interpret_resize(evaluation)};
    case OpFamily::elementwise:
      return {interpret_elementwise(evaluation)};
    case OpFamily::block_cast:
      return interpret_block_cast(evaluation);
    case OpFamily::layout:
      return {interpret_layout(evaluation)};
    case OpFamily::indexed:
      return {op.kind == OpKind::scatter ? interpret_scatter(evaluation)
                                         : interpret_gather(evaluation)};
    default:
      fail(Failure::fault, "internal error: {} cannot be interpreted alone", name_of(op.kind));
  }
}

}  // namespace tosim
