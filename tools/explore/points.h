// The points of a sweep's space. They are made one at a time, so that no space is ever listed.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "tools/explore/sweep_file.h"

namespace tosim {

/// A place in the space: a step on each axis.
using Point = std::vector<int32_t>;

/// Every point of the grid once, or of the sweep's seeded sample. In a grid the axes that the
/// compiler does not see run fastest, so points that can share a program follow each other.
class PointStream {
 public:
  explicit PointStream(const Sweep& sweep);

  std::optional<Point> next();

 private:
  std::optional<Point> next_of_sample();

  const Sweep& sweep_;
  std::vector<size_t> axes_by_speed_;  // The fastest first.
  std::optional<Point> upcoming_;
  std::mt19937_64 random_;
  std::set<Point> drawn_;
};

Point random_point(const Sweep& sweep, std::mt19937_64& random);

/// The keys of all the axes, and a point's values for them.
std::vector<std::string> varied_keys(const Sweep& sweep);
std::vector<std::string> values_at(const Sweep& sweep, const Point& point);
/// "tiles=2, sram.size=64 KiB"
std::string describe_point(const Sweep& sweep, const Point& point);
Config config_at(const Sweep& sweep, const Point& point);

}  // namespace tosim
