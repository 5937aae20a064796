// What users have in place of a quantised model's integers: real numbers, and pictures.
#pragma once

#include <optional>
#include <string>

#include "frontends/load_options.h"
#include "model/tensor/array.h"
#include "model/tensor/scaling.h"

namespace tosim {

/// An input of a model, as far as it decides what a given value means.
struct WantedInput {
  Tensor declared;
  bool is_unsigned = false;
  std::optional<Scaling> scaling;
};

/// As to_tensor(), but floats for a quantised input are real numbers, and are quantised. Only
/// NumPy's default float64, with nothing but whole numbers that fit, gives the integers themselves.
Tensor input_from_array(const Array& array, const std::string& origin, const WantedInput& wanted,
                        const Notify& on_note);

/// Likewise for a tensor file or a picture. Without a `pixel_range`, the pixels span all the values
/// of an integer of 8 bits, and are otherwise from 0 to 1.
Tensor input_from_file(const std::string& path, const std::string& pixel_range,
                       const WantedInput& wanted, const Notify& on_note);

}  // namespace tosim
