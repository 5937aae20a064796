// Chooses the kernel for a command of the array, by its types and by what its sums can come to.
#include <algorithm>
#include <cmath>

#include "sim/kernels/instruction_set.h"
#include "sim/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/mac_kernel.cpp"
#include <hwy/foreach_target.h>

#include "sim/kernels/depthwise-inl.h"
#include "sim/kernels/dot_products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {
#ifndef TOSIM_HAS_WORDS
bool run_mac(const MacCommand& /*mac*/, uint8_t* /*sram*/, CarriedSums& /*carried*/) {
  return false;
}
#else
namespace {

bool run_integers(const MacKernelCall& call) {
  const bool is_depthwise = call.mac.depth_multiplier > 0;
  if (call.mac.accumulator_type == Type::int48)
    return is_depthwise ? run_integer_depthwise<int64_t>(call) : run_wide_product(call);
  if (is_depthwise) return run_integer_depthwise<int32_t>(call);
#if HWY_TARGET == HWY_AVX3
  if (call.mac.weight_zero_point == 0 && instruction_set() == InstructionSet::avx512_vnni)
    return run_byte_product<QuadProduct, uint8_t>(call);
#endif
  return run_byte_product<PairProduct, int16_t>(call);
}

bool run_floats(const MacKernelCall& call) {
  if (call.mac.depth_multiplier == 0) return run_float_product(call);
  if (call.mac.accumulator_type == Type::fp16) return run_float_depthwise<HalfProduct>(call);
  return run_float_depthwise<FloatProduct>(call);
}

bool is_byte(Type type) { return type == Type::int8 || type == Type::int4; }

/// Whether its terms fit an int16 without their zero points.
bool has_covered_integers(const MacCommand& mac) {
  const auto is_covered = [](Type type, int32_t zero_point) {
    return is_byte(type) ? fits(Type::int8, zero_point) : type == Type::int16 && zero_point == 0;
  };
  if (!is_covered(mac.input_type, mac.input_zero_point) ||
      !is_covered(mac.weight_type, mac.weight_zero_point))
    return false;
  if (mac.accumulator_type == Type::int48) return true;
  return mac.accumulator_type == Type::int32 && is_byte(mac.input_type) && is_byte(mac.weight_type);
}

bool has_covered_floats(const MacCommand& mac) {
  if (!is_float(mac.input_type) || !is_float(mac.weight_type)) return false;
  if (mac.accumulator_type != Type::fp16) return mac.accumulator_type == Type::fp32;
  return has_exact_products(mac) && (!mac.bias || mac.bias->type == Type::fp16);
}

/// A bound on the size of every partial sum of integers, whatever the operands hold.
int64_t bound_on_sums(const MacCommand& mac, const CarriedSums& carried, int64_t terms) {
  const auto largest = [](Type type, int32_t zero_point) {
    return -lowest(is_byte(type) ? Type::int8 : type) + std::abs(zero_point);
  };
  int64_t largest_carried = 0;
  if (!mac.carry.first) {
    for (const Scalar sum : carried)
      largest_carried = std::max(largest_carried, std::abs(sum.integer));
  }
  return largest_carried + terms * largest(mac.input_type, mac.input_zero_point) *
                               largest(mac.weight_type, mac.weight_zero_point);
}

}  // namespace

bool run_mac(const MacCommand& mac, uint8_t* sram, CarriedSums& carried) {
  constexpr int64_t kMostWeights = 1 << 26;  // Bounds the working memory that packing takes.
  const int64_t terms = kernel_size(mac.window) * mac.input_channels;
  if (terms == 0 || terms * round_up(mac.window.channels, kPanel) > kMostWeights) return false;
  if (mac.depth_multiplier > 0 && (mac.sparse_group > 0 || mac.has_scales())) return false;
  const bool is_real = is_float(mac.accumulator_type);
  if (is_real ? !has_covered_floats(mac) : !has_covered_integers(mac)) return false;
  // The lanes do not notice overflow, so a command that might overflow is left to the plain effect.
  const int64_t largest_sum = is_real ? 0 : bound_on_sums(mac, carried, terms);
  if (!is_real && !fits(mac.accumulator_type, largest_sum)) return false;

  OutputStageKernel stage(mac, sram, largest_sum);
  const MacKernelCall call{.mac = mac, .sram = sram, .carried = carried, .stage = stage};
  const bool is_done = is_real ? run_floats(call) : run_integers(call);
  if (is_done && !mac.carry.last) carried = std::move(stage.carried);
  return is_done;
}
#endif
}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tosim {

bool run_mac_tuned(const MacCommand& mac, uint8_t* sram, CarriedSums& carried) {
  return run_or_decline(TOSIM_DISPATCH(run_mac), mac, sram, carried);
}

}  // namespace tosim
#endif
