#pragma once

#include <cstdint>

#include "model/numeric/type.h"

/// The values that each type holds.
namespace tosim {

/// The bits that carry a value, which for some types are fewer than an element takes.
constexpr int width_bits(Type type) {
  if (type == Type::boolean) return 1;
  if (type == Type::int4 || type == Type::fp4_e2m1) return 4;
  if (type == Type::fp6_e2m3 || type == Type::fp6_e3m2) return 6;
  if (type == Type::int48) return 48;
  return static_cast<int>(8 * size_bytes(type));
}

constexpr bool is_unsigned(Type type) {
  return type == Type::boolean || type == Type::uint8 || type == Type::uint16;
}

/// These four take a type that is not a float.
constexpr int64_t highest(Type type) {
  return INT64_MAX >> (64 - width_bits(type) - (is_unsigned(type) ? 1 : 0));
}
constexpr int64_t lowest(Type type) { return is_unsigned(type) ? 0 : -highest(type) - 1; }
constexpr bool fits(Type type, int64_t value) {
  return value >= lowest(type) && value <= highest(type);
}
/// The value of `type` that has the low bits of `value`.
constexpr int64_t wrap_to(Type type, int64_t value) {
  const int unused = 64 - width_bits(type);
  return is_unsigned(type) ? value & highest(type) : (value << unused) >> unused;
}

/// uint8 for int8 and uint16 for int16; any other type is itself.
constexpr Type unsigned_type(Type type) {
  if (type == Type::int8) return Type::uint8;
  return type == Type::int16 ? Type::uint16 : type;
}

struct FloatFormat {
  int fraction_bits;
  int least_exponent;  ///< Of a normal number.
  double largest;      ///< The largest finite value.
};

constexpr FloatFormat format_of(Type type) {
  switch (type) {
    case Type::fp16:
      return {10, -14, 0x1.ffcp15};
    case Type::bf16:
      return {7, -126, 0x1.fep127};
    case Type::fp8_e4m3:
      return {3, -6, 448};
    case Type::fp8_e5m2:
      return {2, -14, 57344};
    case Type::fp4_e2m1:
      return {1, 0, 6};
    case Type::fp6_e2m3:
      return {3, 0, 7.5};
    case Type::fp6_e3m2:
      return {2, -2, 28};
    case Type::mxint8:
      return {6, 0, 127.0 / 64};
    case Type::fp8_ue8m0:
      return {0, -127, 0x1p127};
    default:
      return {23, -126, 0x1.fffffep127};
  }
}

}  // namespace tosim
