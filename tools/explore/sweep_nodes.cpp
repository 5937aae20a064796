#include "tools/explore/sweep_nodes.h"

#include <algorithm>

#include "model/base/spelling.h"
#include "model/config/value_text.h"

namespace tosim {

void SweepNodes::refuse(const YamlNode& node, std::string_view reason) const {
  fail(Failure::bad_input, "{}, line {}: {}", origin, node.line, reason);
}

std::vector<const YamlNode*> SweepNodes::scalars(const YamlNode& node) const {
  using Kind = YamlNode::Kind;
  std::vector<const YamlNode*> values;
  if (node.kind == Kind::scalar) values.push_back(&node);
  for (const YamlNode& child : node.children) values.push_back(&child);
  const bool is_plain = std::ranges::all_of(
      values, [](const YamlNode* value) { return value->kind == Kind::scalar; });
  if (values.empty() || node.kind == Kind::map || !is_plain)
    refuse(node, fmt::format("{} takes a list of values, such as [a, b]", quote(node.key)));
  return values;
}

double SweepNodes::number(const YamlNode& node, ConfigKey::Kind kind, double minimum,
                          double maximum) const {
  const ConfigKey key{.name = node.key, .kind = kind, .minimum = minimum, .maximum = maximum};
  return at(node, [&] { return parse_value(key, node.text); });
}

const YamlNode* entry_named(const YamlNode& map, std::string_view key) {
  const auto found = std::ranges::find_if(
      map.children, [&](const YamlNode& each) { return fold_name(each.key) == key; });
  return found == map.children.end() ? nullptr : &*found;
}

}  // namespace tosim
