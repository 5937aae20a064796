// The lossless code of compressed weights. It needs no tables, so a decoder is a shifter and a few
// counters. docs/instruction-set.md gives the format.
//
// The bytes are taken as planes: the first byte of each element, then the second, and so on. Each
// becomes its distance from its plane's commonest value. Every 32 distances then take the shortest
// of four forms: all zero, a Rice code, a map of the zeros with a Rice code of the rest, or plain.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tosim {

/// `bytes` are whole elements.
std::vector<uint8_t> encode_weights(std::span<const uint8_t> bytes, int64_t element_bytes);

/// The size of that code, which is many times quicker to find.
int64_t coded_size_bytes(std::span<const uint8_t> bytes, int64_t element_bytes);

/// Fills `bytes`, which must not overlap `code`. A code that is too short is Failure::fault.
void decode_weights(std::span<const uint8_t> code, std::span<uint8_t> bytes);

}  // namespace tosim
