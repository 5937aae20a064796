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
  Expectations last;      ///< Of the last operator that rounded; empty if that is not known.
  int64_t roundings = 0;  ///< Operators that round, on the longest way to it.
};

std::optional<int64_t> data_set_of(const TestCase& test_case, const std::string& name) {
  const auto output = std::ranges::find(test_case.outputs, name, &CaseOutput::name);
  return output == test_case.outputs.end() ? std::nullopt : output->data_set;
}

void require_accurate(const Operator& op, const Tensor& result, const Expectations& exact,
                      std::optional<int64_t> data_set) {
  std::string problem = describe_differences(
      result,
      [&](int64_t index) {
        return meets(result.type, result.at(index).real(), exact.elements[index]);
      },
      [&](int64_t index) { return exact.elements[index].value; });
  if (problem.empty()) problem = describe_error_statistics(result, exact, data_set);
  if (problem.empty()) return;
  fail(Failure::mismatch, "{}'s result {} is outside the specification's bound: {}",
       name_of(op.kind), quote(result.name), problem);
}

/// Checks each float operator against its exact result, and gives each tensor's accuracy.
std::vector<Accuracy> check_operators(const TestCase& test_case, const Graph& graph,
                                      std::span<const Tensor> inputs) {
  std::vector<Accuracy> accuracies(graph.tensors.size());
  int64_t most_roundings = 0;
  const auto check = [&](const Operator& op, std::span<const Tensor> operands,
                         std::span<Tensor> results) {
    int64_t roundings = family_of(op.kind) == OpFamily::control ? most_roundings : 0;
    for (const TensorId id : op.inputs) roundings = std::max(roundings, accuracies[id].roundings);
    for (size_t number = 0; number < results.size(); ++number) {
      const Tensor& result = results[number];
      if (!is_float(result.type)) continue;
      Accuracy accuracy{.last = expectations({graph, op, operands}, number),
                        .roundings = roundings};
      if (!accuracy.last.elements.empty()) {
        require_accurate(op, result, accuracy.last, data_set_of(test_case, result.name));
        ++accuracy.roundings;
      }
      if (op.kind == OpKind::reshape || op.kind == OpKind::identity)
        accuracy = accuracies[op.inputs[0]];
      most_roundings = std::max(most_roundings, accuracy.roundings);
      accuracies[op.outputs[number]] = std::move(accuracy);
    }
  };
  interpret(graph, inputs, {.after_operator = check});
  return accuracies;
}

bool are_within(Type type, double one, double other, double error) {
  return meets(type, one, {.value = other, .allowed_error = error}) ||
         meets(type, other, {.value = one, .allowed_error = error});
}

/// The exact result of one operator is known, so the expected values must pass the specification's
/// tests as tosim's have. They may also be one step from tosim's, since some tools truncate or
/// round twice: before 1.0, Arm's reference model truncates to bf16.
std::string compare_with_one_rounding(const Tensor& result, const Tensor& expected,
                                      Expectations exact, std::optional<int64_t> data_set) {
  const Type type = result.type;
  const auto wanted = [&](int64_t index) -> double { return expected.at(index).real(); };
  for (Expectation& element : exact.elements) {
    const double truncation = type == Type::bf16 ? ulp_of(type, element.value) : 0;
    element.allowed_error += truncation;
    element.narrowing_error += truncation;
  }
  const auto agrees = [&](int64_t index) {
    const double value = result.at(index).real();
    return meets(type, wanted(index), exact.elements[index]) ||
           are_within(type, value, wanted(index), ulp_of(type, exact.elements[index].value));
  };
  const std::string differences = describe_differences(result, agrees, wanted);
  if (!differences.empty()) return differences;
  const std::string statistics = describe_error_statistics(expected, exact, data_set);
  return statistics.empty() ? ""
                            : "the expected tensor fails the specification's test: " + statistics;
}

/// Over several operators the specification has no bound, so each counts as much as the last, and
/// at least a unit of the largest value. Both results may be off by that.
std::string compare_with_roundings(const Tensor& result, const Tensor& expected,
                                   const Accuracy& accuracy) {
  const Type type = result.type;
  const auto wanted = [&](int64_t index) -> double { return expected.at(index).real(); };
  double least_error = 0;
  for (int64_t index = 0; accuracy.roundings > 0 && index < expected.count(); ++index)
    least_error = std::max(least_error, ulp_of(type, wanted(index)));
  const std::vector<Expectation>& last = accuracy.last.elements;
  const auto agrees = [&](int64_t index) {
    const double error = std::max(least_error, last.empty() ? 0 : last[index].allowed_error);
    const double truncation = type == Type::bf16 ? ulp_of(type, wanted(index)) : 0;
    return std::isinf(error) ||
           are_within(type, result.at(index).real(), wanted(index),
                      2 * static_cast<double>(accuracy.roundings) * error + truncation);
  };
  return describe_differences(result, agrees, wanted);
}

std::string compare(const Tensor& result, const Tensor& expected, const Accuracy& accuracy,
                    std::optional<int64_t> data_set) {
  if (!is_float(result.type)) {
    return describe_differences(
        result, [&](int64_t index) { return result.at(index) == expected.at(index); },
        [&](int64_t index) { return number_of(expected.type, expected.at(index)); });
  }
  if (accuracy.roundings == 1 && !accuracy.last.elements.empty())
    return compare_with_one_rounding(result, expected, accuracy.last, data_set);
  return compare_with_roundings(result, expected, accuracy);
}

std::string_view maker_of(const Graph& graph, TensorId id) {
  for (const Operator& op : graph.main().operators) {
    if (std::count(op.outputs.begin(), op.outputs.end(), id) > 0) return name_of(op.kind);
  }
  return "CONST";
}

void run_and_compare(const TestCase& test_case, const ConfigChoice& config,
                     std::vector<Tensor>& tensors) {
  const Model model = load_case(test_case);
  const Graph& graph = graph_of(model, "checking");
  const Run run =
      run_model(model, resolve_config(config, model), {.simulation = {.capture_tensors = true}});
  tensors = whole_tensors(run.result);
  if (test_case.expected_failure) return;
  check_run(graph, run, limits::kDefaultLoopIterations);
  const bool has_floats = std::any_of(graph.tensors.begin(), graph.tensors.end(),
                                      [](const Tensor& tensor) { return is_float(tensor.type); });
  const std::vector<Accuracy> accuracies = has_floats
                                               ? check_operators(test_case, graph, run.inputs)
                                               : std::vector<Accuracy>(graph.tensors.size());
  const std::vector<Tensor>& results = run.result.outputs;
  const auto require_expected = [&](size_t number, const std::string& path) {
    const Tensor& result = results[number];
    const TensorId id = graph.main().outputs[number];
    const Tensor expected = read_tensor(path, result, is_used_as_unsigned(graph, id));
    const std::string differences =
        compare(result, expected, accuracies[id], data_set_of(test_case, result.name));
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

CaseVerdict check_case(const std::string& path, const ConfigChoice& config) {
  CaseVerdict verdict;
  std::optional<Failure> expected;
  try {
    const TestCase test_case = read_case(path);
    expected = test_case.expected_failure;
    run_and_compare(test_case, config, verdict.tensors);
    if (expected) {
      verdict.problem = fmt::format("it ran, but the case expects it to be {}",
                                    expected == Failure::illegal ? "illegal" : "unpredictable");
    }
  } catch (const Error& error) {
    if (error.failure() != expected) verdict.problem = error.what();
  }
  return verdict;
}

}  // namespace tosim
