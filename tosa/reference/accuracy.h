#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tosa/reference/evaluation.h"

namespace tosim {

/// The exact value of a float result, and how far from it the specification lets one be.
struct Expectation {
  double value = 0;
  double allowed_error = 0;
  /// Of a dot product: the error of one rounding, in which its statistics count. 0 for no limit.
  double error_unit = 0;
  /// The part of an error that those leave out, as it comes from narrowing the finished sum.
  double narrowing_error = 0;
};

/// What the specification asks of one float output. The bounds are those of the graph's version,
/// and of 0.80 for the versions before it.
struct Expectations {
  std::vector<Expectation> elements;  ///< Empty for an operator that only moves or picks values.
  /// Of a dot product: the most that the mean square of its errors may be, in their units. 0 for
  /// any other operator.
  double variance_bound = 0;
};

Expectations expectations(const Evaluation& evaluation, size_t output);

/// The specification's tests of a dot product's errors as a whole. Gives the reason if one fails,
/// and otherwise nothing. The variance is judged for a `data_set` of appendix A, or for at least
/// 1000 different values; the sum of the errors for data sets 3 to 5, which have no bias.
std::string describe_error_statistics(const Tensor& result, const Expectations& expected,
                                      std::optional<int64_t> data_set);

/// The unit in the last place of `value` in a float type.
double ulp_of(Type type, double value);

/// The specification's tosa_reference_check_fp_bnd, which lets subnormals be flushed to zero.
bool meets(Type type, double result, const Expectation& expected);

}  // namespace tosim
