#pragma once

#include <functional>
#include <vector>

#include "tosa/reference/evaluation.h"

/// The convolutions, FULLY_CONNECTED, MATMUL and MATMUL_T.
namespace tosim {

Tensor interpret_dot_product(const Evaluation& evaluation);

/// The input, which is number 0, or the weights, with any scales applied.
Tensor factor_of(const Evaluation& evaluation, size_t number);

/// The number of terms in a sum, padding included: the specification's KS.
int64_t dot_product_length(const Evaluation& evaluation);

/// The same sums in fp64, without the bias. Each element of the input and of the weights goes
/// through its function first.
std::vector<double> dot_products_in_fp64(const Evaluation& evaluation,
                                         const std::function<double(double)>& of_input,
                                         const std::function<double(double)>& of_weight);

}  // namespace tosim
