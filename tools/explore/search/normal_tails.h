// The tails of the standard normal distribution, as logarithms, so that designs whose chances are
// all tiny can still be ranked. Far out, each is the first term of its asymptotic series.
#pragma once

#include <cmath>
#include <numbers>

namespace tosim {

inline constexpr double kFarTail = -8;

inline double log_normal_density(double z) {
  return -0.5 * z * z - 0.5 * std::log(2 * std::numbers::pi);
}

inline double log_chance_below(double z) {
  if (z < kFarTail) return log_normal_density(z) - std::log(-z);
  return std::log(0.5 * std::erfc(-z / std::numbers::sqrt2));
}

/// Of the mean of max(0, gain), where the gain is normal with that mean and deviation.
inline double log_expected_gain(double mean, double deviation) {
  const double z = mean / deviation;
  if (z < kFarTail) return std::log(deviation) + log_normal_density(z) - 2 * std::log(-z);
  const double chance = 0.5 * std::erfc(-z / std::numbers::sqrt2);
  return std::log(deviation * (z * chance + std::exp(log_normal_density(z))));
}

}  // namespace tosim
