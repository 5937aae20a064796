#include "tools/explore/points.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/config/value_text.h"

namespace tosim {

PointStream::PointStream(const Sweep& sweep)
    : sweep_(sweep), upcoming_(Point(sweep.axes.size())), random_(sweep.seed) {
  const Config first_plan = planning_config(config_at(sweep, *upcoming_));
  const auto keeps_plan = [&](size_t axis) {
    Point last(sweep.axes.size());
    last[axis] = static_cast<int32_t>(sweep.axes[axis].steps.size() - 1);
    return planning_config(config_at(sweep, last)) == first_plan;
  };
  for (size_t axis = sweep.axes.size(); axis > 0; --axis) axes_by_speed_.push_back(axis - 1);
  std::stable_partition(axes_by_speed_.begin(), axes_by_speed_.end(), keeps_plan);
}

std::optional<Point> PointStream::next() {
  if (sweep_.is_sampled()) return next_of_sample();
  if (!upcoming_) return std::nullopt;
  const Point point = *upcoming_;
  for (const size_t axis : axes_by_speed_) {
    int32_t& step = (*upcoming_)[axis];
    if (++step < std::ssize(sweep_.axes[axis].steps)) return point;
    step = 0;
  }
  upcoming_.reset();
  return point;
}

std::optional<Point> PointStream::next_of_sample() {
  while (std::ssize(drawn_) < sweep_.samples) {
    const auto [point, is_new] = drawn_.insert(random_point(sweep_, random_));
    if (is_new) return *point;
  }
  return std::nullopt;
}

Point random_point(const Sweep& sweep, std::mt19937_64& random) {
  Point point;
  for (const Axis& axis : sweep.axes)
    point.push_back(static_cast<int32_t>(random() % axis.steps.size()));
  return point;
}

std::vector<std::string> varied_keys(const Sweep& sweep) {
  std::vector<std::string> names;
  for (const Axis& axis : sweep.axes) {
    for (const ConfigKey* key : axis.keys) names.emplace_back(key->name);
  }
  return names;
}

std::vector<std::string> values_at(const Sweep& sweep, const Point& point) {
  std::vector<std::string> values;
  for (size_t index = 0; index < point.size(); ++index) {
    const Axis& axis = sweep.axes[index];
    for (size_t key = 0; key < axis.keys.size(); ++key)
      values.push_back(value_text(*axis.keys[key], axis.steps[point[index]][key]));
  }
  return values;
}

std::string describe_point(const Sweep& sweep, const Point& point) {
  std::vector<std::string> settings = varied_keys(sweep);
  const std::vector<std::string> values = values_at(sweep, point);
  for (size_t key = 0; key < settings.size(); ++key) settings[key] += "=" + values[key];
  return settings.empty() ? "the base config" : fmt::format("{}", fmt::join(settings, ", "));
}

Config config_at(const Sweep& sweep, const Point& point) {
  Config config = sweep.base;
  for (size_t index = 0; index < point.size(); ++index) {
    const Axis& axis = sweep.axes[index];
    for (size_t key = 0; key < axis.keys.size(); ++key)
      axis.keys[key]->set(config, axis.steps[point[index]][key]);
  }
  return config;
}

}  // namespace tosim
