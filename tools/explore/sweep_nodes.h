// What the readers of a sweep file's parts share: plain values out of YAML nodes, and refusals that
// name the file and the line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/base/error.h"
#include "model/base/yaml.h"
#include "model/config/config_keys.h"

namespace tosim {

struct SweepNodes {
  std::string origin;

  [[noreturn]] void refuse(const YamlNode& node, std::string_view reason) const;

  /// Says where a failure of `work` is.
  template <typename Work>
  auto at(const YamlNode& node, const Work& work) const -> decltype(work()) {
    try {
      return work();
    } catch (const Error& error) {
      refuse(node, error.what());
    }
  }

  /// A single value stands for a list of one.
  std::vector<const YamlNode*> scalars(const YamlNode& node) const;
  double number(const YamlNode& node, ConfigKey::Kind kind, double minimum, double maximum) const;
};

/// The entry of a map with that key in any letter case, or null.
const YamlNode* entry_named(const YamlNode& map, std::string_view key);

}  // namespace tosim
