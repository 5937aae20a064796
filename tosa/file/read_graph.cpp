#include "tosa/file/read_graph.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/base/limits.h"
#include "model/base/spelling.h"
#include "model/tensor/elements.h"
#include "tosa/file/shape_operators.h"
#include "tosa/file/stored_operators.h"
#include "tosa/file/stored_tensors.h"
#include "tosa/graph/operator_table.h"
#include "tosa/graph/structure.h"
#include "tosa/rules/rules.h"

namespace tosim {
namespace {

constexpr TensorId kUndeclared = -1;

/// A graph is judged by its operators' rules first, so any other failure is put off until they
/// have all been tried.
class GraphReader {
 public:
  explicit GraphReader(TosaFile file) : file_(std::move(file)) { graph_.version = file_.version; }

  Graph read() && {
    find_blocks();
    scopes_.resize(entries_.size());
    for (size_t number = 0; number < entries_.size(); ++number) declare_tensors(number);
    for (size_t number = 0; number < entries_.size(); ++number) read_operators(number);
    if (put_off_) throw Error(*put_off_);
    check_structure(graph_);
    separate_variables(graph_);
    return std::move(graph_);
  }

 private:
  template <typename Work>
  bool attempt(const Work& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      if (error.failure() == Failure::illegal) throw;
      if (!put_off_) put_off_ = error;
      return false;
    }
  }

  /// A branch names a block or, from 0.80, the region that holds it.
  void find_blocks() {
    std::vector<std::string_view> region_names;
    entries_ = file_.root.tables("blocks");
    region_names.resize(entries_.size());
    for (const Fields& region : file_.root.tables("regions")) {
      for (const Fields& block : region.tables("blocks")) {
        entries_.push_back(block);
        region_names.push_back(region.text("name"));
      }
    }
    if (entries_.empty()) fail(Failure::bad_input, "it has no block of operators");
    for (size_t number = 1; number < entries_.size() && entries_[0].text("name") != "main";
         ++number) {
      if (entries_[number].text("name") != "main") continue;
      std::swap(entries_[0], entries_[number]);
      std::swap(region_names[0], region_names[number]);
    }
    for (const Fields& entry : entries_) {
      block_numbers_.emplace(entry.text("name"), graph_.blocks.size());
      graph_.blocks.push_back({std::string(entry.text("name"))});
    }
    for (size_t number = 0; number < entries_.size(); ++number)
      block_numbers_.emplace(region_names[number], number);
  }

  TensorId add_tensor(Tensor tensor, Bytes stored) {
    graph_.tensors.push_back(std::move(tensor));
    stored_.resize(graph_.tensors.size());
    stored_.back() = std::move(stored);
    return static_cast<TensorId>(graph_.tensors.size() - 1);
  }

  void load_data(TensorId id) {
    Tensor& tensor = graph_.tensors[id];
    if (tensor.shape != Shape{0})
      tensor.data = decode_elements(tensor, stored_[id], graph_.version);
  }

  /// They get the name that Arm's tools give their file.
  void declare_scales(TensorId id, const Fields& entry) {
    const Bytes stored = stored_bytes(file_, entry, "scale_");
    if (entry.integer("scale_type") == 0 && entry.integer("block_shape") == 0 && stored.empty())
      return;
    const Tensor values = graph_.tensors[id];
    if (graph_.version < TosaVersion::v1_1)
      fail(Failure::bad_input, "tensor {} has block scales, which are not in TOSA {}",
           quote(values.name), name_of(graph_.version));
    if (entry.integer("variable") != 0)
      fail(Failure::bad_input, "tensor {} is a variable, which tosim cannot give block scales",
           quote(values.name));
    if (entry.choice("scale_type") != "FP8UE8M0" ||
        entry.choice("block_shape") != "BLOCK_SHAPE_32") {
      fail(Failure::bad_input,
           "tensor {} has scales of {} in {}; they must be FP8UE8M0 in BLOCK_SHAPE_32",
           quote(values.name), entry.choice("scale_type"), entry.choice("block_shape"));
    }
    if (!may_have_scales(values.type) || values.shape.empty() ||
        values.shape.back() % kScaleBlock != 0) {
      fail(Failure::illegal,
           "tensor {} ({} {}) is block-scaled, so it must be fp8, fp6, fp4 or mxint8, with a last "
           "extent that is a multiple of {}",
           quote(values.name), name_of(values.type), to_text(values.shape), kScaleBlock);
    }
    Tensor scales{values.name + std::string(kScalesSuffix), Type::fp8_ue8m0, values.shape};
    scales.shape.back() /= kScaleBlock;
    scales_[id] = add_tensor(std::move(scales), stored);
  }

  TensorId declare_tensor(const Fields& entry) {
    const std::string name(entry.text("name"));
    const std::optional<Type> type = stored_type(entry.choice("type"));
    if (!type || (*type > Type::shape && graph_.version < TosaVersion::v1_1))
      fail(Failure::bad_input, "tensor {} has the type {}, which is not in TOSA {}", quote(name),
           entry.choice("type"), name_of(graph_.version));
    if (entry.integer("is_unranked") != 0)
      fail(Failure::bad_input, "tensor {} has no rank; every dimension must be known", quote(name));
    const bool is_variable = entry.integer("variable") != 0;
    const std::string_view shared_name =
        entry.text(entry.text("variable_name").empty() ? "name" : "variable_name");
    if (is_variable && variables_.contains(shared_name)) return variables_[shared_name];
    const TensorId id =
        add_tensor({name, *type, entry.integers("shape")}, stored_bytes(file_, entry));
    declare_scales(id, entry);
    if (is_variable) {
      graph_.variables.push_back(variables_[shared_name] = id);
      if (!stored_[id].empty()) load_data(id);
    }
    return id;
  }

  void declare_tensors(size_t number) {
    const Fields& block = entries_[number];
    for (const Fields& entry : block.tables("tensors")) {
      if (!attempt([&] { scopes_[number].emplace(entry.text("name"), declare_tensor(entry)); }))
        has_refused_tensor_ = true;
    }
    for (const Fields& entry : block.tables("shapes")) {
      const std::string_view name = entry.text("name");
      scopes_[number].emplace(name,
                              add_tensor({std::string(name), Type::shape, {entry.integer("rank")}},
                                         stored_bytes(file_, entry)));
    }
    graph_.blocks[number].inputs =
        with_scales(find_tensors(number, block.texts("inputs")), scales_);
    graph_.blocks[number].outputs =
        with_scales(find_tensors(number, block.texts("outputs")), scales_);
  }

  std::vector<TensorId> find_tensors(size_t number, const std::vector<std::string_view>& names) {
    std::vector<TensorId> ids;
    for (const std::string_view name : names) {
      const auto& scope = scopes_[scopes_[number].contains(name) ? number : 0];
      const auto found = scope.find(name);
      ids.push_back(found == scope.end() ? kUndeclared : found->second);
      if (ids.back() != kUndeclared) continue;
      attempt([&] {
        fail(Failure::bad_input, "block {} uses tensor {}, but does not declare it",
             quote(graph_.blocks[number].name), quote(name));
      });
    }
    return ids;
  }

  void read_operators(size_t number) {
    const std::vector<Fields> entries = entries_[number].tables("operators");
    if (std::ssize(entries) > limits::kOperators)
      fail(Failure::bad_input, "the graph is past the limit of {} operators", limits::kOperators);
    Block listed;
    for (const Fields& entry : entries) {
      Operator& op = listed.operators.emplace_back(Operator{OpKind::custom});
      attempt([&] { op.kind = stored_kind(entry, graph_.version); });
      op.inputs = find_tensors(number, entry.texts("inputs"));
      op.outputs = find_tensors(number, entry.texts("outputs"));
    }
    for (const size_t index : running_order(listed, graph_.variables)) {
      attempt([&] {
        for (Operator& op : read_operator(listed.operators[index], entries[index]))
          graph_.blocks[number].operators.push_back(std::move(op));
      });
    }
  }

  static bool has_undeclared_operand(const Operator& op) {
    return std::ranges::count(op.inputs, kUndeclared) +
               std::ranges::count(op.outputs, kUndeclared) >
           0;
  }

  /// The operators that do its work at run time.
  std::vector<Operator> read_operator(Operator& op, const Fields& entry) {
    const bool is_shape =
        graph_.version == TosaVersion::v1_1 && is_shape_operator(entry.choice("op"));
    if (has_undeclared_operand(op)) {
      const bool has_fixed_count =
          !is_shape && op.kind != OpKind::concat && !entry.choice("op").ends_with("_BLOCK_SCALED");
      // The operand may be the refused tensor, and then that refusal is the cause.
      if (!has_fixed_count && has_refused_tensor_) return {};
      Subject{graph_, op}.error_if(!has_fixed_count,
                                   "its list of tensors has one that the block does not declare");
      check_stored_counts(graph_, op, entry);
      return {};
    }
    if (is_shape) {
      fold_shape_operator(graph_, op, entry);
      return {};
    }
    const OperandScales scales = take_scales(graph_, op, entry, scales_);
    check_stored_counts(graph_, op, entry);
    if (op.kind == OpKind::constant || op.kind == OpKind::const_shape) {
      for (const TensorId id : with_scales(op.outputs, scales_)) load_data(id);
      return {};
    }
    settle_operator(graph_, op, entry, scales);
    std::vector<Operator> operators;
    if (op.kind == OpKind::cond_if || op.kind == OpKind::while_loop) {
      find_branches(op, entry.table("attribute"));
      op.inputs = with_scales(op.inputs, scales_);
      op.outputs = with_scales(op.outputs, scales_);
      operators = {op};
    } else {
      operators = put_scales_back(graph_, op, scales);
    }
    for (const Operator& each : operators) check_operator(graph_, each);
    if (fold_shape(op) || family_of(op.kind) == OpFamily::declaration) return {};
    return operators;
  }

  void find_branches(Operator& op, const Fields& attribute) {
    const bool loops = op.kind == OpKind::while_loop;
    for (const std::string role : {loops ? "cond" : "then", loops ? "body" : "else"}) {
      const std::string field = role + (graph_.version >= TosaVersion::v1_0 ? "_graph" : "_branch");
      const std::string_view name = attribute.text(field.c_str());
      const auto found = block_numbers_.find(name);
      if (found == block_numbers_.end())
        Subject{graph_, op}.refuse(
            Failure::bad_input,
            fmt::format("its {} is {}, but the file has no such block", field, quote(name)));
      op.attributes.blocks.push_back(static_cast<int32_t>(found->second));
    }
  }

  /// Works out a shape value before 1.0, which later operators need as a constant.
  bool fold_shape(const Operator& op) {
    const Subject subject{graph_, op};
    const bool computes = family_of(op.kind) == OpFamily::elementwise;
    if ((!computes && op.kind != OpKind::dim && op.kind != OpKind::concat) ||
        subject.output().type != Type::shape)
      return false;
    check_tensor(subject.output());
    require_short_shape(subject.output());
    std::vector<Scalar> joined;
    for (size_t number = 0; number < op.inputs.size() && op.kind != OpKind::dim; ++number) {
      const Tensor& input = subject.input(number);
      if (input.data.empty() || input.shape.size() > 1) return false;
      for (int64_t index = 0; index < input.count(); ++index) joined.push_back(input.at(index));
    }
    if (op.kind == OpKind::dim) joined.push_back({subject.input().shape[op.attributes.axis]});
    subject.error_if(!computes && subject.output().count() != std::ssize(joined),
                     "its output must have {} elements", joined.size());
    graph_.tensors[op.outputs[0]] = with_elements(subject.output(), [&](int64_t index) {
      if (!computes) return joined[index];
      const auto argument = [&](size_t number) {
        return subject.input(number).at(index % subject.input(number).count());
      };
      return evaluate(element_op_of(graph_, op), argument(0), argument(1));
    });
    return true;
  }

  TosaFile file_;
  Graph graph_;
  std::vector<Fields> entries_;  // Of the blocks.
  std::unordered_map<std::string_view, size_t> block_numbers_;
  std::vector<std::unordered_map<std::string_view, TensorId>> scopes_;
  std::unordered_map<std::string_view, TensorId> variables_;
  ScalesOfTensors scales_;
  std::vector<Bytes> stored_;  // Each declared tensor's bytes in the file.
  std::optional<Error> put_off_;
  bool has_refused_tensor_ = false;
};

}  // namespace

Graph read_graph(const Bytes& content, const std::string& path, const Bytes& outside) {
  try {
    TosaFile file = open_tosa_file(content, path);
    if (!outside.empty()) file.outside = outside;
    return GraphReader(std::move(file)).read();
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(path)) throw;
    fail(error.failure(), "{}: {}", path, error.what());
  }
}

}  // namespace tosim
