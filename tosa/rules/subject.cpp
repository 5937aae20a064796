#include "tosa/rules/subject.h"

#include "model/base/spelling.h"
#include "model/numeric/ranges.h"
#include "tosa/graph/operator_table.h"

namespace tosim {

void Subject::refuse(Failure failure, std::string_view reason) const {
  const bool is_named = !op.outputs.empty() && op.outputs[0] >= 0;
  fail(failure, "{}{}: {}", name_of(op.kind), is_named ? " that makes " + quote(output().name) : "",
       reason);
}

void Subject::require_counts(size_t inputs, size_t outputs) const {
  error_if(op.inputs.size() != inputs, "it has {} inputs, and must have {}", op.inputs.size(),
           inputs);
  error_if(op.outputs.size() != outputs, "it has {} outputs, and must have {}", op.outputs.size(),
           outputs);
}

void Subject::require_rank(const Tensor& tensor, size_t rank) const {
  if (tensor.shape.size() == rank) return;
  error_if(true, "{} has shape {}, and must have rank {}", quote(tensor.name),
           to_text(tensor.shape), rank);
}

void Subject::require_early_rank(TosaVersion last) const {
  error_if(graph.version <= last && input().shape.size() > 4,
           "the input has rank {}, and in TOSA {} may have at most 4", input().shape.size(),
           name_of(graph.version));
}

void Subject::require_type(const Tensor& tensor, Type type) const {
  if (tensor.type == type) return;
  error_if(true, "{} is {}, and must be {}", quote(tensor.name), name_of(tensor.type),
           name_of(type));
}

void Subject::require_shape(const Tensor& tensor, const Shape& shape) const {
  if (tensor.shape == shape) return;
  error_if(true, "{} has shape {}, and must have {}", quote(tensor.name), to_text(tensor.shape),
           to_text(shape));
}

void Subject::require_length(const char* name, const Shape& values, size_t length) const {
  error_if(values.size() != length, "{} has {} values, and must have {}", name, values.size(),
           length);
}

void Subject::require_at_least(const char* name, const Shape& values, size_t length,
                               int64_t least) const {
  require_length(name, values, length);
  for (const int64_t value : values) {
    if (value < least)
      error_if(true, "{} is {}, and no value may be below {}", name, to_text(values), least);
  }
}

void Subject::require_scales(const Tensor& values, const Tensor& scales) const {
  error_if(!may_have_scales(values.type), "{} is {}, which cannot be block-scaled",
           quote(values.name), name_of(values.type));
  error_if(values.shape.empty() || values.shape.back() % kScaleBlock != 0,
           "{} has shape {}, whose last extent must be a multiple of the block's size, {}",
           quote(values.name), to_text(values.shape), kScaleBlock);
  Shape blocks = values.shape;
  blocks.back() /= kScaleBlock;
  require_type(scales, Type::fp8_ue8m0);
  require_shape(scales, blocks);
}

void Subject::require_zero_point(const char* name, int64_t value, Type type) const {
  error_if(type != Type::int8 && value != 0, "{} is {}, and must be 0 for {}", name, value,
           name_of(type));
  error_if(!fits(Type::int8, value), "{} is {}, and must be from -128 to 127", name, value);
}

size_t Subject::axis(size_t rank) const {
  const int32_t axis = op.attributes.axis;
  error_if(axis < 0 || static_cast<size_t>(axis) >= rank,
           "axis is {}, and must be at least 0 and below the rank, {}", axis, rank);
  return axis;
}

int64_t bounded_count(const Shape& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count)) return INT64_MAX;
  }
  return count;
}

}  // namespace tosim
