#pragma once

#include <string>

#include "model/tensor/tensor.h"

namespace tosim {

/// Elements as NumPy holds them, before they are taken as a TOSA type.
struct Array {
  std::string dtype;  ///< Byte order, kind and size: "<i4".
  Shape shape;
  bool fortran_order = false;
  Bytes data;
};

/// `declared` with the array's values; `origin` names the array in messages. The shapes must be
/// equal, though rank 0 may be given as [1].
///
/// Integers of any width must fit the type, and floats of any width are rounded to it. Values pass
/// between integers and floats only if none changes. Raw bytes, or unsigned integers, as wide as a
/// float that NumPy lacks are its bits; rows of fp4 or fp6 may also be packed. With `is_unsigned`,
/// an int8 or int16 also takes the values of its unsigned twin.
Tensor to_tensor(const Array& array, const Tensor& declared, const std::string& origin,
                 bool is_unsigned = false);

enum class ArrayStyle : uint8_t {
  numbers,         ///< Types that NumPy knows: the other floats widen to fp32.
  reference_0_80,  ///< Arm's reference model up to 0.80: narrow integers widen to int32 too.
  reference_0_90,  ///< The same after that, when integers keep their width.
  reference_1_0,   ///< The same from 1.0, when those floats are raw bytes.
};

Array to_array(const Tensor& tensor, ArrayStyle style = ArrayStyle::numbers);

}  // namespace tosim
