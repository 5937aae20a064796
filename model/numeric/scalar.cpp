#include "model/numeric/scalar.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "model/numeric/ranges.h"

namespace tosim {
namespace {

static_assert(std::endian::native == std::endian::little, "elements are copied as they lie");

constexpr uint32_t kSignBit = 0x8000'0000;
constexpr uint32_t kInfinityBits = 0x7f80'0000;
constexpr uint32_t kQuietNanBits = 0x7fc0'0000;

template <typename Stored>
int64_t load(const uint8_t* bytes) {
  Stored value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename Stored>
void store(int64_t value, uint8_t* bytes) {
  const auto stored = static_cast<Stored>(value);
  std::memcpy(bytes, &stored, sizeof stored);
}

constexpr double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

/// The layout of fp16, or an fp8, fp6 or fp4 type. A NaN keeps its sign and payload in both
/// directions, so that loading and storing an element is a copy.
template <Type kType>
struct SmallFloat {
  static constexpr FloatFormat kFormat = format_of(kType);
  static constexpr int kSignShift = 32 - width_bits(kType);
  static constexpr int kFractionShift = 23 - kFormat.fraction_bits;
  static constexpr uint32_t kMagnitudeMask = (kSignBit >> kSignShift) - 1;
  static constexpr uint32_t kLeastNormal = 1U << kFormat.fraction_bits;
  /// e4m3 has no infinity, and only its last code is a NaN. The narrower types have neither.
  static constexpr uint32_t kSpecialCodes = needs_scales(kType)       ? 0
                                            : kType == Type::fp8_e4m3 ? 1
                                                                      : kLeastNormal;
  static constexpr uint32_t kLeastSpecial = kMagnitudeMask + 1 - kSpecialCodes;
  static constexpr uint32_t kRebias = static_cast<uint32_t>(126 + kFormat.least_exponent) << 23;
  static constexpr double kSubnormalStep =
      power_of_two(kFormat.least_exponent - kFormat.fraction_bits);

  static uint32_t widen(uint32_t code) {
    const uint32_t sign = (code << kSignShift) & kSignBit;
    const uint32_t magnitude = code & kMagnitudeMask;
    if (magnitude >= kLeastSpecial) return sign | kInfinityBits | (magnitude << kFractionShift);
    if (magnitude >= kLeastNormal) return sign | ((magnitude << kFractionShift) + kRebias);
    return sign | std::bit_cast<uint32_t>(static_cast<float>(magnitude * kSubnormalStep));
  }

  static uint32_t narrow(uint32_t bits) {
    const uint32_t sign = (bits & kSignBit) >> kSignShift;
    const uint32_t magnitude = bits & ~kSignBit;
    if (magnitude >= kInfinityBits) {
      return sign | kLeastSpecial | ((magnitude >> kFractionShift) & (kLeastNormal - 1));
    }
    if (magnitude >= kRebias + (1U << 23)) return sign | ((magnitude - kRebias) >> kFractionShift);
    return sign | static_cast<uint32_t>(std::bit_cast<float>(magnitude) / kSubnormalStep);
  }
};

constexpr float kMxint8Units = 64;
constexpr int kFractionBits = 23;  // Of an fp32.

/// The code is an fp32's exponent, but that 0 stands for 2^-127.
uint32_t widen_scale(uint32_t code) {
  if (code == 0) return 1U << (kFractionBits - 1);
  return code == UINT8_MAX ? kQuietNanBits : code << kFractionBits;
}

float round_to_scale(double magnitude) {
  const FloatFormat format = format_of(Type::fp8_ue8m0);
  const double held = std::clamp(magnitude, power_of_two(format.least_exponent), format.largest);
  const double below = power_of_two(std::ilogb(held));
  return static_cast<float>(held - below < 2 * below - held ? below : 2 * below);
}

float round_to_mxint8(double value) {
  const int64_t units = std::llrint(std::clamp<double>(value * kMxint8Units, INT8_MIN, INT8_MAX));
  return static_cast<float>(units) / kMxint8Units;
}

}  // namespace

Scalar load_scalar(Type type, const uint8_t* bytes) {
  switch (type) {
    case Type::boolean:
      return {*bytes != 0 ? 1 : 0};
    case Type::int4:
    case Type::int8:
      return {load<int8_t>(bytes)};
    case Type::uint8:
      return {*bytes};
    case Type::int16:
      return {load<int16_t>(bytes)};
    case Type::uint16:
      return {load<uint16_t>(bytes)};
    case Type::int32:
      return {load<int32_t>(bytes)};
    case Type::int48:
      return {wrap_to(Type::int48, load<int64_t>(bytes))};
    case Type::shape:
    case Type::int64:
      return {load<int64_t>(bytes)};
    case Type::fp16:
      return {SmallFloat<Type::fp16>::widen(load<uint16_t>(bytes))};
    case Type::bf16:
      return {load<uint16_t>(bytes) << 16};
    case Type::fp32:
      return {load<uint32_t>(bytes)};
    case Type::fp8_e4m3:
      return {SmallFloat<Type::fp8_e4m3>::widen(*bytes)};
    case Type::fp8_e5m2:
      return {SmallFloat<Type::fp8_e5m2>::widen(*bytes)};
    case Type::fp4_e2m1:
      return {SmallFloat<Type::fp4_e2m1>::widen(*bytes)};
    case Type::fp6_e2m3:
      return {SmallFloat<Type::fp6_e2m3>::widen(*bytes)};
    case Type::fp6_e3m2:
      return {SmallFloat<Type::fp6_e3m2>::widen(*bytes)};
    case Type::mxint8:
      return Scalar::of_real(static_cast<float>(load<int8_t>(bytes)) / kMxint8Units);
    case Type::fp8_ue8m0:
      return {widen_scale(*bytes)};
  }
  return {};
}

void store_scalar(Type type, Scalar value, uint8_t* bytes) {
  switch (type) {
    case Type::boolean:
    case Type::int4:
    case Type::int8:
    case Type::uint8:
      return store<uint8_t>(value.integer, bytes);
    case Type::int16:
    case Type::uint16:
      return store<uint16_t>(value.integer, bytes);
    case Type::int32:
    case Type::fp32:
      return store<uint32_t>(value.integer, bytes);
    case Type::int48:
    case Type::shape:
    case Type::int64:
      return store<int64_t>(value.integer, bytes);
    case Type::fp16:
      return store<uint16_t>(SmallFloat<Type::fp16>::narrow(value.integer), bytes);
    case Type::bf16:
      return store<uint16_t>(value.integer >> 16, bytes);
    case Type::fp8_e4m3:
      return store<uint8_t>(SmallFloat<Type::fp8_e4m3>::narrow(value.integer), bytes);
    case Type::fp8_e5m2:
      return store<uint8_t>(SmallFloat<Type::fp8_e5m2>::narrow(value.integer), bytes);
    case Type::fp4_e2m1:
      return store<uint8_t>(SmallFloat<Type::fp4_e2m1>::narrow(value.integer), bytes);
    case Type::fp6_e2m3:
      return store<uint8_t>(SmallFloat<Type::fp6_e2m3>::narrow(value.integer), bytes);
    case Type::fp6_e3m2:
      return store<uint8_t>(SmallFloat<Type::fp6_e3m2>::narrow(value.integer), bytes);
    case Type::mxint8:
      return store<uint8_t>(std::llrint(value.real() * kMxint8Units), bytes);
    case Type::fp8_ue8m0:
      return store<uint8_t>(value.integer >> kFractionBits, bytes);
  }
}

float round_to(Type type, double value) {
  constexpr auto kNan = std::bit_cast<float>(kQuietNanBits);
  if (std::isnan(value)) return needs_scales(type) ? 0 : kNan;
  if (type == Type::fp32) return static_cast<float>(value);
  if (type == Type::mxint8) return round_to_mxint8(value);
  if (type == Type::fp8_ue8m0) return round_to_scale(std::fabs(value));

  const FloatFormat format = format_of(type);
  const double magnitude = std::fabs(value);
  const int exponent = static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023;
  // The last place of this addend is the last place of the result, so the addition does the
  // rounding.
  const double addend =
      power_of_two(std::clamp(exponent, format.least_exponent, 128) - format.fraction_bits + 52);
  double rounded = (magnitude + addend) - addend;
  if (rounded > format.largest) {
    if (type == Type::fp8_e4m3) return kNan;
    rounded = needs_scales(type) ? format.largest : std::numeric_limits<double>::infinity();
  }
  return static_cast<float>(std::copysign(rounded, value));
}

}  // namespace tosim
