#include "tools/explore/designs.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "tools/explore/pareto.h"

namespace tosim {
namespace {

Sweep sweep_of(const std::string& keys) {
  return parse_sweep("{models: [a, b], " + keys + "}", "sweep", "");
}

Design design_of(const Sweep& sweep, const std::vector<Outcome>& outcomes) {
  std::vector<std::shared_ptr<const Outcome>> shared;
  shared.reserve(outcomes.size());
  for (const Outcome& outcome : outcomes) shared.push_back(std::make_shared<Outcome>(outcome));
  return judge_design(sweep, {}, shared);
}

Design design_of(const Sweep& sweep, double cycles_of_a, double cycles_of_b, double area_mm2) {
  return design_of(sweep, {{.figures = Figures{.cycles = cycles_of_a, .area_mm2 = area_mm2}},
                           {.figures = Figures{.cycles = cycles_of_b, .area_mm2 = area_mm2}}});
}

TEST(Designs, FiguresAreWeightedGeometricMeans) {
  const Sweep sweep = sweep_of("weights: [2, 1]");
  const Figures mean = mean_figures(sweep, design_of(sweep, 8, 27, 0.1));
  EXPECT_DOUBLE_EQ(mean.cycles, 12);  // The cube root of 8 * 8 * 27.
  EXPECT_EQ(mean.area_mm2, 0.1);
}

TEST(Designs, AModelOfWeightZeroOnlyHasToMeetTheConstraints) {
  const Sweep sweep = sweep_of("weights: [1, 0], constraints: {cycles: 10}");
  const Design design = design_of(sweep, 8, 27, 1);
  EXPECT_EQ(mean_figures(sweep, design).cycles, 8);
  EXPECT_EQ(design.status, "cycles is above 10 for b");
}

TEST(Designs, AConstraintHoldsForItsModelOrForEach) {
  const Sweep sweep = sweep_of("constraints: {cycles: [{max: 5, model: a}, {max: 20}]}");
  EXPECT_EQ(design_of(sweep, 5, 20, 1).status, "ok");
  EXPECT_EQ(design_of(sweep, 6, 20, 1).status, "cycles is above 5 for a");
  EXPECT_EQ(design_of(sweep, 5, 21, 1).status, "cycles is above 20 for b");
  EXPECT_EQ(design_of(sweep, 21, 21, 1).status, "cycles is above 5 for a; cycles is above 20");
}

TEST(Designs, TheShortfallAddsUpTheWorstModelOfEachConstraint) {
  const Sweep sweep = sweep_of("constraints: {cycles: 10, area_mm2: {min: 5}}");
  const std::vector<Figures> figures = figures_by_model(design_of(sweep, 20, 30, 1));
  EXPECT_DOUBLE_EQ(shortfall_of(find_breaches(sweep, figures)), std::log(3) + std::log(5));
}

TEST(Designs, OneRefusalRefusesTheDesignAndNamesItsModel) {
  const Design design = design_of(sweep_of("seed: 0"), {{.figures = Figures{}}, {"too small"}});
  EXPECT_EQ(design.standing, Standing::refused);
  EXPECT_EQ(design.status, "b: too small");
}

TEST(Pareto, KeepsTiesAndJudgesEachModelAloneAndAllTogether) {
  const Sweep sweep = sweep_of("objectives: [cycles, area_mm2], constraints: {area_mm2: 8}");
  std::vector<Design> designs = {design_of(sweep, 5, 5, 5), design_of(sweep, 5, 5, 5),
                                 design_of(sweep, 9, 4, 5), design_of(sweep, 9, 9, 1),
                                 design_of(sweep, 1, 1, 9)};
  mark_fronts(sweep, designs);
  std::string together;
  std::string of_b;
  for (const Design& design : designs) {
    together += design.is_pareto ? 'y' : 'n';
    of_b += design.results[1].is_pareto ? 'y' : 'n';
  }
  EXPECT_EQ(together, "yynyn");  // The third has the root of 9 * 4.
  EXPECT_EQ(of_b, "nnyyn");
  EXPECT_EQ(designs[4].status, "area_mm2 is above 8");
}

TEST(Points, AGridGivesEachOnceAndRunsThroughTimingKeysFirst) {
  const Sweep sweep = sweep_of("vary: {mac_array.buffer_vectors: [2, 4], tiles: [1, 2, 4]}");
  PointStream stream(sweep);
  std::vector<Point> points;
  while (const std::optional<Point> point = stream.next()) points.push_back(*point);
  EXPECT_EQ(points, (std::vector<Point>{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0, 2}, {1, 2}}));
}

}  // namespace
}  // namespace tosim
