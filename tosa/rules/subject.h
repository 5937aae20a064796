#pragma once

#include <cstdint>
#include <string_view>

#include "model/base/error.h"
#include "tosa/graph/graph.h"

namespace tosim {

/// An operator that is being judged. Its tensors exist, but nothing else about it is known.
struct Subject {
  const Graph& graph;
  const Operator& op;

  const Tensor& input(size_t number = 0) const { return graph.tensors[op.inputs[number]]; }
  const Tensor& output(size_t number = 0) const { return graph.tensors[op.outputs[number]]; }

  /// Throws a failure that names the operator.
  [[noreturn]] void refuse(Failure failure, std::string_view reason) const;

  /// The specification's ERROR_IF.
  template <typename... Values>
  void error_if(bool condition, fmt::format_string<Values...> reason, Values&&... values) const {
    if (condition) refuse(Failure::illegal, fmt::vformat(reason, fmt::make_format_args(values...)));
  }

  void require_counts(size_t inputs, size_t outputs) const;
  void require_rank(const Tensor& tensor, size_t rank) const;
  /// Up to version `last`, the input has at most rank 4.
  void require_early_rank(TosaVersion last) const;
  void require_type(const Tensor& tensor, Type type) const;
  void require_shape(const Tensor& tensor, const Shape& shape) const;
  void require_length(const char* name, const Shape& values, size_t length) const;
  /// `values` has `length` elements, and none is below `least`.
  void require_at_least(const char* name, const Shape& values, size_t length, int64_t least) const;
  /// The rows of `values` are whole blocks, and `scales` has a scale for each of those.
  void require_scales(const Tensor& values, const Tensor& scales) const;
  /// Only int8 has zero points.
  void require_zero_point(const char* name, int64_t value, Type type) const;
  /// Fails unless the axis attribute is below `rank`.
  size_t axis(size_t rank) const;
};

/// The number of elements, which saturates rather than overflows.
int64_t bounded_count(const Shape& shape);

}  // namespace tosim
