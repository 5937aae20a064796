#include "sim/effects/vector_effects.h"
#include "sim/kernels/kernels.h"
#include "test/sim/kernels/kernel_bench.h"

namespace tosim {
namespace {

using enum Type;

constexpr int64_t kCount = 531;  // More than a strip, and no whole number of vectors.
constexpr int64_t kRegionBytes = 16 * kCount;
constexpr std::array kIntegers = {int8, int16, int32};
constexpr std::array kFloats = {fp32, fp16, bf16, fp8_e4m3, fp8_e5m2};

/// A region of values for each type, and an empty one after them.
std::vector<uint8_t> memory_of(const std::vector<Type>& types, Values values,
                               int64_t region_bytes = kRegionBytes) {
  Random random(static_cast<int>(values));
  std::vector<uint8_t> memory((types.size() + 1) * region_bytes);
  for (size_t number = 0; number < types.size(); ++number)
    fill_with(values, types[number], random,
              std::span(memory).subspan(number * region_bytes, region_bytes));
  return memory;
}

/// Arguments beyond `types` are 0.
bool step_runs_alike(const ElementOp& op, const std::vector<Type>& types,
                     const std::vector<uint8_t>& memory, int64_t count) {
  const int64_t region_bytes = std::ssize(memory) / (std::ssize(types) + 1);
  ChainCommand chain{.shape = {count},
                     .steps = {{.op = op, .arguments = {0, 1, 2}}},
                     .output_address = std::ssize(types) * region_bytes,
                     .output_strides = {size_bytes(op.output_type)}};
  for (const Type type : types)
    chain.inputs.push_back({.type = type,
                            .address = std::ssize(chain.inputs) * region_bytes,
                            .strides = {size_bytes(type)}});
  chain.inputs.resize(3, {.kind = ChainInput::Kind::immediate});
  if (op.function == ElementFunction::table) chain.inputs[1].kind = ChainInput::Kind::table;
  int64_t element = 0;
  return runs_alike(
      memory, [&](uint8_t* sram) { run_chain(chain, sram, element); },
      [&](uint8_t* sram) { return run_chain_tuned(chain, sram); });
}

void expect_step_alike(const ElementOp& op, const std::vector<Type>& types) {
  SCOPED_TRACE(fmt::format("{} of {} to {}", name_of(op.function), name_of(op.input_type),
                           name_of(op.output_type)));
  EXPECT_TRUE(step_runs_alike(op, types, memory_of(types, Values::moderate), kCount));
  // One element is likely not to fail, where all together are not.
  for (const int64_t count : {int64_t{1}, kCount})
    step_runs_alike(op, types, memory_of(types, Values::any_bits), count);
}

TEST(VectorKernels, StepsOfFloatsGiveThePlainBits) {
  using enum ElementFunction;
  for (const Type type : kFloats) {
    for (const auto function :
         {add, sub, mul, maximum, minimum, clamp, abs, negate, floor, exp, reciprocal, tanh}) {
      for (const bool ignore_nan : {false, true})
        expect_step_alike({.function = function,
                           .input_type = type,
                           .output_type = type,
                           .second = Scalar::of_real(1),
                           .ignore_nan = ignore_nan},
                          {type, type});
    }
    for (const auto function : {equal, greater, greater_equal})
      expect_step_alike({.function = function, .input_type = type, .output_type = boolean},
                        {type, type});
    expect_step_alike({.function = select, .input_type = type, .output_type = type},
                      {boolean, type, type});
  }
}

TEST(VectorKernels, StepsOfIntegersGiveThePlainBits) {
  using enum ElementFunction;
  for (const Type type : kIntegers) {
    for (const auto function : {maximum, minimum, abs, bitwise_and, bitwise_or, bitwise_xor,
                                arithmetic_right_shift, logical_left_shift, logical_right_shift}) {
      const ElementOp op{.function = function,
                         .input_type = type,
                         .output_type = type,
                         .round = true,
                         .strict_domain = true};
      expect_step_alike(op, {type, type});
      std::vector<uint8_t> memory = memory_of({type, type}, Values::moderate);
      Random random(1);
      fill_with(Values::any_bits, type, random, std::span(memory).first(kRegionBytes));
      step_runs_alike(op, {type, type}, memory, kCount);
    }
    expect_step_alike({.function = mul, .input_type = type, .output_type = int32}, {type, type});
    expect_step_alike({.function = greater, .input_type = type, .output_type = boolean},
                      {type, type});
  }
  expect_step_alike({.function = table}, {int8, int8});
  expect_step_alike({.function = table, .input_type = int16, .output_type = int32}, {int16, int16});
}

TEST(VectorKernels, ARescaleWithAScaleForEachLaneGivesThePlainBits) {
  for (const bool scale32 : {false, true}) {
    const std::vector<Type> types = {int32, scale32 ? int32 : int16, int8};
    std::vector<uint8_t> memory = memory_of(types, Values::any_bits);
    for (int64_t index = 0; index < kCount; ++index) {
      memory[kRegionBytes + (index + 1) * size_bytes(types[1]) - 1] &= INT8_MAX;
      memory[2 * kRegionBytes + index] = 32 + index % 31;
    }
    const ElementOp op{.function = ElementFunction::rescale,
                       .input_type = int32,
                       .output_type = int16,
                       .round = true,
                       .scale32 = scale32};
    EXPECT_TRUE(step_runs_alike(op, types, memory, kCount));
    memory[2 * kRegionBytes + 100] = 63;
    EXPECT_FALSE(step_runs_alike(op, types, memory, kCount));
  }
}

TEST(VectorKernels, ARescaleOfInt48GivesThePlainBits) {
  const std::vector<Type> types = {int48, int16, int8};
  std::vector<uint8_t> memory = memory_of(types, Values::any_bits);
  for (int64_t index = 0; index < kCount; ++index) {
    memory[kRegionBytes + 2 * index + 1] &= INT8_MAX;
    memory[2 * kRegionBytes + index] = 32 + index % 31;
  }
  const ElementOp op{
      .function = ElementFunction::rescale, .input_type = int48, .output_type = int16};
  EXPECT_TRUE(step_runs_alike(op, types, memory, kCount));
  // The largest sum, times 1, over 4 is no int32.
  store_scalar(int48, {highest(int48)}, memory.data());
  store_scalar(int16, {1}, &memory[kRegionBytes]);
  memory[2 * kRegionBytes] = 2;
  EXPECT_FALSE(step_runs_alike(op, types, memory, kCount));
}

TEST(VectorKernels, CastsGiveThePlainBits) {
  std::vector<Type> types(kFloats.begin(), kFloats.end());
  types.insert(types.end(), {boolean, int8, int16, int32});
  for (const Type from : types) {
    for (const Type to : types)
      expect_step_alike({.function = ElementFunction::cast, .input_type = from, .output_type = to},
                        {from});
  }
  for (const Type small : {fp8_e4m3, fp8_e5m2, fp6_e2m3, fp6_e3m2, fp4_e2m1, mxint8}) {
    expect_step_alike(
        {.function = ElementFunction::to_scaled, .input_type = fp32, .output_type = small},
        {fp32, fp8_ue8m0});
    expect_step_alike(
        {.function = ElementFunction::from_scaled, .input_type = small, .output_type = bf16},
        {small, fp8_ue8m0});
  }
}

TEST(VectorKernels, EveryFloatOf16BitsIsReadAndRoundedAsByThePlainEffect) {
  constexpr int64_t kCodes = 1 << 16;
  std::vector<uint8_t> memory(2 * 4 * kCodes);
  for (int64_t code = 0; code < kCodes; ++code) store_scalar(uint16, {code}, &memory[2 * code]);
  for (const Type from : {fp16, bf16}) {
    EXPECT_TRUE(step_runs_alike({.input_type = from, .output_type = from}, {from}, memory, kCodes));
    for (const Type to : {fp32, fp16, bf16, fp8_e4m3, fp8_e5m2, fp6_e2m3, fp6_e3m2, fp4_e2m1})
      EXPECT_TRUE(step_runs_alike(
          {.function = ElementFunction::cast, .input_type = from, .output_type = to}, {from},
          memory, kCodes));
  }
}

std::vector<Reduction> covered_reductions() {
  using enum ReduceFunction;
  std::vector<Reduction> reductions;
  for (const Type type : {int8, int16, int32, fp32, fp16, bf16, fp8_e4m3}) {
    const Type wide = is_float(type) ? fp32 : int32;
    for (const bool ignore_nan : {false, true}) {
      for (const auto function : {maximum, minimum})
        reductions.push_back({.function = function,
                              .input_type = type,
                              .accumulator_type = type,
                              .output_type = type,
                              .ignore_nan = ignore_nan});
    }
    reductions.push_back(
        {.function = sum, .input_type = type, .accumulator_type = wide, .output_type = wide});
    reductions.push_back({.function = average,
                          .input_type = type,
                          .accumulator_type = type == fp16 ? fp16 : wide,
                          .output_type = type,
                          .input_zero_point = type == int8 ? -128 : 0});
    if (is_float(type))
      reductions.push_back({.function = magnitude,
                            .input_type = type,
                            .accumulator_type = fp32,
                            .output_type = fp32});
  }
  return reductions;
}

TEST(VectorKernels, ReductionsAndPoolsGiveThePlainBitsOverThreeCommands) {
  constexpr int64_t kLargeRegion = 64 * kCount;
  for (const Reduction& op : covered_reductions()) {
    SCOPED_TRACE(fmt::format("{} of {}", name_of(op.function), name_of(op.input_type)));
    const int64_t in = size_bytes(op.input_type);
    const int64_t out = size_bytes(op.output_type);
    ReduceCommand reduce{.op = op,
                         .shape = {kCount, 2},
                         .length = 3,
                         .input_strides = {6 * in, 3 * in},
                         .length_stride = in,
                         .output_address = kLargeRegion,
                         .output_strides = {2 * out, out},
                         .state_address = kLargeRegion * 3 / 2};
    PoolCommand pool{.op = op,
                     .window = {.channels = 37,
                                .input_channel_stride = in,
                                .output_address = kLargeRegion,
                                .output_channel_stride = out},
                     .state_address = reduce.state_address};
    pool.window.axes[1] = {.outputs = 3,
                           .kernel = 3,
                           .stride = 2,
                           .origin = -1,
                           .inputs = 5,
                           .input_stride = 37 * in,
                           .output_stride = 37 * out};
    for (const Values values : {Values::moderate, Values::any_bits}) {
      const auto compare = [&](auto& command, const auto& plain, const auto& tuned) {
        std::vector<uint8_t> memory = memory_of({op.input_type}, values, kLargeRegion);
        for (const Carry carry : {Carry(), Carry{.last = false},
                                  Carry{.first = false, .last = false}, Carry{.first = false}}) {
          command.carry = carry;
          int64_t element = 0;
          const auto run_plain = [&](uint8_t* sram) { plain(command, sram, element); };
          if (!runs_alike(memory, run_plain, [&](uint8_t* sram) { return tuned(command, sram); }))
            return false;
          run_plain(memory.data());
        }
        return true;
      };
      const bool may_overflow = values == Values::any_bits && op.input_type == int32;
      EXPECT_TRUE(compare(reduce, run_reduce, run_reduce_tuned) || may_overflow);
      EXPECT_TRUE(compare(pool, run_pool, run_pool_tuned) || may_overflow);
    }
  }
}

TEST(VectorKernels, ResizingGivesThePlainBits) {
  for (const auto& types :
       {std::pair(int8, int32), {int16, int48}, {fp32, fp32}, {fp16, fp16}, {bf16, bf16}}) {
    const Type from = types.first;
    const Type to = types.second;
    for (const bool bilinear : {false, true}) {
      const Type output = bilinear ? to : from;
      const ResizeScale scale{.numerator = 7, .denominator = 3, .offset = -2, .input_extent = 3};
      const auto axis = [&](int64_t inputs, int64_t outputs) {
        return ResizeAxis{.inputs = 3,
                          .input_stride = inputs * size_bytes(from),
                          .outputs = 6,
                          .output_stride = outputs * size_bytes(output)};
      };
      const ResizeCommand resize{.op = {.bilinear = bilinear,
                                        .input_type = from,
                                        .output_type = output,
                                        .y = scale,
                                        .x = scale},
                                 .y = axis(3 * 19, 6 * 19),
                                 .x = axis(19, 19),
                                 .channels = 19,
                                 .input_channel_stride = size_bytes(from),
                                 .output_address = kRegionBytes,
                                 .output_channel_stride = size_bytes(output)};
      EXPECT_TRUE(runs_alike(
          memory_of({from}, Values::any_bits), [&](uint8_t* sram) { run_resize(resize, sram); },
          [&](uint8_t* sram) { return run_resize_tuned(resize, sram); }))
          << name_of(from);
    }
  }
}

}  // namespace
}  // namespace tosim
