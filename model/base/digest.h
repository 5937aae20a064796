#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/base/bytes.h"

namespace tosim {

/// 32 hexadecimal digits that tell contents apart. Not for secrets.
std::string digest_of(std::span<const uint8_t> content);
std::string digest_of(std::string_view text);

}  // namespace tosim
