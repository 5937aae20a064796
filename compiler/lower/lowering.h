// The state that the lowerings of all operator families share. It binds each tensor of the graph to
// a view, and builds the network in the order of the operators. The name of an operator that needs
// no layer is passed on to a layer that reads its result, so that the reports still list it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/lower/lower.h"

namespace tosim {

class Lowering {
 public:
  Lowering(const Graph& graph, const Config& config);

  const Graph& graph;
  const Config& config;
  Network network;

  const Tensor& tensor(TensorId id) const { return graph.tensors[id]; }
  /// Where a tensor's elements are. A constant gets its storage when it is first asked for.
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
  /// Likewise for all the inputs of an operator, and then lists the operator itself.
  void credit(Layer& layer, const Operator& op);

  /// Both give the new layer, whose loops follow the target's storage.
  Layer& move(const std::string& name, Type type, const View& from, const View& to);
  Layer& fill(const std::string& name, Type type, Scalar value, const View& to);
  /// An element-wise layer over the axes of `to`, whose steps take the sources in their order.
  Layer& chain(const std::string& name, std::initializer_list<std::pair<Type, View>> sources,
               std::vector<ChainStep> steps, const View& to);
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

  int32_t label_count = 0;               ///< Of the jumps so far.
  std::set<TensorId> written_variables;  ///< Those that may have a value by now.

 private:
  Layer& add_writer(const std::string& name, Kernel kernel, const View& to);
  void lower_operator(const Operator& op);

  // These three have an entry for each tensor.
  std::vector<std::optional<View>> views_;
  std::vector<std::vector<std::string>> uncredited_;  // The operators that no layer lists yet.
  std::vector<const Operator*> only_readers_;

  std::set<const Operator*> absorbed_;
  std::unordered_map<std::string_view, int> name_counts_;
  std::map<TensorId, int32_t> intermediates_;  // Indices into Network::intermediates.
};

inline Dims dims_of(const Tensor& tensor) { return Dims(tensor.shape); }

/// Padding is listed as the amounts before and after each axis in turn.
inline int64_t padding_before(const Attributes& attributes, int axis) {
  return attributes.pad[2 * static_cast<size_t>(axis)];
}

/// For messages: "the CONV2D that makes 'stem'".
std::string describe_operator(const Lowering& lowering, const Operator& op);

/// The view repeated to fill `shape`. Its axes line up with the last of those.
View broadcast(const View& view, const Dims& shape);

/// An operand whose axes follow these loops, one each.
Operand operand_along(const View& view, std::initializer_list<int> loops);

/// The axes of a view's storage order that have more than one element; at least one axis.
Dims moving_axes(const View& view);

// Each of these adds the layers of one operator whose inputs are bound, and binds its results.

/// One layer on the array, with its output stage. A transposed convolution has one for each phase
/// of its stride, and a product with few outputs may have its reduction split.
void lower_dot_product(Lowering& lowering, const Operator& op);
/// One layer on the array for the real part, and one for the imaginary part.
void lower_fourier(Lowering& lowering, const Operator& op);
/// One layer, whose two reduced loops are the window.
void lower_pool(Lowering& lowering, const Operator& op);
/// One layer, whose loops follow the input's storage, with the reduced axis last.
void lower_reduction(Lowering& lowering, const Operator& op);
/// One layer, in which each output reaches two neighbouring rows and columns.
void lower_resize(Lowering& lowering, const Operator& op);
/// A chain of one step, in which a constant of one element is an immediate.
void lower_elementwise(Lowering& lowering, const Operator& op);
/// A chain, which for a cast to a block-scaled type follows two layers that find the scales.
void lower_block_cast(Lowering& lowering, const Operator& op);
/// Moves and fills for CONCAT, PAD and TILE. The rest are views if `compiler.alias_layouts` is on.
void lower_layout(Lowering& lowering, const Operator& op);
/// A layer that reads or writes whole rows of a table in DRAM.
void lower_indexed(Lowering& lowering, const Operator& op);
/// Jumps around the blocks of a branch or a loop, or a move from or to a variable.
void lower_control(Lowering& lowering, const Operator& op);

}  // namespace tosim
