#include "tosa/file/write_graph.h"

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/numeric/ranges.h"
#include "model/tensor/elements.h"
#include "schemas/tosa_1_0_generated.h"
#include "tosa/file/stored_tensors.h"
#include "tosa/graph/operator_table.h"
#include "tosa/rules/rules.h"

namespace tosim {
namespace {

namespace v1 = fb::v1;
using flatbuffers::Offset;

/// The value of a schema's enumeration that has this name in any letter case.
template <typename Enumeration>
Enumeration stored_value(const char* const* names, std::string_view name) {
  for (int number = 0; names[number] != nullptr; ++number) {
    if (fold_name(names[number]) == fold_name(name)) return static_cast<Enumeration>(number);
  }
  fail(Failure::bad_input, "{} is not in TOSA 1.0 or 1.1, so the graph cannot be saved", name);
}

bool is_legal_in(Graph& graph, const Operator& op, TosaVersion version) {
  graph.version = version;
  try {
    check_operator(graph, op);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Whether the graph breaks a rule of 1.0 that it keeps in 1.1.
bool needs_1_1(Graph graph) {
  if (std::ranges::any_of(graph.tensors,
                          [](const Tensor& each) { return each.type > Type::shape; }))
    return true;
  for (const Block& block : graph.blocks) {
    for (const Operator& op : block.operators) {
      if (row_of(op.kind).since == TosaVersion::v1_1) return true;
      if (op.kind == OpKind::cast && op.attributes.input_unsigned) return true;
      if (!is_legal_in(graph, op, TosaVersion::v1_0) && is_legal_in(graph, op, TosaVersion::v1_1))
        return true;
    }
  }
  return false;
}

class GraphWriter {
 public:
  explicit GraphWriter(const Graph& graph) : graph_(graph), names_(graph.tensors.size()) {}

  Bytes write() {
    std::vector<Offset<v1::Region>> regions;
    for (size_t number = 0; number < graph_.blocks.size(); ++number) {
      const std::vector blocks = {write_block(number)};
      regions.push_back(v1::CreateRegionDirect(builder_, block_name(number).c_str(), &blocks));
    }
    const bool is_draft = needs_1_1(graph_);
    const auto version = fb::CreateVersion(builder_, 1, is_draft ? 1 : 0, 0, is_draft);
    v1::FinishFileBuffer(builder_, v1::CreateFileDirect(builder_, version, &regions));
    const auto buffer = std::make_shared<flatbuffers::DetachedBuffer>(builder_.Release());
    return {buffer, {buffer->data(), buffer->size()}};
  }

 private:
  using Names = std::vector<std::string>;

  static std::string block_name(size_t number) {
    return number == 0 ? "main" : fmt::format("block_{}", number);
  }
  static v1::Type type_of(Type type) {
    return stored_value<v1::Type>(v1::EnumNamesType(), name_of(type));
  }

  std::string unique(const std::string& wanted) {
    std::string name = wanted;
    while (!taken_.insert(name).second)
      name = fmt::format("{}_{}", wanted, taken_.size() + repeats_++);
    return name;
  }

  Offset<flatbuffers::Vector<int32_t>> integers(const Shape& values) {
    return builder_.CreateVector(std::vector<int32_t>(values.begin(), values.end()));
  }

  Offset<flatbuffers::Vector<uint8_t>> bytes(const Bytes& data) {
    builder_.ForceVectorAlignment(data.size(), 1, 8);
    return builder_.CreateVector(data.data(), data.size());
  }

  void add(v1::Op code, Offset<void> attribute, const Names& inputs, const Names& outputs) {
    if (attribute.IsNull()) attribute = v1::CreateEmpty(builder_).Union();
    const auto input_names = builder_.CreateVectorOfStrings(inputs);
    operators_.push_back(v1::CreateOperator(builder_, code, static_cast<v1::Attribute>(code),
                                            attribute, input_names,
                                            builder_.CreateVectorOfStrings(outputs)));
  }

  std::string declare(const Tensor& tensor, const std::string& name, bool is_variable = false) {
    const auto stored_name = builder_.CreateString(name);
    const auto shape = integers(tensor.shape);
    const auto data = bytes(encode_elements(tensor));
    tensors_.push_back(v1::CreateTensor(builder_, stored_name, shape, type_of(tensor.type), data,
                                        is_variable, false, is_variable ? stored_name : 0));
    if (!tensor.data.empty() && !is_variable) add(v1::Op_CONST, 0, {}, {name});
    return name;
  }

  Names declare(const std::vector<TensorId>& ids) {
    Names names;
    for (const TensorId id : ids) {
      if (names_[id].empty()) names_[id] = unique(graph_.tensors[id].name);
      if (in_block_.insert(id).second)
        declare(graph_.tensors[id], names_[id],
                std::count(graph_.variables.begin(), graph_.variables.end(), id) > 0);
      names.push_back(names_[id]);
    }
    return names;
  }

  static Tensor scalar(Type type, Scalar value) {
    return with_elements({"", type, {1}}, [&](int64_t /*index*/) { return value; });
  }

  std::string scalar_operand(Type type, Scalar value) {
    return declare(scalar(type, value), unique("scalar"));
  }

  std::string shape_operand(const Shape& values) {
    std::string name = unique("shape");
    const Tensor tensor = with_elements({"", Type::shape, {std::ssize(values)}},
                                        [&](int64_t index) { return Scalar{values[index]}; });
    const auto data = bytes(tensor.data);
    shapes_.push_back(v1::CreateShape(builder_, builder_.CreateString(name), values.size(), data));
    add(v1::Op_CONST_SHAPE, 0, {}, {name});
    return name;
  }

  /// What 1.0 takes as operands, and a checked graph as attributes.
  Names extra_operands(const Operator& op) {
    if (op.inputs.empty() || op.outputs.empty()) return {};
    const Attributes& from = op.attributes;
    const Tensor& input = graph_.tensors[op.inputs[0]];
    const Tensor& output = graph_.tensors[op.outputs[0]];
    if (family_of(op.kind) == OpFamily::dot_product) {
      const Type weight_type = graph_.tensors[op.inputs[1]].type;
      return {scalar_operand(from.input_scaled ? Type::fp32 : input.type, {from.input_zp}),
              scalar_operand(from.weight_scaled ? Type::fp32 : weight_type, {from.weight_zp})};
    }
    switch (op.kind) {
      case OpKind::avg_pool2d:
      case OpKind::negate:
      case OpKind::rescale:
        return {scalar_operand(input.type, {from.input_zp}),
                scalar_operand(output.type, {from.output_zp})};
      case OpKind::pad:
        return {shape_operand(from.pad), scalar_operand(input.type, from.pad_value)};
      case OpKind::row_gather:
        return {
            scalar_operand(Type::int32, {output.shape[1] / graph_.tensors[op.inputs[1]].shape[1]})};
      case OpKind::reshape:
        return {shape_operand(output.shape)};
      case OpKind::slice:
        return {shape_operand(from.start), shape_operand(output.shape)};
      case OpKind::resize:
        return {shape_operand(from.scale), shape_operand(from.offset), shape_operand(from.border)};
      case OpKind::tile: {
        Shape multiples = output.shape;
        for (size_t axis = 0; axis < multiples.size(); ++axis) multiples[axis] /= input.shape[axis];
        return {shape_operand(multiples)};
      }
      default:
        return {};
    }
  }

  Offset<void> attribute(const Operator& op) {
    using enum OpKind;
    const Attributes& from = op.attributes;
    const v1::NanMode nan = from.ignore_nan ? v1::NanMode_IGNORE : v1::NanMode_PROPAGATE;
    const v1::Type sums = type_of(from.accumulator_type);
    switch (op.kind) {
      case conv2d:
      case conv3d:
      case depthwise_conv2d:
        return v1::CreateConv(builder_, integers(from.pad), integers(from.stride),
                              integers(from.dilation), from.local_bound, sums)
            .Union();
      case transpose_conv2d:
        return v1::CreateTransposeConv(builder_, integers(from.pad), integers(from.stride),
                                       from.local_bound, sums)
            .Union();
      case avg_pool2d:
        return v1::CreateAveragePool(builder_, integers(from.kernel), integers(from.stride),
                                     integers(from.pad), sums)
            .Union();
      case max_pool2d:
        return v1::CreateMaxPool(builder_, integers(from.kernel), integers(from.stride),
                                 integers(from.pad), nan)
            .Union();
      case fft2d:
        return v1::CreateFft(builder_, from.inverse, from.local_bound).Union();
      case rfft2d:
        return v1::CreateRfft(builder_, from.local_bound).Union();
      case cast:
        return v1::CreateCast(builder_, from.input_unsigned).Union();
      case cast_to_block_scaled:
      case cast_from_block_scaled:
        return v1::CreateScaled(builder_, v1::BlockSize_BLOCK_SIZE_32).Union();
      case argmax:
      case argmin:
      case reduce_max:
      case reduce_min:
        return v1::CreateAxisAndNan(builder_, from.axis, nan).Union();
      case reduce_all:
      case reduce_any:
      case reduce_product:
      case reduce_sum:
      case concat:
      case reverse:
        return v1::CreateAxis(builder_, from.axis).Union();
      case maximum:
      case minimum:
        return v1::CreateNan(builder_, nan).Union();
      case clamp: {
        const Type type = graph_.tensors[op.inputs[0]].type;
        return v1::CreateClamp(builder_, bytes(scalar(type, from.minimum).data),
                               bytes(scalar(type, from.maximum).data), nan)
            .Union();
      }
      case arithmetic_right_shift:
        return v1::CreateShift(builder_, from.round).Union();
      case transpose:
        return v1::CreateTranspose(builder_, integers(from.permutation)).Union();
      case resize:
        return v1::CreateResize(builder_,
                                from.bilinear ? v1::ResizeMode_BILINEAR : v1::ResizeMode_NEAREST)
            .Union();
      case rescale:
        return v1::CreateRescale(
                   builder_, from.scale32,
                   from.round ? v1::RoundingMode_DOUBLE_ROUND : v1::RoundingMode_SINGLE_ROUND,
                   from.per_channel, from.input_unsigned, from.output_unsigned)
            .Union();
      case cond_if:
      case while_loop:  // The two tables have one layout.
        return v1::CreateBranchDirect(builder_, block_name(from.blocks[0]).c_str(),
                                      block_name(from.blocks[1]).c_str())
            .Union();
      default:
        return 0;
    }
  }

  /// As one tensor whose type has the scales.
  std::string declare_scaled(const Tensor& values, const Tensor& scales) {
    if (values.data.empty() || scales.data.empty()) {
      fail(Failure::bad_input,
           "{} is block-scaled and computed, and only a product with such constants can be saved",
           quote(values.name));
    }
    std::string name = unique(values.name);
    const auto stored_name = builder_.CreateString(name);
    const auto shape = integers(values.shape);
    const auto data = bytes(encode_elements(values));
    const auto scale_data = bytes(scales.data);
    tensors_.push_back(v1::CreateTensor(builder_, stored_name, shape, type_of(values.type), data,
                                        false, false, 0, 0, 0, v1::Type_FP8UE8M0, scale_data,
                                        v1::BlockShape_BLOCK_SHAPE_32));
    add(v1::Op_CONST, 0, {}, {name});
    return name;
  }

  Names declare_inputs(const Operator& op) {
    if (family_of(op.kind) != OpFamily::dot_product) return declare(op.inputs);
    const std::array scales = {input_scales_of(op), weight_scales_of(op)};
    Names names;
    for (int number = 0; number < row_of(op.kind).inputs; ++number) {
      const TensorId id = op.inputs[number];
      const bool is_scaled = number < 2 && scales[number];
      names.push_back(is_scaled
                          ? declare_scaled(graph_.tensors[id], graph_.tensors[*scales[number]])
                          : declare(std::vector{id})[0]);
    }
    return names;
  }

  void write_operator(Operator op) {
    Names inputs = declare_inputs(op);
    const Names outputs = declare(op.outputs);
    for (std::string& name : extra_operands(op)) inputs.push_back(std::move(name));
    if (op.kind != OpKind::fully_connected)
      return add(stored_value<v1::Op>(v1::EnumNamesOp(), name_of(op.kind)), attribute(op), inputs,
                 outputs);
    const auto as_image = [&](TensorId id) {
      const Tensor& matrix = graph_.tensors[id];
      return Tensor{
          unique(matrix.name + "/image"), matrix.type, {matrix.shape[0], 1, 1, matrix.shape[1]}};
    };
    for (size_t number = 0; number < 2; ++number) {
      const Tensor image = as_image(op.inputs[number]);
      add(v1::Op_RESHAPE, 0, {inputs[number], shape_operand(image.shape)},
          {declare(image, image.name)});
      inputs[number] = image.name;
    }
    const Tensor result = as_image(op.outputs[0]);
    op.kind = OpKind::conv2d;
    op.attributes.pad = {0, 0, 0, 0};
    op.attributes.stride = op.attributes.dilation = {1, 1};
    add(v1::Op_CONV2D, attribute(op), inputs, {declare(result, result.name)});
    add(v1::Op_RESHAPE, 0, {result.name, shape_operand(graph_.tensors[op.outputs[0]].shape)},
        outputs);
  }

  Offset<v1::Block> write_block(size_t number) {
    const Block& block = graph_.blocks[number];
    in_block_.clear();
    const auto inputs = builder_.CreateVectorOfStrings(declare(block.inputs));
    const auto outputs = builder_.CreateVectorOfStrings(declare(block.outputs));
    for (const Operator& op : block.operators) write_operator(op);
    const auto name = builder_.CreateString(block_name(number));
    const auto operators = builder_.CreateVector(std::exchange(operators_, {}));
    const auto tensors = builder_.CreateVector(std::exchange(tensors_, {}));
    return v1::CreateBlock(builder_, name, operators, tensors, inputs, outputs,
                           builder_.CreateVector(std::exchange(shapes_, {})));
  }

  const Graph& graph_;
  flatbuffers::FlatBufferBuilder builder_;
  Names names_;
  std::set<std::string> taken_;
  size_t repeats_ = 0;
  std::set<TensorId> in_block_;
  std::vector<Offset<v1::Operator>> operators_;
  std::vector<Offset<v1::Tensor>> tensors_;
  std::vector<Offset<v1::Shape>> shapes_;
};

}  // namespace

Bytes write_graph(const Graph& graph) {
  int64_t size_bytes = 0;
  for (const Tensor& tensor : graph.tensors) size_bytes += tensor.data.size() + 256;
  if (size_bytes >= INT32_MAX)
    fail(Failure::bad_input, "the graph has {} bytes, past the limit of 2 GiB for a saved one",
         size_bytes);
  return GraphWriter(graph).write();
}

}  // namespace tosim
