#pragma once

#include <string>
#include <vector>

#include "model/config/config.h"
#include "tools/driver/model.h"

namespace tosim {

/// What -c, --set and -O0 say.
struct ConfigChoice {
  std::string source;                  ///< A YAML file or a preset; may be empty.
  std::vector<std::string> overrides;  ///< KEY=VALUE, applied in order.
  int64_t optimization_level = 1;      ///< 0 turns every optimisation off.

  /// Empty unless the source is a file.
  std::string file() const;
  bool operator==(const ConfigChoice&) const = default;
};

/// Without a source, the overrides apply to the default config.
Config resolve_config(const ConfigChoice& choice);

/// Without a source, a program's overrides apply to the config that it was compiled for. A config
/// that the program cannot run on is refused, unless it is a preset whose earlier form fits.
Config resolve_config(const ConfigChoice& choice, const Model& model);

}  // namespace tosim
