// The critical path is the longest chain of dependencies through a run: each link of it could not
// have started before the one before it had ended. Its length is the run's, so the cycles can be
// shared among what the chain waited for, and the largest share is the bottleneck.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tosim {

/// What the chain can wait for.
enum class Resource : uint8_t {
  mac_array,
  vector,
  dram,          ///< Its bandwidth, as for the other memories.
  interconnect,  ///< The links, and the DMA channels that feed them.
  sram,          ///< Conflicts for its banks.
  command_processor,
  latency,  ///< Delays that no width shortens, chiefly trips to a memory and back.
  l2,
  flash,
};
inline constexpr std::array kResources = {
    Resource::mac_array,    Resource::vector, Resource::dram,
    Resource::interconnect, Resource::sram,   Resource::command_processor,
    Resource::latency,      Resource::l2,     Resource::flash};
inline constexpr int kResourceCount = kResources.size();

/// As the statistics have it.
std::string_view name_of(Resource resource);
/// For a sentence: "the MAC arrays", "DRAM bandwidth".
std::string_view phrase_for(Resource resource);

struct CriticalPath {
  std::array<int64_t, kResourceCount> cycles{};  ///< Indexed by Resource.

  int64_t& operator[](Resource resource) { return cycles[static_cast<size_t>(resource)]; }
  int64_t operator[](Resource resource) const { return cycles[static_cast<size_t>(resource)]; }
  int64_t total_cycles() const;
  /// The resource with the most cycles; of equals, the first.
  Resource bottleneck() const;
  bool operator==(const CriticalPath&) const = default;
};

/// One link of the chain: cycles in which it waited for one resource, on behalf of one unit.
struct ChainLink {
  int32_t unit = 0;      ///< An index into Statistics::units.
  int32_t layer = -1;    ///< Negative where the link belongs to no one command.
  int64_t command = -1;  ///< An index into the stream, or negative likewise.
  Resource resource = Resource::latency;
  int64_t start_cycle = 0;
  int64_t end_cycle = 0;  ///< Left out.

  bool operator==(const ChainLink&) const = default;
};

}  // namespace tosim
