#include <algorithm>

#include "model/base/spelling.h"
#include "model/numeric/arithmetic.h"
#include "model/numeric/element_op.h"
#include "model/numeric/ranges.h"
#include "tosa/rules/rules.h"

namespace tosim {
namespace {

void check_broadcast(const Subject& subject, size_t operands) {
  const Shape& result = subject.output().shape;
  Shape shape(result.size(), 1);
  for (size_t number = 0; number < operands; ++number) {
    const Tensor& input = subject.input(number);
    subject.require_rank(input, result.size());
    for (size_t axis = 0; axis < result.size(); ++axis) {
      if (input.shape[axis] == 1) continue;
      shape[axis] = input.shape[axis];
      if (shape[axis] == result[axis]) continue;
      subject.error_if(true, "{} has shape {}, which does not broadcast to the output's, {}",
                       quote(input.name), to_text(input.shape), to_text(result));
    }
  }
  // The early versions let the output be larger than all its inputs.
  if (operands == 1 || subject.graph.version > TosaVersion::v0_60)
    subject.require_shape(subject.output(), shape);
}

void check_rescale_zero_point(const Subject& subject, const char* name, int64_t value, Type type) {
  if (type == Type::uint16) {
    subject.error_if(value != 0 && value != 32768,
                     "{} is {}, and must be 0 or 32768 for unsigned 16-bit values", name, value);
  } else if (type == Type::uint8) {
    subject.error_if(value < -128 || value > 255, "{} is {}, and must fit in 8 bits", name, value);
  } else {
    subject.require_zero_point(name, value, type);
  }
}

void check_rescale(const Subject& subject) {
  const Attributes& attributes = subject.op.attributes;
  const Tensor& input = subject.input();
  const Type output = subject.output().type;
  check_rescale_zero_point(subject, "input_zp", attributes.input_zp,
                           attributes.input_unsigned ? unsigned_type(input.type) : input.type);
  check_rescale_zero_point(subject, "output_zp", attributes.output_zp,
                           attributes.output_unsigned ? unsigned_type(output) : output);
  subject.error_if(attributes.scale32 && input.type == Type::int48,
                   "scale32 must be false for an int48 input");
  subject.error_if(!attributes.scale32 && attributes.round, "double rounding needs scale32");
  const bool any_unsigned = attributes.input_unsigned || attributes.output_unsigned;
  if (subject.graph.version >= TosaVersion::v1_0) {
    subject.error_if(attributes.input_unsigned && attributes.output_unsigned,
                     "input_unsigned and output_unsigned must not both be set");
    subject.error_if(any_unsigned && std::max(size_bytes(input.type), size_bytes(output)) > 2,
                     "it is unsigned, so its types must have 8 or 16 bits, but they are {} and {}",
                     name_of(input.type), name_of(output));
  } else {
    subject.error_if(
        (attributes.input_unsigned && input.type == Type::int16 && output == Type::int32) ||
            (attributes.output_unsigned && input.type == Type::int32 && output == Type::int16),
        "it must not convert between unsigned 16-bit values and int32");
  }
  subject.error_if(attributes.per_channel && input.shape.empty(),
                   "per_channel needs an input of rank 1 or more");
  const Shape channels = {attributes.per_channel ? input.shape.back() : 1};
  subject.require_type(subject.input(1), attributes.scale32 ? Type::int32 : Type::int16);
  subject.require_type(subject.input(2), Type::int8);
  subject.require_shape(subject.input(1), channels);
  subject.require_shape(subject.input(2), channels);
}

void check_clamp(const Subject& subject) {
  const Type type = subject.input().type;
  const double low = number_of(type, subject.op.attributes.minimum);
  const double high = number_of(type, subject.op.attributes.maximum);
  subject.error_if(!(low <= high),
                   "the minimum is {} and the maximum {}; they must be numbers, in that order", low,
                   high);
}

void check_table(const Subject& subject) {
  const Tensor& table = subject.input(1);
  subject.require_type(table, subject.input().type);
  subject.require_rank(table, 1);
  if (table.shape[0] == table_entries(table.type)) return;
  subject.refuse(Failure::unpredictable, fmt::format("the table has {} entries, and must have {}",
                                                     table.shape[0], table_entries(table.type)));
}

}  // namespace

void check_elementwise(const Subject& subject) {
  const OpKind kind = subject.op.kind;
  const size_t operands = kind == OpKind::rescale || kind == OpKind::table ? 1
                          : kind == OpKind::mul                            ? 2
                                                : subject.op.inputs.size();
  check_broadcast(subject, operands);
  if (operands > 1)
    subject.require_type(subject.input(operands - 1), subject.input(operands - 2).type);
  switch (kind) {
    case OpKind::select:
      return subject.require_type(subject.input(), Type::boolean);
    case OpKind::mul:
      subject.require_type(subject.input(2), Type::int8);
      return subject.require_shape(subject.input(2), {1});
    case OpKind::negate:
      subject.require_zero_point("input1_zp", subject.op.attributes.input_zp, subject.input().type);
      return subject.require_zero_point("output_zp", subject.op.attributes.output_zp,
                                        subject.input().type);
    case OpKind::rescale:
      return check_rescale(subject);
    case OpKind::cast:
      return subject.error_if(
          subject.op.attributes.input_unsigned &&
              (is_float(subject.input().type) || subject.input().type == Type::boolean),
          "input_unsigned is set, so the input must be an integer");
    case OpKind::clamp:
      return check_clamp(subject);
    case OpKind::table:
      return check_table(subject);
    default:
      return;
  }
}

void check_block_cast(const Subject& subject) {
  subject.error_if(subject.op.attributes.input_unsigned,
                   "input_unsigned is set, so the input must be an integer");
  subject.require_shape(subject.output(), subject.input().shape);
  if (subject.op.kind == OpKind::cast_to_block_scaled)
    return subject.require_scales(subject.output(0), subject.output(1));
  subject.require_scales(subject.input(0), subject.input(1));
}

void check_reduction(const Subject& subject) {
  Shape shape = subject.input().shape;
  const size_t axis = subject.axis(shape.size());
  subject.require_early_rank(subject.op.kind == OpKind::argmax ? TosaVersion::v0_60
                                                               : TosaVersion::v0_70);
  if (subject.op.kind != OpKind::argmax && subject.op.kind != OpKind::argmin) {
    shape[axis] = 1;
    return subject.require_shape(subject.output(), shape);
  }

  shape.erase(shape.begin() + static_cast<int64_t>(axis));
  subject.require_shape(subject.output(), shape);
}

}  // namespace tosim
