// A design is one point of the space with all the sweep's models. It meets a constraint if each
// model that the constraint applies to does, and its figures are the weighted geometric means of
// the models', so that no model counts for more by being larger.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/stats/critical_path.h"
#include "model/stats/energy.h"
#include "tools/explore/points.h"

namespace tosim {

/// What the simulator made of one model at one point.
struct Outcome {
  std::string status = "ok";  ///< Or why there are no figures.
  std::optional<Figures> figures;
  CriticalPath critical_path;
  std::array<double, std::tuple_size_v<decltype(Energy().shares())>> energy_parts_pj{};
};

enum class Standing : uint8_t {
  ok,
  constraint,  ///< It was simulated, and breaks one.
  refused,     ///< Or it crashed.
  ruled_out,   ///< It was not simulated, since it is sure to break a constraint.
};

/// An outcome in the light of the constraints.
struct ModelResult {
  std::shared_ptr<const Outcome> outcome;
  Standing standing = Standing::ok;
  std::string status;
  bool is_pareto = false;  ///< Among the results of its model.
};

struct Design {
  Point point;
  Standing standing = Standing::ok;
  std::string status;
  std::optional<double> area_mm2;    ///< None if its keys contradict each other.
  std::vector<ModelResult> results;  ///< For each model; empty if it was ruled out.
  bool is_pareto = false;

  bool has_figures() const { return standing == Standing::ok || standing == Standing::constraint; }
};

/// A limit that one model's figure is on the wrong side of.
struct Breach {
  const Constraint* constraint = nullptr;
  size_t model = 0;
  double value = 0;

  bool is_below() const { return value < constraint->minimum; }
  double limit() const { return is_below() ? constraint->minimum : constraint->maximum; }
};

/// `figures` has an entry for each model. The breaches of one constraint follow each other.
std::vector<Breach> find_breaches(const Sweep& sweep, std::span<const Figures> figures);
/// Names every broken limit, and the models that break it unless all do.
std::string describe_breaches(const Sweep& sweep, std::span<const Breach> breaches);
/// How far a design is from meeting the constraints: the sum over them of the logarithm of the
/// factor by which the worst model misses.
double shortfall_of(std::span<const Breach> breaches);

/// The area, unless the config is refused.
std::optional<double> area_at(const Sweep& sweep, const Point& point);

Design judge_design(const Sweep& sweep, Point point,
                    std::span<const std::shared_ptr<const Outcome>> outcomes);

/// Of a design that has figures.
std::vector<Figures> figures_by_model(const Design& design);
Figures mean_figures(const Sweep& sweep, std::span<const Figures> figures);
Figures mean_figures(const Sweep& sweep, const Design& design);
/// The mean of one metric, if that is known.
std::optional<double> known_figure(const Sweep& sweep, const Design& design, const Metric& metric);

}  // namespace tosim
