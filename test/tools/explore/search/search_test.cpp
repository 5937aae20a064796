#include "tools/explore/search/search.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <string>

#include "tools/explore/search/normal_tails.h"

namespace tosim {
namespace {

TEST(NormalTails, AgreeWithTheirFormulasAndStayOrderedFarOut) {
  EXPECT_DOUBLE_EQ(log_chance_below(0), std::log(0.5));
  EXPECT_DOUBLE_EQ(log_expected_gain(0, 2), std::log(2 / std::sqrt(2 * std::numbers::pi)));
  for (int tenths = -600; tenths < 0; ++tenths) {
    EXPECT_LT(log_chance_below(tenths / 10.0), log_chance_below((tenths + 1) / 10.0));
    EXPECT_LT(log_expected_gain(tenths, 10), log_expected_gain(tenths + 1, 10));
  }
}

TEST(GaussianProcess, LearnsACurveAndIgnoresAFeatureThatDoesNotMatter) {
  std::vector<Features> examples;
  std::vector<double> values;
  for (int index = 0; index <= 20; ++index) {
    examples.push_back({index / 20.0, (index * 7 % 11) / 10.0});
    values.push_back(std::sin(6 * examples.back()[0]));
  }
  Forecast forecast = GaussianProcess().fit(examples, values);
  forecast.add_queries(std::vector<Features>{{0.33, 0}, {0.33, 1}, {2, 0.5}, {2.01, 0.5}});
  EXPECT_NEAR(forecast.at(0).mean, std::sin(6 * 0.33), 0.02);
  EXPECT_NEAR(forecast.at(1).mean, std::sin(6 * 0.33), 0.02);
  const double far_deviation = forecast.at(3).deviation;
  EXPECT_GT(far_deviation, 10 * forecast.at(0).deviation);
  forecast.expect_measurement(2);
  EXPECT_LT(forecast.at(3).deviation, far_deviation / 5);
}

/// In place of the simulator: fastest at 300 lanes, a latency of 40 and an output-stationary array,
/// where it takes 1,000 cycles, and refused with more than 8 channels.
Outcome bowl(const Config& config) {
  if (config.dma.channels > 8) return {.status = "refused"};
  const auto miss = [](int64_t value, double best) {
    return std::pow(std::log(static_cast<double>(value) / best), 2);
  };
  const double flow = config.mac_array.dataflow == Dataflow::output_stationary ? 1 : 1.3;
  const double cycles =
      1000 * flow * (1 + miss(config.vector.lanes, 300) + miss(config.dram.latency_cycles, 40));
  return {.figures = Figures{.cycles = cycles,
                             .energy_pj = 1e9,
                             .area_mm2 = estimate_area(config).total_mm2(),
                             .power_mw = 1e6 * static_cast<double>(config.vector.lanes)}};
}

std::vector<Design> search_bowl(const std::string& keys, size_t budget) {
  const Sweep sweep = parse_sweep(R"({models: a, search: {points: 1}, )" + keys + R"(, vary: {
      vector.lanes: {from: 1, to: 1000}, dram.latency_cycles: {from: 1, to: 1000},
      dma.channels: {from: 1, to: 16}, dma.setup_cycles: {from: 0, to: 999},
      mac_array.dataflow: [weight_stationary, output_stationary, input_stationary]}})",
                                  "sweep", "");
  const std::vector<ModelDemand> demands(1);
  Findings findings;
  Search search(sweep, demands, findings);
  std::vector<Design> designs;
  while (designs.size() < budget) {
    const size_t first = designs.size();
    for (const Point& point : search.next_round()) {
      const auto outcome = std::make_shared<const Outcome>(bowl(config_at(sweep, point)));
      designs.push_back(judge_design(sweep, point, std::span(&outcome, 1)));
    }
    if (designs.size() == first) break;
    search.learn(std::span(designs).subspan(first));
  }
  return designs;
}

double least_cycles(const std::vector<Design>& designs) {
  double least = INFINITY;
  for (const Design& design : designs) {
    if (design.standing == Standing::ok)
      least = std::min(least, figures_by_model(design)[0].cycles);
  }
  return least;
}

TEST(Search, FindsTheBottomOfABowlAmongBillionsAndLearnsWhatIsRefused) {
  const std::vector<Design> designs = search_bowl("objectives: cycles", 80);
  EXPECT_LT(least_cycles(designs), 1.03 * 1000);
  // Half of the space is refused.
  EXPECT_LT(std::ranges::count(designs, Standing::refused, &Design::standing), 80 / 4);
  std::set<Point> points;
  for (const Design& design : designs) points.insert(design.point);
  EXPECT_EQ(points.size(), designs.size());
}

TEST(Search, FindsTheFewDesignsInABillionThatATightAreaLimitLeaves) {
  Sweep sweep = parse_sweep(R"({models: a, search: {points: 1}, vary: {
      vector.lanes: {from: 1, to: 1000}, mac_array.rows: {from: 1, to: 1000},
      mac_array.cols: {from: 1, to: 1000}}})",
                            "sweep", "");
  const double limit_mm2 = area_at(sweep, {0, 1, 0}).value();
  sweep.constraints.push_back({.metric = &metric_named("area_mm2"), .maximum = limit_mm2});
  const std::vector<ModelDemand> demands(1);
  Findings findings;
  const std::vector<Point> round = Search(sweep, demands, findings).next_round();
  ASSERT_FALSE(round.empty());
  for (const Point& point : round) EXPECT_LE(area_at(sweep, point), limit_mm2);
}

TEST(Search, GoesToTheEdgeOfALimitThatOnlySimulationTells) {
  const std::vector<Design> designs =
      search_bowl("objectives: cycles, constraints: {power_mw: 150e6}", 80);
  const double at_150_lanes = 1000 * (1 + std::pow(std::log(150.0 / 300), 2));
  EXPECT_LT(least_cycles(designs), 1.03 * at_150_lanes);
}

}  // namespace
}  // namespace tosim
