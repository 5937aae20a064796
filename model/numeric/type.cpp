#include "model/numeric/type.h"

#include <array>

namespace tosim {

std::string_view name_of(Type type) {
  static constexpr std::array<std::string_view, 14> kNames = {
      "bool",  "int4", "int8", "uint8", "int16",   "uint16",  "int32",
      "int48", "fp16", "bf16", "fp32",  "fp8e4m3", "fp8e5m2", "shape"};
  const auto number = static_cast<size_t>(type);
  return number < kNames.size() ? kNames[number] : "unknown";
}

}  // namespace tosim
