// The graph after lowering: a list of layers, each a loop nest over views of flat storages. A
// layer's kernel says what it computes, and its operands say which elements each point of its loops
// reads. So the later passes can cut any layer into blocks without knowing its operator. Layers run
// in order.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "compiler/ir/view.h"
#include "model/isa/command.h"
#include "model/tensor/tensor.h"

namespace tosim {

/// Elements of a storage that no layer writes, since they are read from a graph's input instead.
struct GivenPart {
  View elements;
  View source;  ///< Of the same shape, and dense.
};

/// A flat array of elements, which has no address until it is placed.
struct Storage {
  enum class Kind : uint8_t { working, constant, input, output };

  std::string name;
  int64_t element_bytes = 1;
  int64_t count = 0;
  int64_t channels = 0;  ///< The last extent of its tensor; 0 for a constant, or if it has none.
  Kind kind = Kind::working;
  Bytes data;            ///< Of a constant.
  bool in_dram = false;  ///< It never stays on chip: it crosses a jump, or indices address it.
  /// Of a constant that is to be compressed: about what part of its bytes that leaves.
  std::optional<double> coded_share;
  bool is_rewritten = false;       ///< Some element is written more than once.
  bool affects_timing = false;     ///< Its values reach a branch or an index.
  std::optional<GivenPart> given;  ///< The rest of such a storage is made as activation blocks.

  int64_t size_bytes() const { return count * element_bytes; }
  /// Whether a pass may change its layout or do without it.
  bool is_replaceable() const { return kind == Kind::working && !in_dram; }
};

/// Which coordinates along one axis of an operand a layer's loops reach: from `(origin + loop *
/// stride + kernel * dilation) / divisor` to `reach` further. With neither loop, all of them.
struct AxisMap {
  std::optional<int> loop;    ///< The loop that walks along the axis.
  std::optional<int> kernel;  ///< The loop over a window's taps, which needs `loop` too.
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t origin = 0;
  int64_t divisor = 1;
  int64_t reach = 0;  ///< If positive, coordinates outside the axis are clamped; else are padding.
};

/// An input of a layer.
struct Operand {
  View view;
  std::vector<AxisMap> axes;  ///< One for each axis of the view.

  /// A bit for each loop that moves it.
  uint32_t loop_mask() const;
};

/// An operand whose axes are the first loops.
Operand plain_operand(const View& view);

/// Where in an operand's elements the output stage finds one of its values.
struct ChannelField {
  std::optional<int> operand;  ///< Among the layer's inputs; none if the stage has no such value.
  int64_t byte_offset = 0;
};

/// Loops: batch, three of the window, output channel; three of the kernel, input channel.
/// The input's axes are the batch, the window and the channel; the weights' are the batch, the
/// output channel and the four reduced loops.
struct MacKernel {
  static constexpr int kBatchLoop = 0;
  static constexpr int kDepthLoop = 1;
  static constexpr int kRowLoop = 2;
  static constexpr int kColumnLoop = 3;
  static constexpr int kOutputChannelLoop = 4;
  static constexpr int kKernelDepthLoop = 5;
  static constexpr int kKernelRowLoop = 6;
  static constexpr int kKernelColumnLoop = 7;
  static constexpr int kInputChannelLoop = 8;

  MacCommand command;  ///< All that is the same in each block.
  ChannelField bias;
  ChannelField multiplier;
  ChannelField shift;
  std::optional<int> input_scales;  ///< Among the layer's inputs, of which they are the last.
  std::optional<int> weight_scales;
  bool has_terms = true;  ///< False where no tap of a transposed convolution meets the outputs.
};

/// Loops: batch, output row and column; input row and column.
struct FourierKernel {
  FourierTransform transform;
};

/// Each input that is not an immediate takes the next operand.
struct ChainKernel {
  std::vector<ChainInput> inputs;
  std::vector<ChainStep> steps;
};

/// The last loop is the reduced one.
struct ReduceKernel {
  Reduction op;
};

/// Loops: batch, row, column, channel; kernel row and column.
struct PoolKernel {
  Reduction op;
};

/// Loops: batch, row, column, channel.
struct ResizeKernel {
  Resampling op;
};

/// Copies its one input to its output.
struct MoveKernel {
  Type type = Type::int8;
};

struct FillKernel {
  Type type = Type::int8;
  Scalar value;
};

/// Fills each block of its output, and then copies its one input into that, as far as that reaches.
struct PadKernel {
  Type type = Type::int8;
  Scalar value;
};

/// Loops: batch, row, channel. The operands are the indices and, for a scatter, the rows.
struct IndexedKernel {
  View table;
  std::optional<View> marks;  ///< Of a scatter, which has no output but its table.
};

/// A barrier that may jump to the barrier `target`; each has a label of its own.
struct JumpKernel {
  int32_t label = 0;
  BranchCommand::When when = BranchCommand::When::never;
  int32_t target = 0;
  std::optional<View> condition;
};

using Kernel =
    std::variant<MacKernel, FourierKernel, ChainKernel, ReduceKernel, PoolKernel, ResizeKernel,
                 MoveKernel, FillKernel, IndexedKernel, JumpKernel, PadKernel>;

/// An attention whose layers are neighbours: its scores, some of the softmax, and its weighted sum.
enum class AttentionPart : uint8_t { none, scores, softmax, weighted_sum };

/// A loop nest. The parallel loops come first, and the last of them is called the channel loop.
/// Those before it are the pixel loops, and those after it are reduced.
struct Layer {
  std::string name;
  std::vector<std::string> operators;  ///< The TOSA operators that it stands for, for reports.
  Kernel kernel;
  Dims loops;
  int parallel_loops = 1;
  std::vector<Operand> inputs;
  std::optional<View> output;  ///< Over the parallel loops.
  /// The same elements in the graph's tensor, whose `storage` indexes Network::intermediates.
  std::optional<View> logical;
  bool runs_once = false;  ///< Only in the first inference.
  AttentionPart attention = AttentionPart::none;

  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&kernel);
  }

  /// Whether it is a chain or a reduction, of which softmaxes and norms are made.
  bool is_row_wise() const { return as<ChainKernel>() != nullptr || as<ReduceKernel>() != nullptr; }

  /// Calls `visit(view, writes)` for each view of a storage.
  template <typename Self, typename Visit>
  static void for_each_view(Self& layer, const Visit& visit) {
    for (auto& input : layer.inputs) visit(input.view, false);
    if (layer.output) visit(*layer.output, true);
    if (auto* indexed = std::get_if<IndexedKernel>(&layer.kernel)) {
      visit(indexed->table, indexed->marks.has_value());
      if (indexed->marks) visit(*indexed->marks, true);
    }
    if (auto* jump = std::get_if<JumpKernel>(&layer.kernel); jump != nullptr && jump->condition)
      visit(*jump->condition, false);
  }
};

struct Network {
  std::vector<Storage> storages;
  std::vector<Layer> layers;
  std::vector<StorageId> inputs;
  std::vector<StorageId> outputs;
  std::vector<Tensor> intermediates;  ///< The graph's tensors that layers make, without data.

  StorageId add_storage(Storage storage) {
    storages.push_back(std::move(storage));
    return static_cast<StorageId>(storages.size() - 1);
  }
};

/// The layers that read and that write each storage, in order and each once.
struct Uses {
  explicit Uses(const Network& network);

  std::vector<std::vector<int32_t>> readers;
  std::vector<std::vector<int32_t>> writers;
};

/// Whether a layer starts a run of neighbours that share a name, which the user sees as one layer.
bool is_first_of_its_name(const Network& network, size_t layer);

/// Drops the layers whose flag is set, and keeps the order of the rest.
void remove_layers(Network& network, const std::vector<bool>& is_removed);

/// Checks what every pass must keep true: views lie in their storages, nothing writes a constant or
/// an input, and nothing is read before it is written. A failure is a bug in tosim.
void verify(const Network& network);

std::string to_text(const Network& network);

}  // namespace tosim
