#include "model/numeric/type.h"

#include <array>

namespace tosim {

std::string_view name_of(Type type) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"bool",  "int4",    "int8",    "uint8",   "int16",   "uint16",  "int32",
       "int48", "fp16",    "bf16",    "fp32",    "fp8e4m3", "fp8e5m2", "shape",
       "int64", "fp4e2m1", "fp6e2m3", "fp6e3m2", "mxint8",  "fp8ue8m0"});
  const auto number = static_cast<size_t>(type);
  return number < kNames.size() ? kNames[number] : "unknown";
}

}  // namespace tosim
