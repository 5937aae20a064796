#include <algorithm>
#include <bit>

#include "model/base/spelling.h"
#include "tosa/rules/rules.h"

namespace tosim {
namespace {

/// One more than `span / stride`, which must be whole: the specification's idiv_check.
int64_t window_count(const Subject& subject, size_t axis, int64_t span, int64_t stride) {
  subject.error_if(
      span % stride != 0,
      "along axis {} the windows move by {} in all, which is not a multiple of the stride, {}",
      axis, span, stride);
  return span / stride + 1;
}

/// The output's extents between the batch and the channels.
void add_convolved_extents(const Subject& subject, Shape& shape) {
  const Attributes& attributes = subject.op.attributes;
  const Shape& input = subject.input().shape;
  const size_t axes = input.size() - 2;
  const int64_t* kernel =
      &subject.input(1).shape[subject.op.kind == OpKind::depthwise_conv2d ? 0 : 1];
  subject.require_at_least("stride", attributes.stride, axes, 1);
  const bool transposed = subject.op.kind == OpKind::transpose_conv2d;
  if (transposed) {
    subject.require_length("out_pad", attributes.pad, 2 * axes);
  } else {
    subject.require_at_least("pad", attributes.pad, 2 * axes, 0);
    subject.require_at_least("dilation", attributes.dilation, axes, 1);
  }
  for (size_t axis = 0; axis < axes; ++axis) {
    const int64_t before = attributes.pad[2 * axis];
    const int64_t after = attributes.pad[2 * axis + 1];
    const int64_t last = input[axis + 1] - 1;
    if (transposed) {
      subject.error_if(std::min(before, after) <= -kernel[axis],
                       "out_pad is {}, and must be above minus the kernel's extent, {}",
                       std::min(before, after), kernel[axis]);
      shape.push_back(last * attributes.stride[axis] + before + after + kernel[axis]);
    } else {
      const int64_t reach = (kernel[axis] - 1) * attributes.dilation[axis];
      shape.push_back(
          window_count(subject, axis + 1, last + before + after - reach, attributes.stride[axis]));
    }
  }
}

/// The extents of a product before its last two. Those of the factors line up at their ends.
Shape broadcast_batch(const Subject& subject) {
  const Shape& a = subject.input(0).shape;
  const Shape& b = subject.input(1).shape;
  Shape batch;
  for (size_t back = std::max(a.size(), b.size()); back > 2; --back) {
    const int64_t of_a = back <= a.size() ? a[a.size() - back] : 1;
    const int64_t of_b = back <= b.size() ? b[b.size() - back] : 1;
    subject.error_if(of_a != of_b && of_a != 1 && of_b != 1,
                     "the batches of the shapes {} and {} do not broadcast", to_text(a),
                     to_text(b));
    batch.push_back(std::max(of_a, of_b));
  }
  return batch;
}

void check_matmul(const Subject& subject) {
  subject.require_zero_point("A_zp", subject.op.attributes.input_zp, subject.input().type);
  subject.require_zero_point("B_zp", subject.op.attributes.weight_zp, subject.input(1).type);
  const bool broadcasts = subject.graph.version >= TosaVersion::v1_1;
  for (const Tensor* factor : {&subject.input(0), &subject.input(1)}) {
    if (!broadcasts) subject.require_rank(*factor, 3);
    subject.error_if(factor->shape.size() < 2, "{} has shape {}, and must have at least rank 2",
                     quote(factor->name), to_text(factor->shape));
  }
  const Shape& a = subject.input().shape;
  Shape b = subject.input(1).shape;
  const size_t terms_axis = b.size() - (subject.op.kind == OpKind::matmul_t ? 1 : 2);
  const int64_t columns = b[b.size() - (subject.op.kind == OpKind::matmul_t ? 2 : 1)];
  b[terms_axis] = a.back();
  if (!broadcasts) b[0] = a[0];
  subject.require_shape(subject.input(1), b);
  Shape shape = broadcast_batch(subject);
  shape.insert(shape.end(), {a[a.size() - 2], columns});
  subject.require_shape(subject.output(), shape);
}

void check_scales(const Subject& subject, const Tensor& values, std::optional<TensorId> scales) {
  if (scales) return subject.require_scales(values, subject.graph.tensors[*scales]);
  subject.error_if(needs_scales(values.type), "{} is {}, and must be block-scaled",
                   quote(values.name), name_of(values.type));
}

void check_resize_axis(const Subject& subject, size_t axis, Shape& shape) {
  const Attributes& attributes = subject.op.attributes;
  const int64_t numerator = attributes.scale[2 * axis];
  const int64_t denominator = attributes.scale[2 * axis + 1];
  const int64_t offset = attributes.offset[axis];
  const int64_t border = attributes.border[axis];
  const int64_t largest = std::max(shape[axis + 1], subject.output().shape[axis + 1]);
  subject.error_if(largest >= 16384, "an image has an extent of {}, which must be below 16384",
                   largest);
  subject.error_if(numerator > 2048, "a scale's numerator is {}, and must be at most 2048",
                   numerator);
  subject.error_if(denominator >= 16 * numerator, "a scale is {}/{}, and must be above 1/16",
                   numerator, denominator);
  subject.error_if(offset < -numerator || offset >= 16 * numerator,
                   "offset is {}, and must be from {} to {}", offset, -numerator,
                   16 * numerator - 1);
  subject.error_if(border < -16 * numerator || border >= numerator,
                   "border is {}, and must be from {} to {}", border, -16 * numerator,
                   numerator - 1);
  shape[axis + 1] = window_count(subject, axis + 1,
                                 (shape[axis + 1] - 1) * numerator - offset + border, denominator);
}

}  // namespace

void check_dot_product(const Subject& subject) {
  const OpKind kind = subject.op.kind;
  check_scales(subject, subject.input(0), input_scales_of(subject.op));
  check_scales(subject, subject.input(1), weight_scales_of(subject.op));
  if (is_matmul(kind)) return check_matmul(subject);
  const Tensor& input = subject.input();
  const Tensor& weight = subject.input(1);
  const Tensor& bias = subject.input(2);
  subject.require_zero_point("input_zp", subject.op.attributes.input_zp, input.type);
  subject.require_zero_point("weight_zp", subject.op.attributes.weight_zp, weight.type);
  const size_t rank = kind == OpKind::conv3d ? 5 : kind == OpKind::fully_connected ? 2 : 4;
  subject.require_rank(input, rank);
  subject.require_rank(weight, rank);
  subject.require_rank(bias, 1);
  subject.require_type(bias, subject.output().type);

  const bool depthwise = kind == OpKind::depthwise_conv2d;
  Shape weights = weight.shape;
  weights[depthwise ? 2 : rank - 1] = input.shape.back();
  subject.require_shape(weight, weights);
  const int64_t channels = depthwise ? weights[2] * weights[3] : weights[0];
  subject.error_if(bias.shape[0] != channels && bias.shape[0] != 1,
                   "the bias has {} values, and must have 1 or {}", bias.shape[0], channels);
  Shape shape = {input.shape[0]};
  if (rank > 2) add_convolved_extents(subject, shape);
  shape.push_back(channels);
  subject.require_shape(subject.output(), shape);
}

void check_pool(const Subject& subject) {
  const Attributes& attributes = subject.op.attributes;
  subject.require_zero_point("input_zp", attributes.input_zp, subject.input().type);
  subject.require_zero_point("output_zp", attributes.output_zp, subject.input().type);
  subject.require_rank(subject.input(), 4);
  subject.require_at_least("kernel", attributes.kernel, 2, 1);
  subject.require_at_least("stride", attributes.stride, 2, 1);
  subject.require_at_least("pad", attributes.pad, 4, 0);
  Shape shape = subject.input().shape;
  for (size_t axis = 0; axis < 2; ++axis) {
    const int64_t before = attributes.pad[2 * axis];
    const int64_t after = attributes.pad[2 * axis + 1];
    const int64_t kernel = attributes.kernel[axis];
    subject.error_if(std::max(before, after) >= kernel,
                     "pad is {}, and must be below the kernel's extent, {}",
                     std::max(before, after), kernel);
    shape[axis + 1] = window_count(subject, axis + 1, shape[axis + 1] + before + after - kernel,
                                   attributes.stride[axis]);
  }
  subject.require_shape(subject.output(), shape);
}

void check_resize(const Subject& subject) {
  const Attributes& attributes = subject.op.attributes;
  const Type type = subject.input().type;
  const bool widens = attributes.bilinear && !is_float(type);
  subject.require_type(subject.output(), !widens              ? type
                                         : type == Type::int8 ? Type::int32
                                                              : Type::int48);
  subject.require_rank(subject.input(), 4);
  subject.require_rank(subject.output(), 4);
  subject.require_at_least("scale", attributes.scale, 4, 1);
  subject.require_length("offset", attributes.offset, 2);
  subject.require_length("border", attributes.border, 2);
  Shape shape = subject.input().shape;
  check_resize_axis(subject, 0, shape);
  check_resize_axis(subject, 1, shape);
  subject.require_shape(subject.output(), shape);
}

void check_fourier(const Subject& subject) {
  subject.require_rank(subject.input(), 3);
  Shape shape = subject.input().shape;
  for (const int64_t extent : {shape[1], shape[2]}) {
    subject.error_if(!std::has_single_bit(static_cast<uint64_t>(extent)),
                     "an extent of the input is {}, and must be a power of two", extent);
  }
  if (subject.op.kind == OpKind::fft2d) {
    subject.require_type(subject.input(1), Type::fp32);
    subject.require_shape(subject.input(1), shape);
  } else {
    shape[2] = shape[2] / 2 + 1;
  }
  subject.require_type(subject.output(1), Type::fp32);
  subject.require_shape(subject.output(0), shape);
  subject.require_shape(subject.output(1), shape);
}

}  // namespace tosim
