#include "frontends/foreign/splice.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "model/base/error.h"
#include "tosa/graph/structure.h"

namespace tosim {
namespace {

template <typename Change>
void change_tensors(Block& block, const Change& change) {
  const auto change_all = [&](std::vector<TensorId>& ids) {
    std::ranges::transform(ids, ids.begin(), change);
  };
  change_all(block.inputs);
  change_all(block.outputs);
  for (Operator& op : block.operators) {
    change_all(op.inputs);
    change_all(op.outputs);
  }
}

/// Takes the last of `ids` off, one for each of `partners`, and gives the pairs.
std::vector<std::pair<TensorId, TensorId>> take_partners(std::vector<TensorId>& ids,
                                                         const std::vector<TensorId>& partners) {
  ensure(partners.size() <= ids.size(), "the graphs to splice fit together");
  const size_t first = ids.size() - partners.size();
  std::vector<std::pair<TensorId, TensorId>> pairs;
  for (size_t number = 0; number < partners.size(); ++number)
    pairs.emplace_back(ids[first + number], partners[number]);
  ids.resize(first);
  return pairs;
}

/// Where a value only passes through, the output would lose its name.
void keep_output_names(Graph& graph, const std::vector<TensorId>& named) {
  Block& main = graph.blocks.front();
  for (size_t number = 0; number < named.size(); ++number) {
    TensorId& output = main.outputs[number];
    if (graph.tensors[output].name == graph.tensors[named[number]].name) continue;
    main.operators.push_back(
        {.kind = OpKind::identity, .inputs = {output}, .outputs = {named[number]}});
    output = named[number];
  }
}

void put_in_running_order(Graph& graph) {
  Block& main = graph.blocks.front();
  std::vector<Operator> ordered;
  for (const size_t number : running_order(main, graph.variables))
    ordered.push_back(std::move(main.operators[number]));
  main.operators = std::move(ordered);
}

}  // namespace

Graph splice(Graph frame, Graph inner) {
  Graph graph = std::move(inner);
  const auto first_id = static_cast<TensorId>(graph.tensors.size());
  Block outer = frame.main();
  change_tensors(outer, [&](TensorId id) { return first_id + id; });
  graph.tensors.insert(graph.tensors.end(), frame.tensors.begin(), frame.tensors.end());
  for (const TensorId id : frame.variables) graph.variables.push_back(first_id + id);
  graph.version = std::max(graph.version, frame.version);

  Block& main = graph.blocks.front();
  std::map<TensorId, TensorId> sources;
  for (const auto& [input, output] : take_partners(outer.inputs, main.outputs))
    sources[input] = output;
  for (const auto& [output, input] : take_partners(outer.outputs, main.inputs))
    sources[input] = output;
  main.inputs = outer.inputs;
  main.outputs = outer.outputs;
  main.operators.insert(main.operators.end(), outer.operators.begin(), outer.operators.end());
  change_tensors(main, [&](TensorId id) {
    while (sources.contains(id)) id = sources.at(id);
    return id;
  });
  keep_output_names(graph, outer.outputs);
  // Nothing uses these any more, and each name must be that of one tensor.
  for (const auto& [id, source] : sources) {
    if (std::ranges::count(main.outputs, id) == 0) graph.tensors[id].name.clear();
  }
  put_in_running_order(graph);
  check_structure(graph);
  return graph;
}

}  // namespace tosim
