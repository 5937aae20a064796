#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/base/bytes.h"

namespace tosim {

inline constexpr int64_t kDigestDigits = 32;

/// Hexadecimal digits that tell contents apart. Not for secrets.
std::string digest_of(std::span<const uint8_t> content);
std::string digest_of(std::string_view text);
/// The same as that of the parts one after another.
std::string digest_of_parts(std::span<const std::span<const uint8_t>> parts);

}  // namespace tosim
