#include "tosa/reference/data_movement.h"

#include "model/base/dims.h"
#include "model/numeric/unpredictable.h"

namespace tosim {
namespace {

/// The output whose elements `element(position)` gives.
template <typename Element>
Tensor compute_by_position(const Evaluation& evaluation, Element&& element) {
  const Dims shape(evaluation.output().shape);
  Dims position = Dims::filled(shape.size(), 0);
  return evaluation.compute([&](int64_t /*index*/) {
    const Scalar value = element(position);
    advance(position, shape);
    return value;
  });
}

Scalar element_at(const Tensor& tensor, const Dims& position) {
  int64_t index = 0;
  for (int axis = 0; axis < position.size(); ++axis) {
    index = index * tensor.shape[axis] + position[axis];
  }
  return tensor.at(index);
}

Scalar concatenated(const Evaluation& evaluation, Dims position) {
  const int axis = evaluation.op.attributes.axis;
  const Tensor* input = evaluation.inputs.data();
  for (; !position.empty() && position[axis] >= input->shape[axis]; ++input) {
    position[axis] -= input->shape[axis];
  }
  return element_at(*input, position);
}

/// An output element of pad, reverse, slice, tile or transpose.
Scalar rearranged(const Evaluation& evaluation, const Dims& position) {
  const Tensor& input = evaluation.inputs[0];
  const Attributes& attributes = evaluation.op.attributes;
  Dims source = position;
  for (int axis = 0; axis < position.size(); ++axis) {
    switch (evaluation.op.kind) {
      case OpKind::pad:
        source[axis] -= attributes.pad[2 * static_cast<size_t>(axis)];
        if (source[axis] < 0 || source[axis] >= input.shape[axis]) return attributes.pad_value;
        break;
      case OpKind::reverse:
        if (axis == attributes.axis) source[axis] = input.shape[axis] - 1 - position[axis];
        break;
      case OpKind::slice:
        source[axis] += attributes.start[axis];
        break;
      case OpKind::tile:
        source[axis] %= input.shape[axis];
        break;
      default:
        source[static_cast<int>(attributes.permutation[axis])] = position[axis];
    }
  }
  return element_at(input, source);
}

/// The row of the first input that element `place` of the indices names, as the first of
/// `row_count`.
int64_t indexed_row(const Evaluation& evaluation, int64_t place, int64_t row_count = 1) {
  const Tensor& indices = evaluation.inputs[1];
  const int64_t rows = evaluation.inputs[0].shape[1];
  const int64_t row = indices.at(place).integer;
  const int64_t nearest = std::clamp<int64_t>(row, 0, std::max<int64_t>(0, rows - row_count));
  if (rows < row_count || (row != nearest && !goes_past_requires())) {
    evaluation.fail_at(
        indices, place, Failure::unpredictable,
        fmt::format("the index is {}, and must be from 0 to {}", row, rows - row_count));
  }
  return place / indices.shape[1] * rows + nearest;
}

}  // namespace

Tensor interpret_layout(const Evaluation& evaluation) {
  const OpKind kind = evaluation.op.kind;
  if (kind == OpKind::identity || kind == OpKind::reshape) {
    Tensor result = evaluation.output();
    result.data = evaluation.inputs[0].data;
    return result;
  }
  return compute_by_position(evaluation, [&](const Dims& position) {
    return kind == OpKind::concat ? concatenated(evaluation, position)
                                  : rearranged(evaluation, position);
  });
}

Tensor interpret_gather(const Evaluation& evaluation) {
  const Tensor& values = evaluation.inputs[0];
  const int64_t channels = values.shape[2];
  const int64_t row_count = evaluation.output().shape[1] / evaluation.inputs[1].shape[1];
  const int64_t run = row_count * channels;
  return with_elements(evaluation.output(), [&](int64_t index) {
    return values.at(indexed_row(evaluation, index / run, row_count) * channels + index % run);
  });
}

Tensor interpret_scatter(const Evaluation& evaluation) {
  const Tensor& values = evaluation.inputs[0];
  const Tensor& indices = evaluation.inputs[1];
  const int64_t channels = values.shape[2];
  constexpr int64_t kUnchanged = -1;
  std::vector<int64_t> source_rows(values.shape[0] * values.shape[1], kUnchanged);
  for (int64_t place = 0; place < indices.count(); ++place) {
    int64_t& source = source_rows[indexed_row(evaluation, place)];
    if (source != kUnchanged) {
      evaluation.fail_at(indices, place, Failure::unpredictable,
                         fmt::format("the index {} comes twice, and a row may be written only once",
                                     indices.at(place).integer));
    }
    source = place;
  }
  return evaluation.compute([&](int64_t index) {
    const int64_t source = source_rows[index / channels];
    return source == kUnchanged ? values.at(index)
                                : evaluation.inputs[2].at(source * channels + index % channels);
  });
}

}  // namespace tosim
