#include "tools/explore/read_axes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "model/base/limits.h"
#include "model/config/value_text.h"

namespace tosim {
namespace {

using Kind = YamlNode::Kind;

constexpr std::string_view kRangeForm = "a range has from, to, and either step or factor";

/// Pairs of keys that say one thing, so that the later would undo the earlier.
constexpr auto kRivalKeys = std::to_array<std::array<std::string_view, 2>>(
    {{"dram.bytes_per_cycle", "dram.gb_per_s"}, {"dram.latency_cycles", "dram.latency_ns"}});

std::vector<double> read_range(const SweepNodes& nodes, const YamlNode& node,
                               const ConfigKey& key) {
  const YamlNode* const from = entry_named(node, "from");
  const YamlNode* const to = entry_named(node, "to");
  const YamlNode* const factor = entry_named(node, "factor");
  const YamlNode* const step = entry_named(node, "step");
  const size_t entries = factor != nullptr || step != nullptr ? 3 : 2;
  if (from == nullptr || to == nullptr || node.children.size() != entries)
    nodes.refuse(node, kRangeForm);
  const double first = nodes.at(node, [&] { return parse_value(key, from->text); });
  const double last = nodes.at(node, [&] { return parse_value(key, to->text); });
  const bool is_real = key.kind == ConfigKey::Kind::real;
  double times = 1;
  double plus = factor != nullptr ? 0 : 1;
  if (factor != nullptr) times = nodes.number(*factor, ConfigKey::Kind::real, 1.001, 1e9);
  if (step != nullptr) plus = nodes.number(*step, key.kind, is_real ? 1e-9 : 1, 1e15);
  if (last < first || (first <= 0 && factor != nullptr))
    nodes.refuse(node, "a range must rise: from must be at most to, and above 0 for a factor");

  constexpr double kRoundingSlack = 1 + 1e-12;
  std::vector<double> values;
  for (double index = 0;; ++index) {
    const double exact = first * std::pow(times, index) + plus * index;
    if (exact > last * kRoundingSlack) return values;
    if (index >= limits::kSweepPoints) {
      nodes.refuse(node,
                   fmt::format("the range is past the limit of {} points", limits::kSweepPoints));
    }
    const double value = is_real ? std::stod(fmt::format("{:.12g}", exact)) : std::round(exact);
    if (values.empty() || value != values.back()) values.push_back(value);
  }
}

/// Each value of a key that takes a set may be a list itself.
std::vector<double> read_list(const SweepNodes& nodes, const YamlNode& node, const ConfigKey& key) {
  std::vector<const YamlNode*> listed;
  if (key.kind == ConfigKey::Kind::set) {
    for (const YamlNode& value : node.children) listed.push_back(&value);
  }
  if (listed.empty()) listed = nodes.scalars(node);
  std::vector<double> values;
  for (const YamlNode* value : listed) {
    std::string text = value->text;
    for (const YamlNode& member : value->children) text += (text.empty() ? "" : ", ") + member.text;
    values.push_back(nodes.at(*value, [&] { return parse_value(key, text); }));
  }
  return values;
}

void require_new_key(const SweepNodes& nodes, const YamlNode& entry, const ConfigKey& key,
                     const std::vector<Axis>& axes) {
  for (const Axis& axis : axes) {
    for (const ConfigKey* earlier : axis.keys) {
      if (earlier == &key) nodes.refuse(entry, fmt::format("{} is varied twice", key.name));
      const std::array pair = {earlier->name, key.name};
      const auto is_pair = [&](const auto& rivals) {
        return std::ranges::is_permutation(rivals, pair);
      };
      if (std::ranges::none_of(kRivalKeys, is_pair)) continue;
      nodes.refuse(entry, fmt::format("{} and {} set the same figure; vary only one of them",
                                      earlier->name, key.name));
    }
  }
}

void require_few_values(const SweepNodes& nodes, const YamlNode& entry,
                        const std::vector<Axis>& axes) {
  int64_t values = 0;
  for (const Axis& axis : axes) values += std::ssize(axis.steps) * std::ssize(axis.keys);
  if (values <= limits::kSweepValues) return;
  nodes.refuse(entry, fmt::format("the varied keys have more than the limit of {} values in all; "
                                  "give the ranges a step or a factor",
                                  limits::kSweepValues));
}

void read_keys(const SweepNodes& nodes, const YamlNode& map, const std::string& prefix,
               std::vector<Axis>& axes) {
  if (map.kind != Kind::map && map.kind != Kind::null)
    nodes.refuse(map, "this takes a map from config keys to their values, such as {tiles: [1, 2]}");
  for (const YamlNode& entry : map.children) {
    const bool is_map = entry.kind == Kind::map;
    if (is_map && entry_named(entry, "from") == nullptr && entry_named(entry, "to") == nullptr) {
      read_keys(nodes, entry, prefix + entry.key + ".", axes);
      continue;
    }
    const ConfigKey& key =
        nodes.at(entry, [&]() -> const ConfigKey& { return config_key(prefix + entry.key); });
    require_new_key(nodes, entry, key, axes);
    Axis& axis = axes.emplace_back(Axis{.keys = {&key}});
    for (const double value : (is_map ? read_range : read_list)(nodes, entry, key))
      axis.steps.push_back({value});
    require_few_values(nodes, entry, axes);
  }
}

}  // namespace

void read_varied_keys(const SweepNodes& nodes, const YamlNode& map, std::vector<Axis>& axes) {
  read_keys(nodes, map, "", axes);
}

void read_joined_keys(const SweepNodes& nodes, const YamlNode& map, std::vector<Axis>& axes) {
  const size_t first = axes.size();
  read_keys(nodes, map, "", axes);
  if (axes.size() == first)
    nodes.refuse(map, "together takes maps from config keys to lists of one length");
  Axis& joined = axes[first];
  for (const Axis& part : std::span(axes).subspan(first + 1)) {
    if (part.steps.size() != joined.steps.size()) {
      nodes.refuse(map, fmt::format("{} has {} values and {} has {}, but they vary together",
                                    joined.keys[0]->name, joined.steps.size(), part.keys[0]->name,
                                    part.steps.size()));
    }
    joined.keys.push_back(part.keys[0]);
    for (size_t step = 0; step < part.steps.size(); ++step)
      joined.steps[step].push_back(part.steps[step][0]);
  }
  axes.resize(first + 1);
}

}  // namespace tosim
