// Quantised tensors, whose integers stand for real numbers.
#pragma once

#include <cstdint>

#include "model/tensor/tensor.h"

namespace tosim {

/// An integer `q` stands for `scale * (q - zero_point)`.
struct Scaling {
  double scale = 1;
  int64_t zero_point = 0;

  bool operator==(const Scaling&) const = default;
};

/// `declared` with the integers nearest to these fp32 numbers, ties to even, as far as its type
/// reaches. A NaN is Failure::bad_input.
Tensor quantized(const Tensor& reals, const Tensor& declared, const Scaling& scaling);

/// As fp32.
Tensor dequantized(const Tensor& integers, const Scaling& scaling);

}  // namespace tosim
