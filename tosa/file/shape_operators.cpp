#include "tosa/file/shape_operators.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/numeric/element_op.h"
#include "model/tensor/elements.h"
#include "tosa/rules/subject.h"

namespace tosim {
namespace {

/// No operator takes more than two values for each axis, so this leaves ample room.
constexpr int64_t kMostShapeValues = 1024;

class ShapeFolder {
 public:
  ShapeFolder(Graph& graph, const Operator& op, const Fields& entry)
      : graph_(graph), op_(op), name_(entry.choice("op")), attribute_(entry.table("attribute")) {}

  void fold() {
    if (name_ == "ASSERT_EQUAL_SHAPE") return assert_equal();
    error_if(op_.outputs.size() != 1, "it must have one output");
    const Shape values = result();
    Tensor& output = graph_.tensors[op_.outputs[0]];
    error_if(output.type != Type::shape, "its output must be a shape");
    require_short_shape(output);
    error_if(
        output.count() != std::ssize(values),
        fmt::format("its output has {} values, and must have {}", output.count(), values.size()));
    output = with_elements(output, [&](int64_t index) { return Scalar{values[index]}; });
  }

 private:
  [[noreturn]] void refuse(Failure failure, std::string_view reason) const {
    const std::string made =
        op_.outputs.empty() ? "" : " that makes " + quote(graph_.tensors[op_.outputs[0]].name);
    fail(failure, "{}{}: {}", name_, made, reason);
  }

  void error_if(bool condition, std::string_view reason) const {
    if (condition) refuse(Failure::illegal, reason);
  }

  void require_inputs(size_t count) const {
    error_if(op_.inputs.size() != count,
             fmt::format("it has {} inputs, and must have {}", op_.inputs.size(), count));
  }

  void require_at_least(int64_t value, int64_t least) const {
    if (value < least)
      refuse(Failure::unpredictable,
             fmt::format("a value is {}, and must be at least {}", value, least));
  }

  Shape input(size_t number, Type type = Type::shape) const {
    const Tensor& tensor = graph_.tensors[op_.inputs[number]];
    error_if(tensor.type != type, fmt::format("{} is {}, and must be {}", quote(tensor.name),
                                              name_of(tensor.type), name_of(type)));
    require_short_shape(tensor);
    if (tensor.data.empty() && tensor.count() != 0) {
      refuse(Failure::bad_input,
             fmt::format("{} must be a constant; tosim lacks TOSA's dynamic extension",
                         quote(tensor.name)));
    }
    Shape values(tensor.count());
    for (int64_t index = 0; index < tensor.count(); ++index)
      values[index] = tensor.at(index).integer;
    return values;
  }

  std::pair<Shape, Shape> two_inputs() const {
    require_inputs(2);
    std::pair both(input(0), input(1));
    error_if(both.first.size() != both.second.size(),
             fmt::format("its inputs are {} and {}, and must be equally long", to_text(both.first),
                         to_text(both.second)));
    return both;
  }

  void assert_equal() const {
    error_if(!op_.outputs.empty(), "it must have no output");
    const auto [a, b] = two_inputs();
    const bool broadcasts = attribute_.integer("allow_broadcast") != 0;
    for (size_t axis = 0; axis < a.size(); ++axis) {
      error_if(a[axis] != b[axis] && !(broadcasts && (a[axis] == 1 || b[axis] == 1)),
               fmt::format("the shapes {} and {} differ", to_text(a), to_text(b)));
    }
  }

  Shape dimension() const {
    require_inputs(1);
    const Shape& shape = graph_.tensors[op_.inputs[0]].shape;
    const int64_t axis = attribute_.integer("axis");
    error_if(axis < 0 || axis >= std::ssize(shape),
             fmt::format("axis is {}, and must be at least 0 and below the rank, {}", axis,
                         shape.size()));
    return {shape[axis]};
  }

  Shape concatenation() const {
    error_if(op_.inputs.empty(), "it has no input");
    Shape joined;
    for (size_t number = 0; number < op_.inputs.size(); ++number) {
      const Shape part = input(number);
      error_if(part.empty(), "one of its inputs is empty");
      joined.insert(joined.end(), part.begin(), part.end());
    }
    return joined;
  }

  Shape slice() const {
    require_inputs(3);
    const Shape whole = input(0);
    for (const size_t number : {1, 2})
      error_if(graph_.tensors[op_.inputs[number]].shape != Shape{1},
               "its start and size must have shape [1]");
    const int64_t start = input(1, Type::int32)[0];
    const int64_t size = input(2, Type::int32)[0];
    error_if(
        start < 0 || size <= 0 || start + size > std::ssize(whole),
        fmt::format("it takes {} values from {}, but its input has {}", size, start, whole.size()));
    return {whole.begin() + start, whole.begin() + start + size};
  }

  int64_t of_one(int64_t value) const {
    constexpr int64_t kLargestExponent = 62;
    if (name_ == "EXP2_SHAPE") {
      require_at_least(value, 0);
      if (value > kLargestExponent)
        refuse(Failure::unpredictable, fmt::format("2^{} overflows", value));
      return int64_t{1} << value;
    }
    require_at_least(value, 1);
    const auto bits = static_cast<uint64_t>(value);
    return static_cast<int64_t>(name_ == "LOG2_CEIL_SHAPE" ? std::bit_width(bits - 1)
                                                           : std::bit_width(bits) - 1);
  }

  int64_t computed(ElementFunction function, int64_t a, int64_t b) const {
    try {
      return evaluate({.function = function, .input_type = Type::shape, .output_type = Type::shape},
                      {a}, {b})
          .integer;
    } catch (const Error& error) {
      refuse(error.failure(), error.what());
    }
  }

  int64_t of_two(int64_t a, int64_t b) const {
    if (name_ == "ADD_SHAPE") return computed(ElementFunction::add, a, b);
    if (name_ == "SUB_SHAPE") return computed(ElementFunction::sub, a, b);
    if (name_ == "MUL_SHAPE") return computed(ElementFunction::mul, a, b);
    if (name_ == "MAX_SHAPE") return std::max(a, b);
    if (name_ == "MIN_SHAPE") return std::min(a, b);
    require_at_least(a, 0);
    require_at_least(b, 1);
    if (name_ == "MOD_SHAPE") return a % b;
    return a / b + (name_ == "DIV_CEIL_SHAPE" && a % b != 0 ? 1 : 0);
  }

  Shape result() const {
    if (name_ == "DIM") return dimension();
    if (name_ == "CONCAT_SHAPE") return concatenation();
    if (name_ == "SLICE_SHAPE") return slice();
    if (name_ == "EXP2_SHAPE" || name_.starts_with("LOG2_")) {
      require_inputs(1);
      Shape values = input(0);
      for (int64_t& value : values) value = of_one(value);
      return values;
    }
    auto [values, others] = two_inputs();
    for (size_t index = 0; index < values.size(); ++index)
      values[index] = of_two(values[index], others[index]);
    return values;
  }

  Graph& graph_;
  const Operator& op_;
  std::string name_;
  Fields attribute_;
};

}  // namespace

bool is_shape_operator(std::string_view name) {
  return name == "DIM" || (name.ends_with("_SHAPE") && name != "CONST_SHAPE");
}

void require_short_shape(const Tensor& shape) {
  if (bounded_count(shape.shape) <= kMostShapeValues) return;
  fail(Failure::bad_input, "the shape {} is past the limit of {} values", quote(shape.name),
       kMostShapeValues);
}

void fold_shape_operator(Graph& graph, const Operator& op, const Fields& entry) {
  ShapeFolder(graph, op, entry).fold();
}

}  // namespace tosim
