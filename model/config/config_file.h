#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/config/config.h"

/// Configs as text. Failures are Failure::bad_input and name the file, the line and the key.
namespace tosim {

struct YamlNode;

inline constexpr int kConfigFormatVersion = 1;

/// The built-in presets, in alphabetical order.
std::vector<std::string> preset_names();

/// Whether load_config() takes this for a preset, and so reads no file.
bool is_preset(std::string_view name);

/// The built-in preset of that name, or else the YAML file at that path.
Config load_config(const std::string& preset_or_path);

/// The earlier form of a preset whose structure has been corrected, for programs compiled for that.
std::optional<Config> superseded_preset(std::string_view name);

/// Reads YAML or JSON, with nested or dotted keys. A key that the text leaves out comes from the
/// preset that its `base` names, or else from `base`. Messages call the text `origin`.
Config parse_config(std::string_view text, std::string_view origin, const Config& base = {});
Config config_from_yaml(const YamlNode& root, std::string_view origin, const Config& base = {});

enum class ConfigDetail { every_key, changed_keys };

/// Text from which parse_config() gives an equal config. "Changed" means from the default.
std::string config_to_yaml(const Config& config, ConfigDetail detail = ConfigDetail::every_key);

/// One JSON object of every key that is in force, nested as in a file, with sizes in bytes.
/// parse_config() reads it.
std::string config_to_json(const Config& config);

}  // namespace tosim
