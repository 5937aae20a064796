#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "compiler/map/mapping.h"
#include "model/base/yaml.h"

namespace tosim {

/// The mappings that a user has pinned, by the names of their layers.
class PinnedMappings {
 public:
  /// Failures here and below are Failure::bad_input, and name the file and the line.
  explicit PinnedMappings(const std::string& path);

  /// Fails if the file names a layer that there is not.
  void check_names(const Network& network) const;
  const YamlNode* find(const std::string& layer) const;
  /// Overwrites what the entry states.
  void apply(const YamlNode& entry, const Layer& layer, const Config& config,
             Mapping& mapping) const;
  [[noreturn]] void refuse(const YamlNode& node, const std::string& reason) const;

 private:
  int64_t number(const YamlNode& node, int64_t most) const;
  bool choice(const YamlNode& node, const char* yes, const char* no) const;

  std::string path_;
  std::map<std::string, YamlNode> entries_;
};

}  // namespace tosim
