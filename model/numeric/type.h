#pragma once

#include <cstdint>
#include <string_view>

namespace tosim {

/// Element types. The numbers are stored in program files.
enum class Type : uint8_t {
  boolean = 0,
  int4 = 1,
  int8 = 2,
  uint8 = 3,
  int16 = 4,
  uint16 = 5,
  int32 = 6,
  int48 = 7,
  fp16 = 8,
  bf16 = 9,
  fp32 = 10,
  fp8_e4m3 = 11,
  fp8_e5m2 = 12,
  shape = 13,
};

constexpr bool is_float(Type type) { return type >= Type::fp16 && type <= Type::fp8_e5m2; }

/// Bytes an element takes in a tensor and in the NPU's memories. Elements are little-endian;
/// int4 is sign-extended to a byte and int48 to eight.
constexpr int64_t size_bytes(Type type) {
  switch (type) {
    case Type::int16:
    case Type::uint16:
    case Type::fp16:
    case Type::bf16:
      return 2;
    case Type::int32:
    case Type::fp32:
      return 4;
    case Type::int48:
    case Type::shape:
      return 8;
    default:
      return 1;
  }
}

/// "int8", "bf16", ...
std::string_view name_of(Type type);

}  // namespace tosim
