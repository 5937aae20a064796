#include "model/base/digest.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <memory>

namespace tosim {
namespace {

std::string digits_of(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string digest_of(std::span<const uint8_t> content) {
  return digits_of(XXH3_128bits(content.data(), content.size()));
}

std::string digest_of_parts(std::span<const std::span<const uint8_t>> parts) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_128bits_reset(state.get());
  for (const std::span<const uint8_t> part : parts)
    XXH3_128bits_update(state.get(), part.data(), part.size());
  return digits_of(XXH3_128bits_digest(state.get()));
}

std::string digest_of(std::string_view text) {
  return digest_of(std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
}

}  // namespace tosim
