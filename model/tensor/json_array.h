#pragma once

#include <string>
#include <string_view>

#include "model/tensor/array.h"

namespace tosim {

/// Reads {"type": "int32", "data": [...]}, the form of the TOSA conformance suite, as an array of
/// float64. When `wanted` is an fp8 type and the file says uint8, the numbers are its bits.
Array parse_json_array(std::string_view text, const std::string& path, Type wanted);

}  // namespace tosim
