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
  int64 = 14,
  // The values of block-scaled tensors, beside the two fp8 types. They have no NaN or infinity.
  fp4_e2m1 = 15,
  fp6_e2m3 = 16,
  fp6_e3m2 = 17,
  mxint8 = 18,     ///< An int8 in units of 1/64.
  fp8_ue8m0 = 19,  ///< Their scales: a power of two, or a NaN.
};

inline constexpr Type kLastType = Type::fp8_ue8m0;

/// So many neighbours along the last axis of a block-scaled tensor share a scale.
inline constexpr int64_t kScaleBlock = 32;

/// Whether a Scalar holds its values as floats.
constexpr bool is_float(Type type) {
  return (type >= Type::fp16 && type <= Type::fp8_e5m2) || type >= Type::fp4_e2m1;
}

/// Whether its values mean something only together with a scale.
constexpr bool needs_scales(Type type) { return type >= Type::fp4_e2m1 && type <= Type::mxint8; }

constexpr bool may_have_scales(Type type) {
  return needs_scales(type) || type == Type::fp8_e4m3 || type == Type::fp8_e5m2;
}

/// Bytes an element takes in a tensor and in the NPU's memories. Elements are little-endian;
/// int4 is sign-extended to a byte and int48 to eight, and fp4 and fp6 lie in a byte's low bits.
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
    case Type::int64:
      return 8;
    default:
      return 1;
  }
}

/// "int8", "bf16", ...
std::string_view name_of(Type type);

}  // namespace tosim
