#include "model/base/digest.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace tosim {

std::string digest_of(std::span<const uint8_t> content) {
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_of(std::string_view text) {
  return digest_of(std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
}

}  // namespace tosim
