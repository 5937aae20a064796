#include <algorithm>

#include "model/base/spelling.h"
#include "tosa/rules/rules.h"

namespace tosim {
namespace {

Shape concatenated_shape(const Subject& subject) {
  Shape shape = subject.input().shape;
  // Before 1.0, shape values of rank 0 are joined into a list.
  const bool joins_scalars = shape.empty() && subject.input().type == Type::shape;
  const size_t axis = subject.axis(joins_scalars ? 1 : shape.size());
  int64_t total = 0;
  for (size_t number = 0; number < subject.op.inputs.size(); ++number) {
    const Tensor& input = subject.input(number);
    subject.require_type(input, subject.input().type);
    subject.require_rank(input, shape.size());
    if (joins_scalars) continue;
    total += shape[axis] = input.shape[axis];
    subject.require_shape(input, shape);
  }
  if (joins_scalars) return {std::ssize(subject.op.inputs)};
  shape[axis] = total;
  return shape;
}

Shape transposed_shape(const Subject& subject) {
  const Shape& input = subject.input().shape;
  const Shape& permutation = subject.op.attributes.permutation;
  subject.require_length("perms", permutation, input.size());
  Shape shape;
  for (const int64_t axis : permutation) {
    if (axis < 0 || axis >= std::ssize(input) ||
        std::count(permutation.begin(), permutation.end(), axis) > 1) {
      subject.error_if(true, "perms is {}, and must name each axis from 0 to {} once",
                       to_text(permutation), input.size() - 1);
    }
    shape.push_back(input[axis]);
  }
  return shape;
}

void check_slice(const Subject& subject) {
  const Shape& input = subject.input().shape;
  const Shape& start = subject.op.attributes.start;
  subject.require_early_rank(TosaVersion::v0_50);
  subject.require_at_least("start", start, input.size(), 0);
  subject.require_at_least("size", subject.output().shape, input.size(), 1);
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const int64_t size = subject.output().shape[axis];
    subject.error_if(start[axis] + size > input[axis],
                     "along axis {} it takes {} elements from {}, but the input has {}", axis, size,
                     start[axis], input[axis]);
  }
}

void check_tile(const Subject& subject) {
  const Shape& input = subject.input().shape;
  subject.require_rank(subject.output(), input.size());
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const int64_t extent = subject.output().shape[axis];
    subject.error_if(
        input[axis] > 0 && extent % input[axis] != 0,
        "along axis {} the output has {} elements, which must be a multiple of the input's {}",
        axis, extent, input[axis]);
  }
}

}  // namespace

void check_layout(const Subject& subject) {
  const OpKind kind = subject.op.kind;
  const Tensor& output = subject.output();
  Shape shape = subject.input().shape;
  const bool needs_axes = kind == OpKind::pad || kind == OpKind::slice || kind == OpKind::tile ||
                          kind == OpKind::transpose;
  subject.error_if(needs_axes && shape.empty() && subject.graph.version >= TosaVersion::v0_80,
                   "the input has rank 0, and must have at least 1");
  switch (kind) {
    case OpKind::concat:
      return subject.require_shape(output, concatenated_shape(subject));
    case OpKind::transpose:
      return subject.require_shape(output, transposed_shape(subject));
    case OpKind::slice:
      return check_slice(subject);
    case OpKind::tile:
      return check_tile(subject);
    case OpKind::reshape:
      return subject.error_if(
          bounded_count(shape) != bounded_count(output.shape),
          "the input has shape {} and the output {}; they must have equally many elements",
          to_text(shape), to_text(output.shape));
    case OpKind::pad: {
      const Shape& pad = subject.op.attributes.pad;
      subject.require_at_least("padding", pad, 2 * shape.size(), 0);
      for (size_t axis = 0; axis < shape.size(); ++axis)
        shape[axis] += pad[2 * axis] + pad[2 * axis + 1];
      break;
    }
    case OpKind::reverse:
      subject.axis(shape.size());
      break;
    default:
      break;
  }
  subject.require_shape(output, shape);
}

void check_indexed(const Subject& subject) {
  const Tensor& values = subject.input();
  const Tensor& indices = subject.input(1);
  subject.require_rank(values, 3);
  subject.require_rank(indices, 2);
  if (indices.type != Type::int64 || subject.graph.version < TosaVersion::v1_1)
    subject.require_type(indices, Type::int32);
  subject.require_shape(indices, {values.shape[0], indices.shape[1]});
  Shape rows = {values.shape[0], indices.shape[1], values.shape[2]};
  if (subject.op.kind == OpKind::row_gather) {
    subject.require_rank(subject.output(), 3);
    rows[1] *= std::max<int64_t>(1, subject.output().shape[1] / std::max<int64_t>(1, rows[1]));
  }
  if (subject.op.kind != OpKind::scatter) return subject.require_shape(subject.output(), rows);
  subject.require_type(subject.input(2), values.type);
  subject.require_shape(subject.input(2), rows);
  subject.require_shape(subject.output(), values.shape);
}

}  // namespace tosim
