#include "sim/kernels/kernels.h"
#include "test/sim/kernels/kernel_bench.h"

namespace tosim {
namespace {

struct ProductTypes {
  Type input;
  Type weight;
  Type accumulator;
  Type result;
};

constexpr int64_t kRegionBytes = 40'000;
enum Region : uint8_t { kInputs, kWeights, kBiases, kScales, kOutputs, kRegionCount };

/// A one-dimensional convolution with padding, or a depthwise one.
MacCommand random_convolution(const ProductTypes& types, Random& random) {
  const bool has_scales = needs_scales(types.input);
  const bool is_depthwise = !has_scales && random.between(0, 3) == 0;
  const int64_t channels = random.between(1, 36);
  const int64_t terms = is_depthwise ? 1 : has_scales ? 64 : random.pick({1, 7, 40, 150});
  const int64_t input_bytes = size_bytes(types.input);
  const int64_t output_bytes = size_bytes(types.result);
  const int64_t positions = random.pick({1, 6, 61});
  MacCommand mac{.window = {.channels = channels,
                            .input_channel_stride = input_bytes,
                            .output_address = kOutputs * kRegionBytes,
                            .output_channel_stride = output_bytes},
                 .input_type = types.input,
                 .weight_type = types.weight,
                 .accumulator_type = types.accumulator,
                 .result_type = types.result,
                 .input_channels = terms,
                 .depth_multiplier = is_depthwise ? random.between(1, 2) : 0,
                 .weight_address = kWeights * kRegionBytes,
                 .packed_weights = width_bits(types.weight) < 8 && random.between(0, 1) == 0,
                 .weight_kernel_strides = {0, 0, terms},
                 .weight_input_stride = 1,
                 .weight_output_stride = 2 * terms,
                 .pads_with_zeros = true,
                 .narrows_before_bias = is_float(types.result) && random.between(0, 1) == 0};
  mac.window.axes[2] = {.outputs = positions,
                        .kernel = 2,
                        .origin = -1,
                        .inputs = positions,
                        .input_stride = (is_depthwise ? channels : terms) * input_bytes,
                        .output_stride = channels * output_bytes};
  mac.bias = {.type = types.result, .address = kBiases * kRegionBytes, .stride = output_bytes};
  if (has_scales) {
    mac.input_scales = {.address = kScales * kRegionBytes, .strides = {0, 0, 2}, .block_stride = 1};
    mac.weight_scales = {.address = kScales * kRegionBytes,
                         .strides = {0, 0, 2},
                         .block_stride = 1,
                         .output_stride = 4};
  }
  return mac;
}

/// int48 sums go to int16 by a scale of 16 bits, and floats are clamped.
void add_output_stage(MacCommand& mac, std::vector<uint8_t>& memory) {
  if (is_float(mac.result_type)) {
    mac.clamp = {.function = ElementFunction::clamp,
                 .input_type = mac.result_type,
                 .output_type = mac.result_type,
                 .first = Scalar::of_real(0),
                 .second = Scalar::of_real(6)};
  } else if (mac.result_type == Type::int48) {
    constexpr int64_t kScale = kScales * kRegionBytes;
    store_scalar(Type::int16, {12345}, &memory[kScale]);
    store_scalar(Type::int8, {24}, &memory[kScale + 2]);
    mac.rescale = {.op = {.function = ElementFunction::rescale,
                          .input_type = Type::int48,
                          .output_type = Type::int16},
                   .multiplier = {.type = Type::int16, .address = kScale},
                   .shift = {.type = Type::int8, .address = kScale + 2}};
  }
}

class MacKernels : public testing::TestWithParam<ProductTypes> {};

TEST_P(MacKernels, GiveThePlainBitsOverAReductionOfTwoCommands) {
  const ProductTypes types = GetParam();
  for (int seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    MacCommand last = random_convolution(types, random);
    const Values values = seed % 2 == 0 ? Values::moderate : Values::any_bits;
    std::vector<uint8_t> memory(kRegionCount * kRegionBytes);
    const auto region = [&](Region number) {
      return std::span(memory).subspan(number * kRegionBytes, kRegionBytes);
    };
    fill_with(values, types.input, random, region(kInputs));
    fill_with(values, types.weight, random, region(kWeights));
    fill_with(Values::moderate, types.result, random, region(kBiases).first(512));
    fill_with(values, Type::fp8_ue8m0, random, region(kScales).first(512));
    if (seed % 4 < 2) add_output_stage(last, memory);
    MacCommand first = last;
    first.carry.last = false;
    last.carry.first = false;
    const auto plain = [&](uint8_t* sram) {
      CarriedSums sums;
      int64_t element = 0;
      for (const MacCommand& mac : {first, last}) run_mac(mac, sram, sums, element);
    };
    const auto tuned = [&](uint8_t* sram) {
      CarriedSums sums;
      return run_mac_tuned(first, sram, sums) && run_mac_tuned(last, sram, sums);
    };
    EXPECT_TRUE(runs_alike(memory, plain, tuned));
  }
}

using enum Type;
INSTANTIATE_TEST_SUITE_P(
    EveryType, MacKernels,
    testing::ValuesIn<std::vector<ProductTypes>>({{int8, int4, int32, int32},
                                                  {int16, int8, int48, int48},
                                                  {int16, int16, int48, int48},
                                                  {fp32, fp32, fp32, fp32},
                                                  {bf16, bf16, fp32, bf16},
                                                  {fp16, fp16, fp32, fp16},
                                                  {fp16, fp16, fp16, fp16},
                                                  {fp8_e4m3, fp8_e4m3, fp16, fp16},
                                                  {fp8_e5m2, fp8_e5m2, fp16, fp16},
                                                  {fp8_e5m2, fp8_e4m3, fp32, fp32},
                                                  {fp4_e2m1, fp4_e2m1, fp32, fp32},
                                                  {fp6_e2m3, fp6_e3m2, fp32, bf16},
                                                  {mxint8, mxint8, fp32, fp32}}));

TEST(HalfSums, RoundAsFp16AtEveryTieAndPowerOfTwo) {
  // Every fp16 below 32 is added to each of some sums, and is multiplied by each of some weights.
  constexpr int64_t kRows = 0x5000;
  constexpr std::array kWeights = {1.0,       -1.0,      2.0,      0.5,        0x1.8p0,
                                   0x1.ffcp0, 0x1.004p0, -0x1p-11, 0x1.554p-9, 0x1p-24};
  constexpr int64_t kChannels = kWeights.size() * kWeights.size();
  constexpr int64_t kWeightAddress = 4 * kRows;
  constexpr int64_t kOutputAddress = kWeightAddress + 4 * kChannels;
  std::vector<uint8_t> memory(kOutputAddress + 2 * kRows * kChannels);
  for (int64_t row = 0; row < kRows; ++row) {
    store_scalar(fp16, Scalar::of_real(1), &memory[4 * row]);
    store_scalar(uint16, {row}, &memory[4 * row + 2]);
  }
  for (size_t channel = 0; channel < kChannels; ++channel) {
    uint8_t* const weights = &memory[kWeightAddress + 4 * channel];
    store_scalar(fp16, rounded(fp16, kWeights[channel / kWeights.size()]), weights);
    store_scalar(fp16, rounded(fp16, kWeights[channel % kWeights.size()]), weights + 2);
  }
  MacCommand mac{.window = {.channels = kChannels,
                            .input_channel_stride = 2,
                            .output_address = kOutputAddress,
                            .output_channel_stride = 2},
                 .input_type = fp16,
                 .weight_type = fp16,
                 .accumulator_type = fp16,
                 .result_type = fp16,
                 .input_channels = 2,
                 .weight_address = kWeightAddress,
                 .weight_input_stride = 1,
                 .weight_output_stride = 2};
  mac.window.axes[2] = {
      .outputs = kRows, .inputs = kRows, .input_stride = 4, .output_stride = 2 * kChannels};
  CarriedSums sums;
  int64_t element = 0;
  EXPECT_TRUE(runs_alike(
      memory, [&](uint8_t* sram) { run_mac(mac, sram, sums, element); },
      [&](uint8_t* sram) { return run_mac_tuned(mac, sram, sums); }));
}

}  // namespace
}  // namespace tosim
