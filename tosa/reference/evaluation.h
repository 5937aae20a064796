#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "model/base/error.h"
#include "model/tensor/elements.h"
#include "tosa/graph/graph.h"

namespace tosim {

/// An operator together with the values of its inputs.
struct Evaluation {
  const Graph& graph;
  const Operator& op;
  std::span<const Tensor> inputs;

  /// An output's name, type and shape.
  const Tensor& output(size_t number = 0) const { return graph.tensors[op.outputs[number]]; }

  /// The value of one of the operator's inputs.
  const Tensor& value_of(TensorId id) const {
    return inputs[std::find(op.inputs.begin(), op.inputs.end(), id) - op.inputs.begin()];
  }

  /// Throws a failure that names the operator and an element of `tensor`.
  [[noreturn]] void fail_at(const Tensor& tensor, int64_t index, Failure failure,
                            std::string_view reason) const;

  /// The output whose elements `element(index)` gives, asked for in row-major order. A failure is
  /// told where it happened.
  template <typename Element>
  Tensor compute(Element&& element, size_t number = 0) const {
    return with_elements(output(number), [&](int64_t index) {
      try {
        return element(index);
      } catch (const Error& error) {
        fail_at(output(number), index, error.failure(), error.what());
      }
    });
  }
};

}  // namespace tosim
