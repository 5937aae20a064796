#include "tools/explore/read_constraints.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/base/spelling.h"

namespace tosim {
namespace {

using Kind = YamlNode::Kind;

/// By its text in `models`, or by its position there from 1.
size_t read_model(const SweepNodes& nodes, const YamlNode& node,
                  std::span<const SweepModel> models) {
  std::vector<std::string> names;
  for (size_t index = 0; index < models.size(); ++index) {
    if (models[index].name == node.text) return index;
    names.push_back(quote(models[index].name));
  }
  for (size_t index = 0; index < models.size(); ++index) {
    if (std::to_string(index + 1) == node.text) return index;
  }
  nodes.refuse(node, fmt::format("{} is not one of the models; give one of {}, or its position "
                                 "from 1 to {}",
                                 quote(node.text), fmt::join(names, ", "), models.size()));
}

/// A bare number is the worst that is allowed.
Constraint read_constraint(const SweepNodes& nodes, const YamlNode& node, const Metric& metric,
                           std::span<const SweepModel> models) {
  const auto limit = [&](YamlNode value) {
    if (value.key.empty()) value.key = metric.name;
    return nodes.number(value, ConfigKey::Kind::real, 0, 1e30);
  };
  Constraint constraint{.metric = &metric};
  if (node.kind != Kind::map) {
    double& worst = metric.more_is_better ? constraint.minimum : constraint.maximum;
    worst = limit(node);
  }
  for (const YamlNode& entry : node.children) {
    const std::string key = fold_name(entry.key);
    if (key == "min") {
      constraint.minimum = limit(entry);
    } else if (key == "max") {
      constraint.maximum = limit(entry);
    } else if (key == "model") {
      constraint.model = read_model(nodes, entry, models);
    } else {
      nodes.refuse(entry,
                   fmt::format("a constraint has min, max and model, not {}", quote(entry.key)));
    }
  }
  if (constraint.model && node.children.size() == 1)
    nodes.refuse(node, fmt::format("the constraint on {} needs min or max", metric.name));
  if (metric.is_area()) constraint.model.reset();  // It is the same for all.
  return constraint;
}

/// The last constraint, against itself and the earlier ones.
void require_consistent(const SweepNodes& nodes, const YamlNode& node,
                        std::span<const Constraint> constraints) {
  const Constraint& last = constraints.back();
  if (last.metric->member == &Figures::mac_utilization && last.minimum > 1) {
    nodes.refuse(node, fmt::format("mac_utilization must be at least {}, but it runs from 0 to 1",
                                   last.minimum));
  }
  for (const Constraint& other : constraints) {
    if (other.metric != last.metric || (last.model && !other.applies_to(*last.model))) continue;
    const double minimum = std::max(last.minimum, other.minimum);
    const double maximum = std::min(last.maximum, other.maximum);
    if (minimum <= maximum) continue;
    nodes.refuse(node, fmt::format("{} has a min of {} above its max of {}, which no design meets",
                                   last.metric->name, minimum, maximum));
  }
}

}  // namespace

std::vector<Constraint> read_constraints(const SweepNodes& nodes, const YamlNode& map,
                                         std::span<const SweepModel> models) {
  if (map.kind != Kind::map)
    nodes.refuse(map, "constraints takes a map, such as {area_mm2: {max: 5}}");
  std::vector<Constraint> constraints;
  for (const YamlNode& entry : map.children) {
    const Metric& metric =
        nodes.at(entry, [&]() -> const Metric& { return metric_named(entry.key); });
    const bool is_list = entry.kind == Kind::list && !entry.children.empty();
    for (const YamlNode& node : is_list ? std::span(entry.children) : std::span(&entry, 1)) {
      if (is_list && node.kind != Kind::map)
        nodes.refuse(node, "a list of constraints takes maps, such as [{max: 2, model: 1}]");
      constraints.push_back(read_constraint(nodes, node, metric, models));
      require_consistent(nodes, node, constraints);
    }
  }
  return constraints;
}

}  // namespace tosim
