#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tosim {

/// A YAML value, with its aliases and its merge keys (<<) expanded.
struct YamlNode {
  enum class Kind : uint8_t { null, scalar, list, map };

  Kind kind = Kind::null;
  int line = 1;                    ///< Of its key, if it has one.
  std::string key;                 ///< In the map that holds it, as written.
  std::string text;                ///< Of a scalar.
  std::vector<YamlNode> children;  ///< Of a list or a map, in the order of the file.
};

/// Reads one YAML or JSON document, which may be indented with tabs. Bad syntax, a key that a map
/// has twice, and input past a limit are Failure::bad_input: "<origin>, line <n>: <cause>".
YamlNode parse_yaml(std::string_view text, std::string_view origin);

}  // namespace tosim
