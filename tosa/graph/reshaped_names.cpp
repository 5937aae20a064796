#include "tosa/graph/reshaped_names.h"

namespace tosim {

std::map<std::string, std::string> reshaped_names(const Graph& graph) {
  std::map<std::string, std::string> names;
  const std::vector<Operator>& operators = graph.main().operators;
  for (auto op = operators.rbegin(); op != operators.rend(); ++op) {
    if (op->kind != OpKind::reshape) continue;
    const std::string& step = graph.tensors[op->inputs[0]].name;
    const std::string& result = graph.tensors[op->outputs[0]].name;
    const std::string goal = names.contains(result) ? names.at(result) : result;
    const bool is_numbered =
        step.size() > goal.size() + 1 &&
        step.find_first_not_of("0123456789", goal.size() + 1) == std::string::npos;
    if (step.starts_with(goal + "/") && is_numbered) names.emplace(step, goal);
  }
  return names;
}

}  // namespace tosim
