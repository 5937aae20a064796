#include "model/config/config_keys.h"

#include <vector>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/config/value_text.h"

namespace tosim {
namespace {

[[noreturn]] void refuse_unknown_key(std::string_view name) {
  const std::string section = fold_name(name) + ".";
  std::vector<std::string_view> names;
  for (const ConfigKey& key : config_keys()) {
    if (key.name.starts_with(section)) {
      fail(Failure::bad_input, "{} is a section, so it takes keys such as {}, not a value",
           quote(name), key.name);
    }
    names.push_back(key.name);
  }
  const bool has_colon = name.find(':') != std::string_view::npos;
  fail(Failure::bad_input, "unknown config key {}; the nearest known key is {}{}", quote(name),
       nearest_name(name, names), has_colon ? " (a colon needs a space after it)" : "");
}

}  // namespace

const ConfigKey& config_key(std::string_view name) {
  const std::string folded = fold_name(name);
  for (const ConfigKey& key : config_keys()) {
    if (key.name == folded) return key;
  }
  refuse_unknown_key(name);
}

void set_config_value(Config& config, std::string_view key, std::string_view value) {
  const ConfigKey& known = config_key(key);
  known.set(config, parse_value(known, value));
}

void apply_setting(Config& config, std::string_view setting) {
  const size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    fail(Failure::bad_input, "the setting {} has no '='; write KEY=VALUE, such as tiles=2",
         quote(setting));
  }
  set_config_value(config, setting.substr(0, equals), setting.substr(equals + 1));
}

std::string config_value_text(const Config& config, std::string_view key) {
  const ConfigKey& known = config_key(key);
  return value_text(known, known.get(config));
}

void check_config(const Config& config) {
  for (const ConfigKey& key : config_keys()) check_value(key, key.get(config));
  const Config::Dram& dram = config.dram;
  if (dram.model == DramModel::banked && dram.refresh_interval_ns > 0 &&
      dram.refresh_ns >= dram.refresh_interval_ns) {
    fail(Failure::bad_input,
         "dram.refresh_ns is {}, so the DRAM would do nothing but refresh; it must be less than "
         "dram.refresh_interval_ns, which is {}",
         dram.refresh_ns, dram.refresh_interval_ns);
  }
}

void require_compatible(const Config& compiled, const Config& actual) {
  for (const ConfigKey& key : config_keys()) {
    if (key.key_class != KeyClass::structural || key.get(compiled) == key.get(actual)) continue;
    fail(Failure::bad_input,
         "the program was compiled for {} = {}, but the config has {}; compile the graph again "
         "for this config",
         key.name, value_text(key, key.get(compiled)), value_text(key, key.get(actual)));
  }
}

Config planning_config(const Config& config) {
  const Config defaults;
  Config planning = config;
  for (const ConfigKey& key : config_keys()) {
    if (key.key_class == KeyClass::run_time) key.set(planning, key.get(defaults));
  }
  return planning;
}

}  // namespace tosim
