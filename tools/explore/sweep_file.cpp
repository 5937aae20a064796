#include "tools/explore/sweep_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <set>
#include <utility>

#include "frontends/workloads/workloads.h"
#include "model/base/files.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"
#include "model/config/config_file.h"
#include "tools/explore/read_axes.h"
#include "tools/explore/read_constraints.h"

namespace tosim {
namespace {

using Kind = YamlNode::Kind;

constexpr auto kKeys = std::to_array<std::string_view>(
    {"format_version", "models", "weights", "base", "vary", "together", "constraints", "objectives",
     "samples", "search", "seed", "check", "rule_out"});

constexpr double kMostSeed = 1e15;
constexpr double kMostWeight = 1e15;
constexpr double kLeastSeconds = 0.001;

/// A search would spend its budget twice on a value that is listed twice.
void drop_repeated_steps(Axis& axis) {
  std::set<std::vector<double>> seen;
  std::erase_if(axis.steps, [&](const auto& step) { return !seen.insert(step).second; });
}

class SweepReader {
 public:
  SweepReader(const std::string& origin, const std::string& folder)
      : nodes_{origin}, folder_(folder) {}

  Sweep read(const YamlNode& root) && {
    if (root.kind != Kind::map)
      nodes_.refuse(root, "a sweep file is a map with the keys models and vary");
    for (const YamlNode& node : root.children) read_entry(node);
    if (sweep_.models.empty()) nodes_.refuse(root, "models is missing or empty; list at least one");
    // These two refer to the models, which may come after them.
    if (const YamlNode* weights = entry_named(root, "weights")) read_weights(*weights);
    if (const YamlNode* constraints = entry_named(root, "constraints"))
      sweep_.constraints = read_constraints(nodes_, *constraints, sweep_.models);
    if (sweep_.objectives.empty()) {
      sweep_.objectives = {&metric_named("cycles"), &metric_named("energy_pj"),
                           &metric_named("area_mm2")};
    }
    if (const YamlNode* search = entry_named(root, "search")) read_search(*search);
    check_size(root);
    return std::move(sweep_);
  }

 private:
  std::string path_of(const std::string& name) const {
    return std::filesystem::path(folder_) / name;
  }

  int64_t count(const YamlNode& node, double minimum, double maximum) const {
    return std::llround(nodes_.number(node, ConfigKey::Kind::count, minimum, maximum));
  }

  bool flag(const YamlNode& node) const {
    return nodes_.number(node, ConfigKey::Kind::flag, 0, 1) != 0;
  }

  void read_entry(const YamlNode& node) {
    const std::string key = fold_name(node.key);
    if (std::ranges::find(kKeys, key) == kKeys.end()) {
      nodes_.refuse(node, fmt::format("unknown key {}; the nearest known key is {}",
                                      quote(node.key), nearest_name(node.key, kKeys)));
    }
    if (key == "format_version") count(node, 1, kSweepFormatVersion);
    if (key == "models") read_models(node);
    if (key == "base") read_base(node);
    if (key == "vary") read_varied_keys(nodes_, node, sweep_.axes);
    if (key == "together") read_together(node);
    if (key == "objectives") read_objectives(node);
    if (key == "samples") sweep_.samples = count(node, 1, limits::kSweepPoints);
    if (key == "seed") sweep_.seed = count(node, 0, kMostSeed);
    if (key == "check") sweep_.check_values = flag(node);
    if (key == "rule_out") sweep_.rules_out = flag(node);
  }

  void read_models(const YamlNode& node) {
    for (const YamlNode* model : nodes_.scalars(node)) {
      const std::string& name = model->text;
      sweep_.models.push_back({.name = name, .source = is_workload(name) ? name : path_of(name)});
    }
  }

  void read_weights(const YamlNode& node) {
    const std::vector<const YamlNode*> weights = nodes_.scalars(node);
    if (weights.size() != sweep_.models.size()) {
      nodes_.refuse(node, fmt::format("weights lists {} and models lists {}; give one weight for "
                                      "each model",
                                      weights.size(), sweep_.models.size()));
    }
    for (size_t model = 0; model < weights.size(); ++model) {
      YamlNode weight = *weights[model];
      weight.key = "each of the weights";
      sweep_.models[model].weight = nodes_.number(weight, ConfigKey::Kind::real, 0, kMostWeight);
    }
    if (std::ranges::max(sweep_.models, {}, &SweepModel::weight).weight == 0)
      nodes_.refuse(node, "the weights are all 0; at least one must be above that");
  }

  void read_base(const YamlNode& node) {
    const bool is_blank = node.kind == Kind::scalar && trim(node.text).empty();
    if (node.kind == Kind::null || is_blank)
      nodes_.refuse(node, "base is empty; give a preset, a file or a map of keys, or leave it out");
    if (node.kind != Kind::scalar) {
      sweep_.base = config_from_yaml(node, nodes_.origin);
      return;
    }
    const std::string source = is_preset(node.text) ? node.text : path_of(node.text);
    if (!is_preset(node.text)) sweep_.source_files.push_back(source);
    sweep_.base = nodes_.at(node, [&] { return load_config(source); });
  }

  void read_together(const YamlNode& node) {
    if (node.kind == Kind::map) {
      read_joined_keys(nodes_, node, sweep_.axes);
      return;
    }
    if (node.kind == Kind::scalar)
      nodes_.refuse(node, "together takes maps from config keys to lists of one length");
    for (const YamlNode& group : node.children) read_joined_keys(nodes_, group, sweep_.axes);
  }

  void read_objectives(const YamlNode& node) {
    for (const YamlNode* name : nodes_.scalars(node))
      sweep_.objectives.push_back(nodes_.at(*name, [&] { return &metric_named(name->text); }));
  }

  void read_search(const YamlNode& node) {
    constexpr std::string_view kForm = "search takes a budget: {points: N} or {seconds: S}";
    if (node.kind != Kind::map) nodes_.refuse(node, kForm);
    SearchBudget& budget = sweep_.search.emplace();
    for (const YamlNode& entry : node.children) {
      const std::string key = fold_name(entry.key);
      if (key == "points") {
        budget.points = count(entry, 1, limits::kSweepPoints);
      } else if (key == "seconds") {
        budget.seconds =
            nodes_.number(entry, ConfigKey::Kind::real, kLeastSeconds, limits::kSearchSeconds);
      } else if (key == "round") {
        budget.least_round_points = count(entry, 1, limits::kSearchRoundPoints);
      } else {
        nodes_.refuse(
            entry, fmt::format("search has points, seconds and round, not {}{}", quote(entry.key),
                               key == "seed" ? "; seed stands beside search" : ""));
      }
    }
    if (!budget.points && !budget.seconds) nodes_.refuse(node, kForm);
    if (sweep_.samples > 0)
      nodes_.refuse(node, "search and samples each choose the points; keep one of them");
    if (!sweep_.rules_out)
      nodes_.refuse(node, "search always rules designs out, so it cannot have rule_out: false");
    for (Axis& axis : sweep_.axes) drop_repeated_steps(axis);
  }

  void check_size(const YamlNode& root) const {
    double designs = sweep_.space_points();
    if (sweep_.samples > 0) designs = std::min(designs, static_cast<double>(sweep_.samples));
    if (sweep_.search)
      designs = std::min(designs, static_cast<double>(sweep_.search->points.value_or(1)));
    const double points = designs * static_cast<double>(sweep_.models.size());
    if (points <= limits::kSweepPoints) return;
    nodes_.refuse(root, fmt::format("the sweep has {:.0f} points over all its models, past the "
                                    "limit of {}; `search: {{points: N}}` or `samples: N` takes N "
                                    "designs",
                                    points, limits::kSweepPoints));
  }

  SweepNodes nodes_;
  const std::string& folder_;
  Sweep sweep_;
};

}  // namespace

double Sweep::space_points() const {
  double points = 1;
  for (const Axis& axis : axes) points *= static_cast<double>(axis.steps.size());
  return points;
}

Sweep parse_sweep(std::string_view text, const std::string& origin, const std::string& folder) {
  return SweepReader(origin, folder).read(parse_yaml(text, origin));
}

Sweep read_sweep(const std::string& path) {
  Sweep sweep = parse_sweep(read_text_file(path), path, std::filesystem::path(path).parent_path());
  sweep.source_files.push_back(path);
  return sweep;
}

}  // namespace tosim
