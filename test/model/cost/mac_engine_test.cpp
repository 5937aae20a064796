#include "model/cost/mac_engine.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "test/support/expect_failure.h"
#include "test/support/running.h"

namespace tosim {
namespace {

TEST(MacEngine, ASystolicArrayLoadsByRowsAndFillsAlongBothSides) {
  const MacEngine engine = mac_engine_of(
      config_with({"mac_array.rows=9", "mac_array.cols=20", "mac_array.load_rows_per_cycle=2"}));
  EXPECT_EQ(engine.load_cycles, 5);
  EXPECT_EQ(engine.fill_cycles, 8 + 19);
  EXPECT_EQ(engine.input_registers, 9 * 20);
  EXPECT_EQ(engine.wide_adders, 9 * 20);
}

TEST(MacEngine, TwoFactorsMultiplyInTheNarrowestTypeThatHoldsBoth) {
  const auto type_for = [](Type input, Type weight) {
    return multiplied_type({.input_type = input, .weight_type = weight});
  };
  EXPECT_EQ(type_for(Type::int16, Type::int8), Type::int16);
  EXPECT_EQ(type_for(Type::fp8_e4m3, Type::fp4_e2m1), Type::fp8_e4m3);
  EXPECT_EQ(type_for(Type::fp8_e4m3, Type::bf16), Type::bf16);
  EXPECT_EQ(type_for(Type::fp16, Type::bf16), Type::fp32);
  EXPECT_EQ(type_for(Type::mxint8, Type::mxint8), Type::int8);
  EXPECT_EQ(type_for(Type::fp8_e4m3, Type::mxint8), Type::bf16);
}

TEST(MacEngine, AdderTreesLoadByColumnsAndFillInTheirLevels) {
  Config config = config_with(
      {"mac_array.engine=adder_tree", "mac_array.cols=20", "mac_array.load_rows_per_cycle=2"});
  for (const auto& [rows, levels] : {std::pair(1, 0), {2, 1}, {8, 3}, {9, 4}}) {
    config.mac_array.rows = rows;
    const MacEngine engine = mac_engine_of(config);
    EXPECT_EQ(engine.load_cycles, 20 / 2);
    EXPECT_EQ(engine.fill_cycles, 2 + levels) << rows << " rows";
    EXPECT_EQ(engine.input_registers, rows);
    EXPECT_EQ(engine.wide_adders, 20);
  }
}

TEST(MacEngine, TheOutputStageUsuallyTakesHalfTheColumnsAndAtLeastOne) {
  const auto rate = [](const char* setting) {
    return mac_engine_of(config_with({setting})).outputs_per_cycle;
  };
  EXPECT_EQ(rate("mac_array.cols=5"), 2.5);
  EXPECT_EQ(rate("mac_array.cols=1"), 1);
  EXPECT_EQ(rate("mac_array.outputs_per_cycle=0.25"), 0.25);
}

TEST(MacEngine, RefusesATypeThatItsCellsLack) {
  const Config config = config_with({"mac_array.types=[fp8, bf16]"});
  for (const Type type : {Type::fp8_e4m3, Type::fp8_e5m2, Type::bf16})
    EXPECT_NO_THROW(require_cell_type(config, type, "this"));
  for (const Type type : {Type::int8, Type::int16, Type::fp16, Type::fp32}) {
    const std::string advice = fmt::format("add {} to it", name_of(type));
    expect_failure(Failure::bad_input, {"this multiplies", "types is [fp8, bf16]", advice},
                   [&] { require_cell_type(config, type, "this"); });
  }
}

}  // namespace
}  // namespace tosim
