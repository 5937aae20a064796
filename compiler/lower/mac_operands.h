// The one form that all dot products take: a 3-D convolution with a batch of weights. An operator
// with fewer axes gets axes of one element, so a matrix's rows are the columns of an image.
#pragma once

#include <string>

#include "compiler/lower/output_stage.h"

namespace tosim {

/// The two factors of a dot product, in the axes of a MacKernel.
struct MacOperands {
  /// The input and the output have the axes of the parallel loops, and the last is the channel.
  static constexpr int kBatchAxis = 0;
  static constexpr int kChannelAxis = 4;
  /// The weights have the batch, the output channel, three axes of taps, and the input channel.
  static constexpr int kWeightInputAxis = 5;

  /// For the depth, row or column loop: the weights' axis of taps, and the loop over it.
  static constexpr int tap_axis(int window_loop) { return window_loop + 1; }
  static constexpr int tap_loop(int window_loop) {
    return window_loop - MacKernel::kDepthLoop + MacKernel::kKernelDepthLoop;
  }

  Operand input;
  Operand weight;
  /// Of block-scaled factors, with the same axes.
  std::optional<View> input_scales;
  std::optional<View> weight_scales;
  View output;  ///< The operator's dense result, as yet without a storage.

  /// As View::narrow(), for a factor and its scales.
  void narrow_input(int axis, int64_t begin, int64_t size, int64_t step);
  void narrow_weight(int axis, int64_t begin, int64_t size, int64_t step);
};

/// The operands of a dot product, as yet without strides, dilation or padding.
MacOperands mac_operands_of(Lowering& lowering, const Operator& op);

/// Adds the layer that multiplies the operands and passes the sums through the stage.
Layer& add_mac_layer(Lowering& lowering, const std::string& name, const MacOperands& operands,
                     const FusedOutputStage& stage, const View& output);

}  // namespace tosim
