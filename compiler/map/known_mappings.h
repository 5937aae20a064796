// Remembers the searches for layers' mappings: between the equal layers of a network, between its
// alternative plans, and between the points of a sweep.
//
// An entry is found by all that its search can see, which is the layer, its context, the blocks
// that it inherits, and the part of the config that bears on its unit. So what is remembered never
// changes a result, and a wider vector unit, say, leaves the products' mappings known.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "compiler/map/search.h"

namespace tosim {

class KnownMappings {
 public:
  /// Is given the config without what does not bear on the layer.
  using Search = std::function<MappingChoice(const Config&)>;

  /// Calls `search` unless its result is known.
  MappingChoice find(const Network& network, const Layer& layer, const Config& config,
                     const LayerContext& context, std::span<const InheritedBlocks> inherited,
                     const Search& search);

  /// How often it was not.
  int64_t search_count() const { return search_count_; }

 private:
  struct ForConfig {
    Config config;
    std::map<std::vector<int64_t>, MappingChoice> choices;
  };

  std::vector<ForConfig> by_config_;  // The latest is the last.
  int64_t entry_count_ = 0;
  int64_t search_count_ = 0;
};

}  // namespace tosim
