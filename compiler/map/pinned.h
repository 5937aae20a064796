// The file of mappings that a user pins with `--mappings`. It names layers, and may state any part
// of each one's mapping; the search chooses the rest. Every failure is Failure::bad_input, and
// names the file and the line.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "compiler/map/mapping.h"
#include "model/base/earlier_names.h"
#include "model/base/yaml.h"

namespace tosim {

class PinnedMappings {
 public:
  /// An empty path pins nothing.
  explicit PinnedMappings(const std::string& path, const EarlierNames& earlier_names = {});

  /// Fails if the file names a layer that the network does not have.
  void check_names(const Network& network) const;
  /// What the file states for the layer's name, checked against its loops and the count of tiles.
  std::optional<MappingPin> pin_of(const Layer& layer, const Config& config) const;
  /// Fails at the entry of a pinned layer.
  [[noreturn]] void refuse_pin(const Layer& layer, const std::string& reason) const;

 private:
  void read_layers(const YamlNode& layers, const EarlierNames& earlier_names);
  Dims read_block(const YamlNode& node, const Layer& layer) const;
  int64_t read_count(const YamlNode& node, int64_t most) const;
  bool read_either(const YamlNode& node, const char* yes, const char* no) const;
  [[noreturn]] void refuse(const YamlNode& node, const std::string& reason) const;

  std::string path_;
  std::map<std::string, YamlNode> entries_;  // By the name of the layer.
};

}  // namespace tosim
