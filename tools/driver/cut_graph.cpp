#include "tools/driver/cut_graph.h"

#include <algorithm>
#include <string_view>

#include "compiler/graph/clean_up.h"
#include "model/base/error.h"
#include "model/base/spelling.h"

namespace tosim {

Graph cut_graph(Graph graph, const std::vector<std::string>& names) {
  Block& main = graph.blocks.front();
  std::vector<TensorId> ids = main.inputs;
  for (const Operator& op : main.operators)
    ids.insert(ids.end(), op.outputs.begin(), op.outputs.end());
  std::vector<std::string_view> known = {""};  // So that even an empty graph has a nearest name.
  for (const TensorId id : ids) known.push_back(graph.tensors[id].name);

  main.outputs.clear();
  for (const std::string& name : names) {
    const auto found = std::find(known.begin() + 1, known.end(), name);
    if (found == known.end())
      fail(Failure::bad_input, "the model has no tensor {}; the nearest is {}", quote(name),
           quote(nearest_name(name, known)));
    const TensorId id = ids[found - known.begin() - 1];
    if (std::ranges::count(main.outputs, id) == 0) main.outputs.push_back(id);
  }
  remove_dead_operators(graph);
  return graph;
}

}  // namespace tosim
