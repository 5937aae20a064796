#include "tools/driver/config_choice.h"

#include "model/base/error.h"
#include "model/config/config_file.h"
#include "model/config/config_keys.h"

namespace tosim {
namespace {

Config with_changes(Config config, const ConfigChoice& choice) {
  for (const std::string& setting : choice.overrides) apply_setting(config, setting);
  if (choice.optimization_level == 0) config.compiler.optimize = false;
  check_config(config);
  return config;
}

}  // namespace

std::string ConfigChoice::file() const { return is_preset(source) ? "" : source; }

Config resolve_config(const ConfigChoice& choice) {
  return with_changes(choice.source.empty() ? Config{} : load_config(choice.source), choice);
}

Config resolve_config(const ConfigChoice& choice, const Model& model) {
  if (!model.program) return resolve_config(choice);
  const Config& compiled = model.program->config;
  const auto for_program = [&](Config base) {
    base.compiler = compiled.compiler;
    return with_changes(base, choice);
  };
  Config config = for_program(choice.source.empty() ? compiled : load_config(choice.source));
  const std::optional<Config> earlier = superseded_preset(choice.source);
  if (earlier && !is_compatible(compiled, config) && is_compatible(compiled, for_program(*earlier)))
    config = for_program(*earlier);
  if (config.compiler != compiled.compiler) graph_of(model, "changing the compiler's settings");
  require_compatible(compiled, config);
  return config;
}

}  // namespace tosim
