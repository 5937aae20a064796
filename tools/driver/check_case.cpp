#include "tools/driver/check_case.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "model/base/spelling.h"
#include "model/numeric/arithmetic.h"
#include "model/tensor/tensor_file.h"
#include "tools/driver/check_run.h"
#include "tools/driver/compare_tensors.h"
#include "tools/driver/outputs.h"
#include "tosa/graph/operator_table.h"
#include "tosa/reference/accuracy.h"
#include "tosa/reference/input_domains.h"
#include "tosa/reference/interpreter.h"

namespace tosim {
namespace {

/// What is known of the error of a float tensor.
struct Accuracy {
  std::vector<double>
      allowed_errors;     ///< Of the last operator that rounded; empty if that is not known.
  int64_t roundings = 0;  ///< Operators that round, on the longest way to it.
};

/// Checks each float operator against its exact result, and gives each tensor's accuracy.
std::vector<Accuracy> check_operators(const Graph& graph, std::span<const Tensor> inputs) {
  std::vector<Accuracy> accuracies(graph.tensors.size());
  int64_t most_roundings = 0;
  const auto check = [&](const Operator& op, std::span<const Tensor> operands,
                         std::span<Tensor> results) {
    int64_t roundings = family_of(op.kind) == OpFamily::control ? most_roundings : 0;
    for (const TensorId id : op.inputs) roundings = std::max(roundings, accuracies[id].roundings);
    for (size_t number = 0; number < results.size(); ++number) {
      const Tensor& result = results[number];
      if (!is_float(result.type)) continue;
      const std::vector<Expectation> exact = expectations({graph, op, operands}, number);
      Accuracy accuracy{{}, roundings + (exact.empty() ? 0 : 1)};
      if (op.kind == OpKind::reshape || op.kind == OpKind::identity)
        accuracy = accuracies[op.inputs[0]];
      for (const Expectation& each : exact) accuracy.allowed_errors.push_back(each.allowed_error);
      most_roundings = std::max(most_roundings, accuracy.roundings);
      accuracies[op.outputs[number]] = std::move(accuracy);
      if (exact.empty()) continue;
      const std::string differences = describe_differences(
          result,
          [&](int64_t index) { return meets(result.type, result.at(index).real(), exact[index]); },
          [&](int64_t index) { return exact[index].value; });
      if (!differences.empty())
        fail(Failure::mismatch, "{}'s result {} is outside the specification's bound: {}",
             name_of(op.kind), quote(result.name), differences);
    }
  };
  interpret(graph, inputs, {.after_operator = check});
  return accuracies;
}

/// Both results may be off by the bound. Over several operators the specification has no bound, so
/// each counts as much as the last, and at least a unit of the largest value.
std::string compare(const Tensor& result, const Tensor& expected, const Accuracy& accuracy) {
  const Type type = result.type;
  const auto wanted = [&](int64_t index) { return number_of(expected.type, expected.at(index)); };
  if (!is_float(type))
    return describe_differences(
        result, [&](int64_t index) { return result.at(index) == expected.at(index); }, wanted);
  const bool is_deep = accuracy.roundings > (accuracy.allowed_errors.empty() ? 0 : 1);
  double least_error = 0;
  for (int64_t index = 0; is_deep && index < expected.count(); ++index)
    least_error = std::max(least_error, ulp_of(type, wanted(index)));
  const auto agrees = [&](int64_t index) {
    const double error =
        std::max(least_error, accuracy.allowed_errors.empty() ? 0 : accuracy.allowed_errors[index]);
    // Before 1.0, Arm's reference model truncates to bf16.
    const double truncation = type == Type::bf16 ? ulp_of(type, wanted(index)) : 0;
    const double value = result.at(index).real();
    const Expectation around{wanted(index),
                             2 * static_cast<double>(accuracy.roundings) * error + truncation};
    return std::isinf(error) || meets(type, value, around) ||
           meets(type, around.value, {value, around.allowed_error});
  };
  return describe_differences(result, agrees, wanted);
}

std::string_view maker_of(const Graph& graph, TensorId id) {
  for (const Operator& op : graph.main().operators) {
    if (std::count(op.outputs.begin(), op.outputs.end(), id) > 0) return name_of(op.kind);
  }
  return "CONST";
}

void run_and_compare(const TestCase& test_case, const ConfigChoice& config,
                     const std::string& dump_folder) {
  const Model model = load_case(test_case);
  const Graph& graph = graph_of(model, "checking");
  const Run run =
      run_model(model, resolve_config(config, model), {.simulation = {.capture_tensors = true}});
  if (!dump_folder.empty()) write_outputs(dump_files(dump_folder, run.result));
  if (test_case.expected_failure) return;
  check_run(graph, run, limits::kDefaultLoopIterations);
  const bool has_floats = std::any_of(graph.tensors.begin(), graph.tensors.end(),
                                      [](const Tensor& tensor) { return is_float(tensor.type); });
  const std::vector<Accuracy> accuracies =
      has_floats ? check_operators(graph, run.inputs) : std::vector<Accuracy>(graph.tensors.size());
  const std::vector<Tensor>& results = run.result.outputs;
  const auto require_expected = [&](size_t number, const std::string& path) {
    const Tensor& result = results[number];
    const TensorId id = graph.main().outputs[number];
    const Tensor expected = read_tensor(path, result, is_used_as_unsigned(graph, id));
    const std::string differences = compare(result, expected, accuracies[id]);
    if (!differences.empty())
      fail(Failure::mismatch, "{}'s result {} is not as expected: {}", maker_of(graph, id),
           quote(result.name), differences);
  };
  for (const CaseOutput& output : test_case.outputs) {
    if (output.expected_path.empty()) continue;
    const auto result = std::find_if(results.begin(), results.end(),
                                     [&](const Tensor& each) { return each.name == output.name; });
    if (result == results.end())
      fail(Failure::bad_input, "the model has no output {}; its outputs are: {}",
           quote(output.name), list_tensors(results));
    const auto number = static_cast<size_t>(result - results.begin());
    require_expected(number, output.expected_path);
    if (number + 1 < results.size() && is_scales_of(results[number + 1], *result))
      require_expected(number + 1, scales_path(output.expected_path));
  }
}

}  // namespace

std::string check_case(const std::string& path, const ConfigChoice& config,
                       const std::string& dump_folder) {
  std::optional<Failure> expected;
  try {
    const TestCase test_case = read_case(path);
    expected = test_case.expected_failure;
    run_and_compare(test_case, config, dump_folder);
  } catch (const Error& error) {
    return error.failure() == expected ? "" : error.what();
  }
  if (!expected) return {};
  return fmt::format("it ran, but the case expects it to be {}",
                     expected == Failure::illegal ? "illegal" : "unpredictable");
}

}  // namespace tosim
