#include "driver/config_choice.h"

#include "model/config/config_file.h"
#include "model/config/config_keys.h"

namespace tosim {
namespace {

Config resolve(const ConfigChoice& choice, const Config& fallback) {
  Config config = choice.source.empty() ? fallback : load_config(choice.source);
  for (const std::string& setting : choice.overrides) apply_setting(config, setting);
  if (choice.plain) config.compiler.optimize = false;
  check_config(config);
  return config;
}

}  // namespace

Config resolve_config(const ConfigChoice& choice) { return resolve(choice, Config{}); }

Config resolve_config(const ConfigChoice& choice, const Model& model) {
  if (!model.program) return resolve_config(choice);
  const Config config = resolve(choice, model.program->config);
  require_compatible(model.program->config, config);
  return config;
}

}  // namespace tosim
