#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <vector>

#include "sim/effects/vector_effects.h"
#include "sim/kernels/kernels.h"
#include "test/sim/kernels/kernel_bench.h"
#include "test/support/random.h"
#include "test/support/running.h"
#include "tosa/graph/graph_builder.h"

namespace tosim {
namespace {

TEST(Kernels, EqualThePlainLoopOnFullRangeData) {
  int tuned = 0;
  on_every_target([&] {
    for (int seed = 0; seed < 40; ++seed) {
      Random random(seed);
      const int64_t m = random.between(1, 70);
      const int64_t k = random.between(1, 130);
      const int64_t n = random.between(1, 70);
      MacCommand mac{.window = {.channels = n,
                                .input_channel_stride = 1,
                                .output_address = 20000,
                                .output_channel_stride = 4},
                     .input_zero_point = random.pick({-128, 0, 127}),
                     .weight_zero_point = random.pick({0, 0, -128, 127}),
                     .input_channels = k,
                     .weight_address = 10001,
                     .weight_input_stride = 1,
                     .weight_output_stride = k};
      mac.window.axes[2] = {.outputs = m, .inputs = m, .input_stride = k, .output_stride = 4 * n};
      std::vector<uint8_t> plain(40000);
      for (uint8_t& byte : plain)
        byte = seed % 2 == 0 ? random.pick<uint8_t>({127, 128}) : random.between(0, 255);
      std::vector<uint8_t> fast = plain;
      CarriedSums sums;
      int64_t element = 0;
      run_mac(mac, plain.data(), sums, element);
      if (!run_mac_tuned(mac, fast.data(), sums)) continue;
      EXPECT_TRUE(fast == plain) << seed;
      ++tuned;
    }
  });
  EXPECT_GE(tuned, 40);
}

/// Rescales values of int32 with the tuned kernel; nothing if that declines.
std::optional<std::vector<int32_t>> rescaled(const ElementOp& op, std::vector<int32_t> values,
                                             int64_t multiplier, int64_t shift) {
  const int64_t count = std::ssize(values);
  const ChainCommand chain{
      .shape = {count},
      .inputs = {{.type = Type::int32, .strides = {4}},
                 {.kind = ChainInput::Kind::immediate,
                  .type = Type::int32,
                  .immediate = {multiplier}},
                 {.kind = ChainInput::Kind::immediate, .type = Type::int8, .immediate = {shift}}},
      .steps = {{.op = op, .arguments = {0, 1, 2}}},
      .output_address = 4 * count,
      .output_strides = {4}};
  values.resize(2 * count);
  if (!run_chain_tuned(chain, reinterpret_cast<uint8_t*>(values.data()))) return std::nullopt;
  return std::vector(values.begin() + count, values.end());
}

TEST(Kernels, RescaleAsTheSpecificationAtEveryShift) {
  int tuned = 0;
  on_every_target([&] {
    Random random(1);
    for (int64_t trial = 0; trial < 2000; ++trial) {
      const ElementOp op{.function = ElementFunction::rescale,
                         .input_type = Type::int32,
                         .output_type = Type::int32,
                         .round = trial % 2 == 0,
                         .scale32 = true};
      const int64_t shift = 2 + trial % 61;
      const auto multiplier =
          random.pick<int64_t>({0, 1 << 30, 3 << 29, INT32_MAX, random.between(0, INT32_MAX)});
      const int64_t bound = int64_t{1} << std::min<int64_t>(31, shift - 1);
      std::vector<int32_t> values = {0, 1, -1, static_cast<int32_t>(-bound),
                                     static_cast<int32_t>(bound - 1)};
      while (values.size() < 37)
        values.push_back(
            static_cast<int32_t>(random.between(-bound, bound - 1) >> random.between(0, 20)));
      const auto results = rescaled(op, values, multiplier, shift);
      if (!results) continue;
      ++tuned;
      for (size_t index = 0; index < values.size(); ++index)
        ASSERT_EQ((*results)[index], evaluate(op, {values[index]}, {multiplier}, {shift}).integer)
            << values[index] << " by " << multiplier << " and " << shift;
      values.back() = static_cast<int32_t>(bound);
      EXPECT_EQ(rescaled(op, values, multiplier, shift).has_value(), shift >= 32);
    }
  });
  EXPECT_GE(tuned, 2000);
}

/// Without vectors, the chain kernel declines even a copy.
bool has_chain_kernel() {
  std::array<uint8_t, 2> bytes{};
  return run_chain_tuned({.shape = {1},
                          .inputs = {{.strides = {1}}},
                          .steps = {ChainStep{}},
                          .output_address = 1,
                          .output_strides = {1}},
                         bytes.data());
}

TEST(Kernels, DeclineAnElementWiseStepExactlyWhenItFailsARequire) {
  ASSERT_TRUE(has_chain_kernel());
  on_every_target([] {
    if (!has_chain_kernel()) return;
    Random random(2);
    for (int trial = 0; trial < 600; ++trial) {
      const auto edge = [&] {
        return random.pick<int32_t>({INT32_MIN, -3, 0, 5, 1 << 16, INT32_MAX});
      };
      const auto function =
          random.pick({ElementFunction::add, ElementFunction::sub, ElementFunction::mul});
      const ElementOp op{
          .function = function, .input_type = Type::int32, .output_type = Type::int32};
      std::array<int32_t, 4> words = {edge(), edge(), random.pick({-1, 0, 0, 1, 31, 63, 64})};
      ChainCommand chain{.shape = {1},
                         .steps = {{.op = op, .arguments = {0, 1, 2}}},
                         .output_address = 12,
                         .output_strides = {4}};
      for (const int64_t address : {0, 4, 8})
        chain.inputs.push_back({.type = Type::int32, .address = address, .strides = {4}});
      std::optional<int64_t> expected;
      try {
        expected = evaluate(op, {words[0]}, {words[1]}, {words[2]}).integer;
      } catch (const Error&) {
        expected = std::nullopt;
      }
      ASSERT_EQ(run_chain_tuned(chain, reinterpret_cast<uint8_t*>(words.data())),
                expected.has_value())
          << trial;
      ASSERT_EQ(words[3], expected.value_or(0)) << trial;
    }
  });
}

TEST(Kernels, GiveTheSameOutputsOnAnyNumberOfThreads) {
  const Model model = load_model("builtin:conv,height=24,width=24,channels=32,filters=32");
  for (const Wiring wiring : {Wiring::sockets, Wiring::direct}) {
    const auto output = [&](int64_t threads) {
      const RunOptions options{.simulation = {.wiring = wiring, .threads = threads}};
      return run_model(model, config_with({"tiles=2"}), options).result.outputs.at(0).data;
    };
    EXPECT_TRUE(std::ranges::equal(output(1).span(), output(6).span()));
  }
}

TEST(Kernels, GiveWholeGraphsTheInterpretersBits) {
  on_every_target([] {
    for (int seed = 0; seed < 25; ++seed) {
      Random random(seed);
      EXPECT_NO_THROW(run_checked(random_graph(random, 6),
                                  config_with({seed % 2 == 0 ? "sram.size=2KiB" : "tiles=1"})))
          << seed;
    }
  });
}

}  // namespace

}  // namespace tosim
