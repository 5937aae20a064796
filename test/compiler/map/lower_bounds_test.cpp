#include "compiler/map/lower_bounds.h"

#include <gtest/gtest.h>

#include "test/compiler/planned_network.h"

namespace tosim {
namespace {

struct LowerBounds : testing::Test, PlannedNetwork {
  void add_product(int64_t rows, const View& weights, double unit_cycles = 0) {
    add_layer(product_layer(on_chip({rows, 1024}), weights, on_chip({64}), on_chip({rows, 64})),
              {.unit_cycles = unit_cycles});
  }
};

TEST_F(LowerBounds, OneLayersWeightsMayLoadDuringAnothersMacs) {
  add_product(1024, constant({64, 1024}));
  add_product(1, constant({64, 1024}));
  EXPECT_EQ(least_network_cycles(network, config, 1), (1024 + 1) * 1024 * 64 / 4096);
}

TEST_F(LowerBounds, AConstantIsReadOnceButAnInputForEachInference) {
  const View weights = constant({64, 1024});
  add_product(1, weights);
  add_product(1, weights);
  add_layer(vector_layer({input({320})}, on_chip({320})), {});
  EXPECT_EQ(least_network_cycles(network, config, 3), (64 * 1024 + 3 * 320) / 32);
}

TEST_F(LowerBounds, TheArrayAndTheVectorUnitMayWorkAtOnce) {
  add_product(1, constant({64, 1024}), 300);
  add_layer(vector_layer({input({8})}, on_chip({8})), {.unit_cycles = 400});
  EXPECT_EQ(least_plan_cycles(network, plan, 1), 400);
  add_product(1, constant({64, 1024}), 200);
  EXPECT_EQ(least_plan_cycles(network, plan, 2), 2 * (300 + 200));
}

}  // namespace
}  // namespace tosim
