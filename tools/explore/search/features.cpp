#include "tools/explore/search/features.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace tosim {
namespace {

/// A key that is off at 0, as the L2 is, lies as far below its least other value as this factor.
constexpr double kZeroGap = 4;
/// Two choices differ in two features, and so are 1 apart.
constexpr double kChoiceRange = 0.7071;
/// Assumed: the area and the cycles of the designs worth comparing span a factor of 20, or e^3.
constexpr double kFigureLogRange = 3;

}  // namespace

double log_figure(double figure) {
  constexpr double kLeastFigure = 1e-15;
  return std::log(std::max(figure, kLeastFigure));
}

FeatureMap::FeatureMap(const Sweep& sweep) {
  for (size_t index = 0; index < sweep.axes.size(); ++index) {
    const Axis& axis = sweep.axes[index];
    for (size_t position = 0; position < axis.keys.size(); ++position) {
      std::vector<double> values;
      for (const std::vector<double>& step : axis.steps) values.push_back(step[position]);
      const ConfigKey& key = *axis.keys[position];
      if (key.kind == ConfigKey::Kind::choice || key.kind == ConfigKey::Kind::set) {
        add_choices(index, key, values);
      } else {
        add_number(index, values);
      }
    }
  }
}

void FeatureMap::add_number(size_t axis, const std::vector<double>& values) {
  double least_positive = std::numeric_limits<double>::max();
  for (const double value : values) {
    if (value > 0) least_positive = std::min(least_positive, value);
  }
  std::vector<double> logarithms;
  logarithms.reserve(values.size());
  for (const double value : values)
    logarithms.push_back(std::log(value > 0 ? value : least_positive / kZeroGap));
  add(axis, std::move(logarithms), 1);
}

void FeatureMap::add_choices(size_t axis, const ConfigKey& key, const std::vector<double>& values) {
  for (size_t choice = 0; choice < key.choices.size(); ++choice) {
    std::vector<double> is_chosen;
    for (const double value : values) {
      const auto bits = static_cast<size_t>(value);
      const bool has =
          key.kind == ConfigKey::Kind::set ? ((bits >> choice) & 1) != 0 : bits == choice;
      is_chosen.push_back(has ? 1 : 0);
    }
    add(axis, std::move(is_chosen), kChoiceRange);
  }
}

void FeatureMap::add(size_t axis, std::vector<double> by_step, double range) {
  const auto [least, most] = std::ranges::minmax(by_step);
  if (least == most) return;
  for (double& value : by_step) value = range * (value - least) / (most - least);
  const auto is_same = [&](const KeyFeature& other) {
    return other.axis == axis && other.by_step == by_step;
  };
  if (std::ranges::none_of(key_features_, is_same))
    key_features_.push_back({.axis = axis, .by_step = std::move(by_step)});
}

Features FeatureMap::features_of(const Prospect& prospect) const {
  Features features;
  for (const KeyFeature& feature : key_features_)
    features.push_back(feature.by_step[prospect.point[feature.axis]]);
  const Figures& best = prospect.best_possible;
  for (const double figure : {best.area_mm2, best.cycles, prospect.guessed_cycles})
    features.push_back(log_figure(figure) / kFigureLogRange);
  return features;
}

}  // namespace tosim
