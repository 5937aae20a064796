#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/lower/lower.h"

namespace tosim {

/// What the lowerings of all families work with.
class Lowering {
 public:
  Lowering(const Graph& graph, const Config& config);

  const Graph& graph;
  const Config& config;
  Network network;

  const Tensor& tensor(TensorId id) const { return graph.tensors[id]; }
  /// Where a tensor's elements are.
  View view_of(TensorId id);
  void bind(TensorId id, const View& view) { views_[id] = view; }
  /// Binds the result of an operator that needs no layer; the layer that reads it gets its name.
  void alias(const Operator& op, const View& view);

  View new_storage(const std::string& name, Type type, const Dims& shape);
  View new_constant(const std::string& name, int64_t element_bytes, const Dims& shape, Bytes data);
  /// A new storage for a tensor, bound to it, with the axes in the given order if there is one.
  View define(TensorId id, const Dims& order = {});

  /// Starts a layer that makes the operator's result. It stays valid until the next is added.
  Layer& add_layer(const Operator& op, Kernel kernel);
  Layer& add_layer(const std::string& name, Kernel kernel);
  /// Says that the layer's output is `part` of the dense tensor.
  void record(Layer& layer, TensorId id, View part);
  /// Lets the layer list the operators that led to its input without a layer of their own.
  void credit(Layer& layer, TensorId input);

  /// Both give the new layer, whose loops follow the target's storage.
  Layer& move(const std::string& name, Type type, const View& from, const View& to);
  Layer& fill(const std::string& name, Type type, Scalar value, const View& to);
  /// A dense copy of the tensor.
  View copy_of(TensorId id);
  /// The tensor in another shape, copied only if it has to be.
  View view_as(TensorId id, const Dims& shape);

  /// The operator that reads the tensor, if it is the only use.
  const Operator* only_reader(TensorId id) const { return only_readers_[id]; }
  /// Marks an operator as done by an earlier one's layer.
  void absorb(const Operator& op) { absorbed_.insert(&op); }

  /// Lowers a block whose inputs are bound, and gives its outputs.
  std::vector<View> lower_block(int32_t number);

  int32_t label_count = 0;
  std::set<TensorId> written_variables;

 private:
  void lower_operator(const Operator& op);

  std::vector<std::optional<View>> views_;
  std::vector<std::vector<std::string>> uncredited_;
  std::vector<const Operator*> only_readers_;
  std::set<const Operator*> absorbed_;
  std::unordered_map<std::string_view, int> name_counts_;
  std::map<TensorId, int32_t> intermediates_;
};

inline Dims dims_of(const Tensor& tensor) { return Dims(tensor.shape); }

/// The axes of a view's storage order that have more than one element; at least one axis.
Dims moving_axes(const View& view);

void lower_dot_product(Lowering& lowering, const Operator& op);
void lower_fourier(Lowering& lowering, const Operator& op);
void lower_pool(Lowering& lowering, const Operator& op);
void lower_reduction(Lowering& lowering, const Operator& op);
void lower_resize(Lowering& lowering, const Operator& op);
void lower_elementwise(Lowering& lowering, const Operator& op);
void lower_layout(Lowering& lowering, const Operator& op);
void lower_indexed(Lowering& lowering, const Operator& op);
void lower_control(Lowering& lowering, const Operator& op);

}  // namespace tosim
