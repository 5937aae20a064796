// Prints the exact int8 rate of one core in GMAC/s, for each instruction set that the host has: a
// register-only loop of independent 16-bit pair multiply-adds and 32-bit adds.
#include <algorithm>
#include <chrono>
#include <cstdio>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/limit_rate.cpp"
#include <hwy/foreach_target.h>

#include "sim/kernels/products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {

/// Returns how many MACs it has done.
double spin([[maybe_unused]] int64_t rounds) {
#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE
  return 0;
#else
#if HWY_ARCH_X86
#define TOSIM_VECTOR_REGISTER "+v"
#else
#define TOSIM_VECTOR_REGISTER "+w"
#endif
  constexpr int kSums = 10;
  Words sums[kSums];
  Words factor = hn::Set(hn::ScalableTag<int32_t>(), 3);
  for (Words& sum : sums) sum = factor;
  for (int64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 10
    for (Words& sum : sums) {
      // Hides that the factor never changes and that nothing uses the sums.
      asm volatile("" : TOSIM_VECTOR_REGISTER(factor.raw), TOSIM_VECTOR_REGISTER(sum.raw));
      sum = PairProduct::add(sum, factor, factor);
    }
  }
  return static_cast<double>(rounds * kSums * 2 * kLanes);
#endif
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tosim {

HWY_EXPORT(spin);

double measure_rate() {
  double best = 0;
  for (int trial = 0; trial < 10; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    const double macs = HWY_DYNAMIC_DISPATCH(spin)(5'000'000);
    best = std::max(best, macs / std::chrono::duration<double, std::nano>(
                                     std::chrono::steady_clock::now() - start)
                                     .count());
  }
  return best;
}

}  // namespace tosim

int main() {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    if (const double rate = tosim::measure_rate(); rate > 0)
      std::printf("%s %.1f\n", hwy::TargetName(target), rate);
  }
}
#endif
