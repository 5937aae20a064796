#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "frontends/workloads/quantized_graph.h"

/// TFLite's int8 layers, each as the TOSA operators that its converter lowers it to. A function
/// without a `name` continues the current layer.
namespace tosim::workloads {

enum class Activation : uint8_t {
  none,
  relu,
  relu6,
  hard_swish,
  hard_sigmoid,
  sigmoid,
  gelu,
  silu
};

enum class Padding : uint8_t {
  same,   ///< ceil(input / stride) outputs.
  valid,  ///< Only whole windows.
  cover,  ///< As valid, but a last window that hangs over the edge counts, as in SCALE-Sim.
};

struct FilterWindow {
  int64_t height = 1;
  int64_t width = 1;
  int64_t stride = 1;
  Padding padding = Padding::same;
  int64_t dilation = 1;
  /// Along the width, where they are not those along the height.
  std::optional<int64_t> width_stride;
  std::optional<int64_t> width_dilation;
  std::array<int64_t, 4>
      margins{};  ///< Zeros around a valid window's image: top, bottom, left, right.

  // The axes are those of an image: 1 is the height and 2 the width.
  int64_t size_along(int axis) const { return axis == 1 ? height : width; }
  int64_t stride_along(int axis) const {
    return axis == 1 ? stride : width_stride.value_or(stride);
  }
  int64_t dilation_along(int axis) const {
    return axis == 1 ? dilation : width_dilation.value_or(dilation);
  }
  /// From its first element to its last.
  int64_t span_along(int axis) const { return (size_along(axis) - 1) * dilation_along(axis) + 1; }
  int64_t margin_before(int axis) const { return axis == 1 ? margins[0] : margins[2]; }
  int64_t margin_after(int axis) const { return axis == 1 ? margins[1] : margins[3]; }
};

constexpr FilterWindow square(int64_t size, int64_t stride = 1) { return {size, size, stride}; }

// Layers with weights or windows, in dot_layers.cpp. Images are NHWC.

Value convolution(QuantizedGraph& network, const std::string& name, const Value& input,
                  int64_t filters, const FilterWindow& window, Activation activation);
Value depthwise(QuantizedGraph& network, const std::string& name, const Value& input,
                const FilterWindow& window, Activation activation, int64_t multiplier = 1);
/// A 2x2 transposed convolution that doubles the height and width.
Value up_convolution(QuantizedGraph& network, const std::string& name, const Value& input,
                     int64_t filters);
/// From [rows, inputs] to [rows, outputs], with `rms` before the activation.
Value dense(QuantizedGraph& network, const std::string& name, const Value& input, int64_t outputs,
            Activation activation = Activation::none, double rms = 1);
/// `gain` times the batched product, which the caller expects to have `rms`.
Value matmul(QuantizedGraph& network, const std::string& name, const Value& left,
             const Value& right, double gain, double rms);
Value max_pool(QuantizedGraph& network, const std::string& name, const Value& input,
               const FilterWindow& window);
/// AVG_POOL2D over the whole image, as [batch, channels].
Value average_pool(QuantizedGraph& network, const std::string& name, const Value& input);

// Element-wise layers and reductions, in vector_layers.cpp.

/// How a layer quantizes a result of `rms` that goes through `activation`.
Quantization quantization_before(Activation activation, double rms);
/// `input` must be quantized as quantization_before() says.
Value activate(QuantizedGraph& network, const Value& input, Activation activation);
/// A TABLE of `function`, whose results lie within `quantization`.
Value look_up(QuantizedGraph& network, const Value& input, Quantization quantization,
              const std::function<double(double)>& function);
Value sum(QuantizedGraph& network, const Value& left, const Value& right,
          Activation activation = Activation::none);
Value difference(QuantizedGraph& network, const Value& left, const Value& right);
Value product(QuantizedGraph& network, const Value& left, const Value& right);
/// The axes stay, with an extent of 1. The result is quantized as the input is.
Value mean(QuantizedGraph& network, const Value& input, const std::vector<int32_t>& axes);

// In normalization_layers.cpp. All work along the last axis.

/// Elements for which `mask` is false get a probability of 0, and change no other.
Value softmax(QuantizedGraph& network, const std::string& name, const Value& input,
              std::optional<TensorId> mask = std::nullopt);
Value layer_norm(QuantizedGraph& network, const std::string& name, const Value& input);
Value rms_norm(QuantizedGraph& network, const std::string& name, const Value& input);

// In layout_layers.cpp.

Value reshape(QuantizedGraph& network, const Value& input, const Shape& shape);
Value transpose(QuantizedGraph& network, const Value& input, const Shape& permutation);
Value slice(QuantizedGraph& network, const Value& input, const Shape& start, const Shape& shape);
/// `second` is first rescaled to the quantization of `first`, if they differ.
Value concatenate(QuantizedGraph& network, const Value& first, const Value& second, int32_t axis);
/// Of parts whose values are alike, so that the first stands for all.
Value concatenate(QuantizedGraph& network, const std::vector<Value>& parts, int32_t axis);
Value reverse(QuantizedGraph& network, const Value& input, int32_t axis);
Value requantize(QuantizedGraph& network, const Value& input, Quantization quantization);

}  // namespace tosim::workloads
