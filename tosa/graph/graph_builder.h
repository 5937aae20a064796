#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tosa/graph/graph.h"

namespace tosim {

/// Builds a graph in code. Operators take the operands that OpKind lists for a checked graph, and
/// mean what they do in TOSA 1.1. An empty tensor name is replaced by a unique one.
class GraphBuilder {
 public:
  GraphBuilder();

  /// Adds an input to the current block.
  TensorId input(std::string name, Type type, Shape shape);
  TensorId constant(std::string name, Type type, Shape shape, Bytes data);
  /// `values` are rounded to a float type, and must fit an integer type.
  TensorId constant_of(Type type, Shape shape, const std::vector<double>& values);
  TensorId variable(std::string name, Type type, Shape shape, Bytes initial_value = {});
  /// A tensor for an operator with several outputs to write.
  TensorId declare(std::string name, Type type, Shape shape);

  /// Adds an operator with one output, which it returns.
  TensorId add(OpKind kind, std::vector<TensorId> inputs, Type type, Shape shape,
               Attributes attributes = {}, std::string name = {});
  void add(Operator op);
  /// Adds an output to the current block.
  void output(TensorId id);

  /// Makes a new block the current one until end_block(). Returns its number for
  /// Attributes::blocks. A block sees only its own tensors, the constants and the variables.
  int32_t begin_block(std::string name);
  void end_block();

  /// The reference lasts until the next tensor is added.
  const Tensor& tensor(TensorId id) const { return graph_.tensors[id]; }

  /// Checks the graph as read_graph() does, with the types that any version of TOSA allows.
  Graph finish();

 private:
  Block& current_block() { return graph_.blocks[open_blocks_.back()]; }

  Graph graph_;
  std::vector<int32_t> open_blocks_;
};

}  // namespace tosim
