// Elements of 4 or 6 bits without gaps between them. The first has the low bits of the first byte.
#pragma once

#include <cstdint>
#include <span>

#include "model/numeric/ranges.h"
#include "model/numeric/scalar.h"

namespace tosim {

constexpr bool is_packable(Type type) { return width_bits(type) == 4 || width_bits(type) == 6; }

/// What so many elements take, the last byte perhaps in part.
constexpr int64_t packed_size_bytes(Type type, int64_t count) {
  return (count * width_bits(type) + 7) / 8;
}

/// `index` may be negative.
inline Scalar packed_element(Type type, const uint8_t* packed, int64_t index) {
  const int bits = width_bits(type);
  const uint8_t* const bytes = packed + (index * bits >> 3);
  const int shift = static_cast<int>(index * bits & 7);
  const int both = shift + bits > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
  const auto code = static_cast<uint8_t>((both >> shift) & ((1 << bits) - 1));
  return is_float(type) ? load_scalar(type, &code) : Scalar{wrap_to(type, code)};
}

/// From a byte for each element, to the packed_size_bytes() at `packed`.
inline void pack_elements(Type type, std::span<const uint8_t> elements, uint8_t* packed) {
  const int bits = width_bits(type);
  uint32_t waiting = 0;
  int waiting_bits = 0;
  for (const uint8_t element : elements) {
    waiting |= (element & ((1U << bits) - 1)) << waiting_bits;
    waiting_bits += bits;
    if (waiting_bits < 8) continue;
    *packed++ = static_cast<uint8_t>(waiting);
    waiting >>= 8;
    waiting_bits -= 8;
  }
  if (waiting_bits > 0) *packed = static_cast<uint8_t>(waiting);
}

}  // namespace tosim
