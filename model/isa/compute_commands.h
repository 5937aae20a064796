#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/base/dims.h"
#include "model/numeric/dot_product.h"
#include "model/numeric/element_op.h"
#include "model/numeric/reduction.h"
#include "model/numeric/resampling.h"

/// Commands of the MAC array and the vector unit. Every address is in the SRAM of the command's
/// own tile, at any alignment. Strides are in bytes unless stated, and may be negative or zero for
/// what is read. A command's output never overlaps its inputs.
namespace tosim {

/// Along one axis, output `o` and kernel position `k` read input `origin + o * stride +
/// k * dilation`. Coordinates outside [0, inputs) are padding, which adds no term.
struct WindowAxis {
  int64_t outputs = 1;
  int64_t kernel = 1;  ///< May be 0: a sum without terms.
  int64_t stride = 1;
  int64_t dilation = 1;  ///< May be negative.
  int64_t origin = 0;
  int64_t inputs = 1;  ///< May be 0: all is padding.
  int64_t input_stride = 0;
  int64_t output_stride = 0;

  bool operator==(const WindowAxis&) const = default;
};

/// Outputs over three window axes and then channels.
struct Window {
  std::array<WindowAxis, 3> axes;
  int64_t channels = 1;
  int64_t input_address = 0;
  int64_t input_channel_stride = 0;
  int64_t output_address = 0;
  int64_t output_channel_stride = 0;

  bool operator==(const Window&) const = default;
};

/// Where a command stands in a reduction that several commands share.
struct Carry {
  bool first = true;  ///< Starts afresh, rather than from the carried state.
  bool last = true;   ///< Writes the output, rather than the carried state.

  bool operator==(const Carry&) const = default;
};

/// One value for each output channel.
struct ChannelValues {
  Type type = Type::int32;
  int64_t address = 0;
  int64_t stride = 0;

  bool operator==(const ChannelValues&) const = default;
};

struct OutputRescale {
  ElementOp op;
  ChannelValues multiplier;
  ChannelValues shift;

  bool operator==(const OutputRescale&) const = default;
};

/// Several products of one shape, whose operands lie these many bytes apart.
struct MacBatch {
  int64_t count = 1;
  int64_t input_stride = 0;
  int64_t weight_stride = 0;
  int64_t output_stride = 0;

  bool operator==(const MacBatch&) const = default;
};

/// Where the fp8ue8m0 scales of a block-scaled operand lie, one for kScaleBlock input channels.
struct BlockScales {
  int64_t address = 0;
  std::array<int64_t, 3> strides{};  ///< Along the input's window axes, or the weights' kernel.
  int64_t block_stride = 0;
  int64_t output_stride = 0;  ///< Of the weights' output channels.
  bool operator==(const BlockScales&) const = default;
};

/// Windowed dot products: kernel positions in row-major order, input channels innermost. The last
/// command of a reduction adds the bias, narrows to `result_type`, rescales, clamps and stores.
///
/// A command that is both first and last may have any size: the array takes it in passes that fit
/// the accumulators. Any other keeps all its sums there, for the next command of the queue.
struct MacCommand {
  Window window;
  Carry carry;
  Type input_type = Type::int8;
  Type weight_type = Type::int8;
  Type accumulator_type = Type::int32;
  Type result_type = Type::int32;
  int32_t input_zero_point = 0;
  int32_t weight_zero_point = 0;
  int64_t input_channels = 1;  ///< In each sum; 1 if depthwise.
  /// If positive, the command is depthwise: output channel `c` reads only input channel
  /// `(depth_phase + c) / depth_multiplier`.
  int64_t depth_multiplier = 0;
  int64_t depth_phase = 0;
  int64_t weight_address = 0;
  bool packed_weights = false;  ///< Weights of 4 or 6 bits lie without gaps.
  /// Weight strides count elements: along the three kernel axes, input and output channels.
  std::array<int64_t, 3> weight_kernel_strides{};
  int64_t weight_input_stride = 0;
  int64_t weight_output_stride = 0;
  /// Padding is an input of zero rather than no term, which shows where a float weight is not
  /// finite.
  bool pads_with_zeros = false;
  std::optional<ChannelValues> bias;
  std::optional<OutputRescale> rescale;
  std::optional<ElementOp> clamp;
  /// If positive, the weights are pruned to 2 of 4, and so many of them lie in one record.
  int64_t sparse_group = 0;
  std::optional<MacBatch> batch;  ///< Only if the command is both first and last.
  std::optional<BlockScales> input_scales;
  std::optional<BlockScales> weight_scales;
  bool narrows_before_bias = false;  ///< The bias is added in `result_type`.

  /// Float depthwise sums start from the bias, as those of Arm's reference model do.
  bool starts_from_bias() const {
    return depth_multiplier > 0 && is_float(accumulator_type) && !narrows_before_bias;
  }
  bool reads_bias() const { return bias && (starts_from_bias() ? carry.first : carry.last); }
  bool has_scales() const { return input_scales || weight_scales; }
  Type output_type() const { return rescale ? rescale->op.output_type : result_type; }
  bool operator==(const MacCommand&) const = default;
};

/// Bytes of accumulator memory that one sum takes.
constexpr int64_t accumulator_bytes(Type type) { return type == Type::int48 ? 8 : 4; }

/// An fp32 rectangle of one plane.
struct Plane {
  int64_t address = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;

  bool operator==(const Plane&) const = default;
};

/// Adds the terms of a rectangle of inputs, in row-major order, to the sums of a rectangle of
/// outputs. The array makes the twiddle factors itself, and carries sums as for a MacCommand.
struct FourierCommand {
  FourierTransform transform;
  Carry carry;
  FourierPoint input_origin;
  FourierPoint input_extent;
  FourierPoint output_origin;
  FourierPoint output_extent;
  Plane real;
  Plane imaginary;
  Plane output;

  bool operator==(const FourierCommand&) const = default;
};

struct ChainInput {
  enum class Kind : uint8_t { strided, immediate, table };
  Kind kind = Kind::strided;
  Type type = Type::int8;
  int64_t address = 0;  ///< Of a strided input, or of a dense table.
  Dims strides;
  Scalar immediate;

  bool operator==(const ChainInput&) const = default;
};

struct ChainStep {
  ElementOp op;
  /// Value numbers: first the chain's inputs, then the results of its earlier steps.
  std::array<uint8_t, 3> arguments{};

  bool operator==(const ChainStep&) const = default;
};

/// Element-wise steps over `shape`. The last step's result is stored.
struct ChainCommand {
  static constexpr int kMaxSteps = 16;
  static constexpr int kMaxInputs = 32;

  Dims shape;
  std::vector<ChainInput> inputs;
  std::vector<ChainStep> steps;
  int64_t output_address = 0;
  Dims output_strides;

  bool operator==(const ChainCommand&) const = default;
};

/// Reduces `length` elements for each index of `shape`. Between the commands of one reduction, a
/// dense array of ReduceState lies at `state_address`.
struct ReduceCommand {
  Reduction op;
  Carry carry;
  Dims shape;
  int64_t length = 1;
  int64_t input_address = 0;
  Dims input_strides;
  int64_t length_stride = 0;
  int64_t output_address = 0;
  Dims output_strides;
  int64_t state_address = 0;

  bool operator==(const ReduceCommand&) const = default;
};

/// Reduces each window of each channel. The state is carried as for a ReduceCommand.
struct PoolCommand {
  Reduction op;
  Carry carry;
  Window window;
  int64_t state_address = 0;

  bool operator==(const PoolCommand&) const = default;
};

/// The rows or columns of the whole images that a ResizeCommand holds and makes.
struct ResizeAxis {
  int64_t input_origin = 0;
  int64_t inputs = 1;
  int64_t input_stride = 0;
  int64_t output_origin = 0;
  int64_t outputs = 1;
  int64_t output_stride = 0;

  bool operator==(const ResizeAxis&) const = default;
};

struct ResizeCommand {
  Resampling op;
  ResizeAxis y;
  ResizeAxis x;
  int64_t channels = 1;
  int64_t input_address = 0;
  int64_t input_channel_stride = 0;
  int64_t output_address = 0;
  int64_t output_channel_stride = 0;

  bool operator==(const ResizeCommand&) const = default;
};

}  // namespace tosim
