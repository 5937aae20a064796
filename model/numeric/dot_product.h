#pragma once

#include <cstdint>
#include <vector>

#include "model/numeric/scalar.h"

/// The arithmetic of convolutions, matrix products and Fourier transforms. A sum takes its terms
/// in tosim's fixed order. Overflow of an integer
/// accumulator throws Failure::unpredictable.
namespace tosim {

/// sum + a * b. Integers have had their zero points removed. For floats the product and the sum
/// are each rounded to the accumulator type.
Scalar multiply_accumulate(Type accumulator_type, Scalar sum, Scalar a, Scalar b);

/// sum + bias in the given type.
Scalar add_bias(Type type, Scalar sum, Scalar bias);

/// A finished sum in the operator's result type.
Scalar narrow_sum(Type result_type, Scalar sum);

struct FourierTransform {
  int64_t height = 1;
  int64_t width = 1;
  bool inverse = false;
  bool real_input = false;      ///< RFFT2D: there is no imaginary input.
  bool imaginary_part = false;  ///< Which part of the result this sum is.

  bool operator==(const FourierTransform&) const = default;
};

struct FourierPoint {
  int64_t y = 0;
  int64_t x = 0;

  bool operator==(const FourierPoint&) const = default;
};

/// The sines and cosines of a transform.
class FourierTable {
 public:
  explicit FourierTable(const FourierTransform& transform);

  /// `sum` plus what the input element at `input` gives to the output element at `output`.
  float add_term(float sum, FourierPoint output, FourierPoint input, float real,
                 float imaginary) const;

 private:
  FourierTransform transform_;
  std::vector<float> cosines_;
  std::vector<float> sines_;
};

}  // namespace tosim
