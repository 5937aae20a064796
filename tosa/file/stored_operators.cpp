#include "tosa/file/stored_operators.h"

#include <algorithm>
#include <span>
#include <string>

#include "model/base/spelling.h"
#include "model/numeric/arithmetic.h"
#include "model/numeric/ranges.h"
#include "model/tensor/elements.h"
#include "tosa/file/shape_operators.h"
#include "tosa/file/stored_tensors.h"
#include "tosa/graph/operator_table.h"
#include "tosa/rules/subject.h"

namespace tosim {
namespace {

/// An operator of TOSA 1.1 that is another with other operands.
struct OperatorVariant {
  std::string_view name;
  OpKind kind = OpKind::identity;
  size_t inputs = 1;  ///< Without any scales.
};

constexpr auto kVariants = std::to_array<OperatorVariant>({
    {"AVG_POOL2D_ADAPTIVE", OpKind::avg_pool2d, 6},
    {"MAX_POOL2D_ADAPTIVE", OpKind::max_pool2d, 4},
    {"CONV2D_BLOCK_SCALED", OpKind::conv2d, 6},
    {"MATMUL_T_BLOCK_SCALED", OpKind::matmul_t, 2},
    {"RESHAPE_BLOCK_SCALED", OpKind::reshape, 2},
    {"ROW_GATHER_BLOCK_SCALED", OpKind::row_gather, 3},
});

const OperatorVariant* variant_of(const Fields& entry) {
  const auto* found = std::ranges::find(kVariants, entry.choice("op"), &OperatorVariant::name);
  return found == kVariants.end() ? nullptr : found;
}

/// How many inputs an operator has in a file.
size_t stored_input_count(const Operator& op, TosaVersion version) {
  using enum OpKind;
  const size_t checked = row_of(op.kind).inputs;
  if (version >= TosaVersion::v1_0) {
    if (family_of(op.kind) == OpFamily::block_cast) return 1;
    if (op.kind == row_gather) return 3;
    if (op.kind == reshape || op.kind == tile) return 2;
    if (op.kind == resize) return 4;
    const bool has_two_more = family_of(op.kind) == OpFamily::dot_product ||
                              op.kind == avg_pool2d || op.kind == negate || op.kind == rescale ||
                              op.kind == pad || op.kind == slice;
    return checked + (has_two_more ? 2 : 0);
  }
  if (op.kind == rescale || op.kind == table) return 1;
  if (op.kind == mul) return 2;
  // 0.90 moves shapes from attributes to operands, and its tools write either.
  if (version == TosaVersion::v0_90 && op.inputs.size() > 1) {
    if (op.kind == reshape || op.kind == tile || op.kind == pad) return 2;
    if (op.kind == slice) return 3;
  }
  return checked;
}

class Settler {
 public:
  Settler(Graph& graph, Operator& op, const Fields& entry, const OperandScales& scales)
      : graph_(graph),
        op_(op),
        subject_{graph, op},
        stored_(entry.table("attribute")),
        scales_(scales),
        is_current_(graph.version >= TosaVersion::v1_0),
        is_variant_(variant_of(entry) != nullptr) {}

  void settle() {
    read_attributes();
    Attributes& attributes = op_.attributes;
    switch (op_.kind) {
      case OpKind::avg_pool2d:
      case OpKind::max_pool2d:
        settle_pool();
        break;
      case OpKind::row_gather:
        settle_row_gather();
        break;
      case OpKind::negate:
        take_zero_points(1, attributes.output_zp, subject_.input().type);
        break;
      case OpKind::rescale:
        settle_rescale();
        break;
      case OpKind::mul:
        settle_mul();
        break;
      case OpKind::table:
        if (!is_current_) add_constant("table", subject_.input().type, stored_.integers("table"));
        break;
      case OpKind::clamp:
        attributes.minimum = stored_bound("min_val", "min_int", "min_fp");
        attributes.maximum = stored_bound("max_val", "max_int", "max_fp");
        break;
      case OpKind::pad:
        settle_pad();
        break;
      case OpKind::reshape:
        settle_reshape();
        break;
      case OpKind::slice:
        settle_slice();
        break;
      case OpKind::tile:
        settle_tile();
        break;
      case OpKind::resize:
        attributes.scale = shape_value(1, "scale");
        attributes.offset = shape_value(2, "offset");
        attributes.border = shape_value(3, "border");
        break;
      default:
        if (family_of(op_.kind) == OpFamily::dot_product) settle_dot_product();
    }
    const int count = row_of(op_.kind).inputs;
    if (count != kAnyCount && count < std::ssize(op_.inputs)) op_.inputs.resize(count);
  }

 private:
  /// What versions name differently, each has under one name only.
  void read_attributes() {
    Attributes& to = op_.attributes;
    to.kernel = stored_.integers("kernel");
    to.stride = stored_.integers("stride");
    to.dilation = stored_.integers("dilation");
    to.pad = stored_.integers(stored_.has("out_pad") ? "out_pad" : "pad");
    to.permutation = stored_.integers("perms");
    to.axis = static_cast<int32_t>(stored_.integer("axis"));
    to.input_zp =
        stored_.integer("input_zp") + stored_.integer("input1_zp") + stored_.integer("a_zp");
    to.weight_zp = stored_.integer("weight_zp") + stored_.integer("b_zp");
    to.output_zp = stored_.integer("output_zp");
    to.bilinear = stored_.choice("mode") == "BILINEAR";
    to.inverse = stored_.integer("inverse") != 0;
    to.local_bound = stored_.integer("local_bound") != 0;
    to.ignore_nan = stored_.choice("nan_mode") == "IGNORE";
    // An exact single rounding is among the results that INEXACT_ROUND allows.
    to.round = stored_.integer("round") != 0 || stored_.integer("double_round") != 0 ||
               stored_.choice("rounding_mode") == "DOUBLE_ROUND";
    to.scale32 = stored_.integer("scale32") != 0;
    to.per_channel = stored_.integer("per_channel") != 0;
    to.input_unsigned = stored_.integer("input_unsigned") != 0;
    to.output_unsigned = stored_.integer("output_unsigned") != 0;
    if (op_.kind == OpKind::cast && to.input_unsigned && graph_.version < TosaVersion::v1_1)
      subject_.refuse(Failure::bad_input, "input_unsigned needs a file of TOSA 1.1");
    check_modes();
    subject_.error_if(
        op_.kind == OpKind::resize && !to.bilinear && stored_.choice("mode") != "NEAREST",
        "mode must be NEAREST or BILINEAR");
    if (family_of(op_.kind) != OpFamily::dot_product && op_.kind != OpKind::avg_pool2d) return;
    const Type output = subject_.output().type;
    const std::string stated = stored_.choice(is_current_ ? "acc_type" : "accum_dtype");
    subject_.error_if(is_current_ && !stated.empty() && !stored_type(stated),
                      "acc_type is {}, and must be a type that sums can have", stated);
    const bool is_narrow = !is_float(output) && size_bytes(output) < 4;
    to.accumulator_type = stored_type(stated).value_or(output == Type::bf16 ? Type::fp32
                                                       : is_narrow          ? Type::int32
                                                                            : output);
  }

  /// A file that leaves one of these out has the value UNKNOWN.
  void check_modes() const {
    if (!is_current_ || family_of(op_.kind) == OpFamily::control) return;
    const std::string rounding = stored_.choice("rounding_mode");
    subject_.error_if(op_.kind == OpKind::rescale && !rounding.ends_with("_ROUND"),
                      "rounding_mode must be SINGLE_ROUND, INEXACT_ROUND or DOUBLE_ROUND");
    using enum OpKind;
    constexpr std::array kWithNanMode = {argmax,  argmin,  max_pool2d, clamp,
                                         maximum, minimum, reduce_max, reduce_min};
    if (std::ranges::count(kWithNanMode, op_.kind) == 0 || !is_float(subject_.input().type)) return;
    subject_.error_if(!op_.attributes.ignore_nan && stored_.choice("nan_mode") != "PROPAGATE",
                      "nan_mode must be PROPAGATE or IGNORE");
  }

  const Tensor& constant_input(size_t number, const char* name) const {
    const Tensor& tensor = subject_.input(number);
    const bool is_variable =
        std::count(graph_.variables.begin(), graph_.variables.end(), op_.inputs[number]) > 0;
    if ((tensor.data.empty() && tensor.shape != Shape{0}) || is_variable) {
      subject_.refuse(
          Failure::bad_input,
          fmt::format("its {}, {}, must be a constant; tosim lacks TOSA's dynamic extension", name,
                      quote(tensor.name)));
    }
    return tensor;
  }

  Scalar scalar_input(size_t number, const char* name, Type type) const {
    subject_.require_type(subject_.input(number), type);
    subject_.require_shape(subject_.input(number), {1});
    return constant_input(number, name).at(0);
  }

  /// From an operand if the operator has that many, and else from the attribute of that name.
  Shape shape_value(size_t number, const char* name) const {
    if (number >= op_.inputs.size()) return stored_.integers(name);
    if (is_current_) subject_.require_type(subject_.input(number), Type::shape);
    const Tensor& tensor = constant_input(number, name);
    Shape values(tensor.count());
    for (size_t index = 0; index < values.size(); ++index) {
      values[index] = tensor.at(static_cast<int64_t>(index)).integer;
      if (!fits(Type::int32, values[index]))
        subject_.refuse(Failure::bad_input, fmt::format("its {} has {}, past the limit of 32 bits",
                                                        name, values[index]));
    }
    return values;
  }

  Type zero_point_type(size_t input) const {
    return scales_.of_input(input) ? Type::fp32 : subject_.input(input).type;
  }

  void take_zero_points(size_t first, int64_t& second, Type second_type) {
    if (!is_current_) return;
    const auto take = [&](size_t number, Type type) -> int64_t {
      const Scalar value = scalar_input(number, "zero point", type);
      subject_.error_if(is_float(type) && value.real() != 0,
                        "a zero point is {}, and must be 0 for {}", value.real(), name_of(type));
      return is_float(type) ? 0 : value.integer;
    };
    op_.attributes.input_zp = take(first, zero_point_type(0));
    second = take(first + 1, second_type);
  }

  /// Values out of range saturate, and so stay as wrong as they were.
  void add_constant(const char* role, Type type, const Shape& values) {
    if (is_float(type)) type = Type::int16;
    const Tensor declared{
        fmt::format("{}/{}", subject_.output().name, role), type, {std::ssize(values)}};
    graph_.tensors.push_back(with_elements(declared, [&](int64_t index) {
      return Scalar{std::clamp(values[index], lowest(type), highest(type))};
    }));
    op_.inputs.push_back(static_cast<TensorId>(graph_.tensors.size() - 1));
  }

  void settle_dot_product() {
    Attributes& attributes = op_.attributes;
    if (!is_variant_)
      return take_zero_points(row_of(op_.kind).inputs, attributes.weight_zp, zero_point_type(1));
    if (op_.kind != OpKind::conv2d) return;
    attributes.pad = shape_value(3, "pad");
    attributes.stride = shape_value(4, "stride");
    attributes.dilation = shape_value(5, "dilation");
  }

  void settle_pool() {
    Attributes& attributes = op_.attributes;
    const bool averages = op_.kind == OpKind::avg_pool2d;
    if (averages) take_zero_points(1, attributes.output_zp, subject_.input().type);
    if (!is_variant_) return;
    const size_t first = averages ? 3 : 1;
    attributes.kernel = shape_value(first, "kernel");
    attributes.stride = shape_value(first + 1, "stride");
    attributes.pad = shape_value(first + 2, "pad");
  }

  void settle_row_gather() {
    const int64_t row_count = scalar_input(2, "row_count", Type::int32).integer;
    subject_.error_if(row_count < 1, "row_count is {}, and must be at least 1", row_count);
    subject_.require_rank(subject_.input(1), 2);
    subject_.require_rank(subject_.output(), 3);
    Shape shape = subject_.output().shape;
    shape[1] = subject_.input(1).shape[1] * row_count;
    subject_.require_shape(subject_.output(), shape);
  }

  void settle_rescale() {
    Attributes& attributes = op_.attributes;
    if (!is_current_) {
      add_constant("multiplier", attributes.scale32 ? Type::int32 : Type::int16,
                   stored_.integers("multiplier"));
      return add_constant("shift", Type::int8, stored_.integers("shift"));
    }
    const Type output = subject_.output().type;
    take_zero_points(3, attributes.output_zp, output);
    if (attributes.input_unsigned)
      attributes.input_zp = wrap_to(unsigned_type(subject_.input().type), attributes.input_zp);
    if (attributes.output_unsigned)
      attributes.output_zp = wrap_to(unsigned_type(output), attributes.output_zp);
  }

  void settle_mul() {
    if (is_current_) return;
    const int64_t shift = stored_.integer("shift");
    subject_.error_if(shift > 0 && subject_.input().type != Type::int32,
                      "shift is {}, and must be 0 unless the inputs are int32", shift);
    add_constant("shift", Type::int8, {shift});
  }

  /// A value of the input's type that the attribute holds.
  Scalar stored_bound(const char* current, const char* integer, const char* real) const {
    const Type type = subject_.input().type;
    if (!is_current_ && !is_float(type))
      return {std::clamp(stored_.integer(integer), lowest(type), highest(type))};
    if (graph_.version == TosaVersion::v0_50) return rounded(type, stored_.real(real));
    const Type held = is_current_ ? type : Type::fp32;
    const std::span<const uint8_t> bytes = stored_.bytes(is_current_ ? current : real);
    if (bytes.empty() && op_.kind == OpKind::pad) return {};
    subject_.error_if(std::ssize(bytes) < size_bytes(held), "{} has {} bytes, and must hold a {}",
                      is_current_ ? current : real, bytes.size(), name_of(held));
    const Scalar value = load_scalar(held, bytes.data());
    return is_current_ ? value : rounded(type, value.real());
  }

  void settle_pad() {
    op_.attributes.pad = shape_value(1, "padding");
    op_.attributes.pad_value = is_current_ ? scalar_input(2, "pad_const", subject_.input().type)
                                           : stored_bound("", "pad_const_int", "pad_const_fp");
  }

  /// Works out one -1 from the number of elements.
  Shape inferred(Shape shape) const {
    const auto open = std::find(shape.begin(), shape.end(), -1);
    if (open == shape.end()) return shape;
    subject_.error_if(std::count(shape.begin(), shape.end(), -1) > 1,
                      "the new shape is {}, and may have only one -1", to_text(shape));
    const std::string stated = to_text(shape);
    *open = 1;
    const int64_t rest = bounded_count(shape);
    const int64_t count = bounded_count(subject_.input().shape);
    subject_.error_if(rest <= 0 || count % rest != 0,
                      "the new shape is {}, which cannot hold {} elements", stated, count);
    *open = std::min<int64_t>(count / rest, INT32_MAX);
    return shape;
  }

  void settle_reshape() {
    const Shape wanted = inferred(shape_value(1, "new_shape"));
    Shape& output = graph_.tensors[op_.outputs[0]].shape;
    output = inferred(output);
    if (is_current_ || !wanted.empty()) subject_.require_shape(subject_.output(), wanted);
  }

  void settle_slice() {
    op_.attributes.start = shape_value(1, "start");
    const Shape size = shape_value(2, "size");
    subject_.require_at_least("size", size, subject_.input().shape.size(), 1);
    subject_.require_shape(subject_.output(), size);
  }

  void settle_tile() {
    const Shape multiples = shape_value(1, "multiples");
    Shape shape = subject_.input().shape;
    subject_.require_length("multiples", multiples, shape.size());
    for (size_t axis = 0; axis < shape.size(); ++axis) shape[axis] *= multiples[axis];
    subject_.require_shape(subject_.output(), shape);
  }

  Graph& graph_;
  Operator& op_;
  Subject subject_;
  Fields stored_;
  const OperandScales& scales_;
  bool is_current_;
  bool is_variant_;
};

}  // namespace

OpKind stored_kind(const Fields& entry, TosaVersion version) {
  const std::string stored = entry.choice("op");
  std::string name = stored;
  if (version < TosaVersion::v1_0 && name.ends_with("_SHAPE") && name != "CONST_SHAPE") {
    name = name == "DIV_SHAPE" ? "INTDIV" : name.substr(0, name.size() - 6);
  }
  const int64_t attribute = entry.integer("attribute_type");
  if (version >= TosaVersion::v1_0 && attribute != 0 && attribute != entry.integer("op")) {
    fail(Failure::bad_input,
         "operator {} has a {}: the file is damaged, or has the layout of an early draft of 1.0",
         name, entry.choice("attribute_type"));
  }
  if (version == TosaVersion::v1_1) {
    if (const OperatorVariant* variant = variant_of(entry)) return variant->kind;
    if (is_shape_operator(name)) return OpKind::const_shape;
  }
  for (const OperatorRow& row : operator_table()) {
    const bool comes_later = row.since == TosaVersion::v1_1 && version < row.since;
    if (row.name != name || version > row.until || comes_later) continue;
    if (row.kind != OpKind::custom) return row.kind;
    fail(Failure::bad_input,
         "the CUSTOM operator {} has no meaning in TOSA, so tosim cannot run it",
         quote(entry.table("attribute").text("operator_name")));
  }
  fail(Failure::bad_input, "operator {} is not in TOSA {}, so tosim cannot run it", stored,
       name_of(version));
}

void check_stored_counts(const Graph& graph, const Operator& op, const Fields& entry) {
  if (const OperatorVariant* variant = variant_of(entry))
    return Subject{graph, op}.require_counts(variant->inputs, 1);
  if (op.kind == OpKind::concat)
    Subject{graph, op}.require_counts(std::max<size_t>(1, op.inputs.size()), 1);
  if (row_of(op.kind).inputs == kAnyCount) return;
  Subject{graph, op}.require_counts(stored_input_count(op, graph.version),
                                    family_of(op.kind) == OpFamily::fourier ? 2 : 1);
}

void settle_operator(Graph& graph, Operator& op, const Fields& entry, const OperandScales& scales) {
  Settler(graph, op, entry, scales).settle();
}

}  // namespace tosim
