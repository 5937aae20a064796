#include <unistd.h>

#include <array>
#include <map>

#include "model/base/error.h"
#include "model/base/files.h"
#include "model/base/spelling.h"
#include "model/base/yaml.h"
#include "model/config/config_file.h"
#include "model/config/config_keys.h"
#include "model/config/value_text.h"

namespace tosim {
namespace {

using Kind = YamlNode::Kind;

struct Preset {
  std::string_view name;
  std::string_view text;
};

constexpr auto kPresets = std::to_array<Preset>({
#include "presets.inc"
});

/// As the first release had them, before a structural key was corrected.
constexpr auto kSupersededPresets = std::to_array<Preset>({
#include "superseded_presets.inc"
});

const Preset* find_preset(std::string_view name, std::span<const Preset> presets = kPresets) {
  for (const Preset& preset : presets) {
    if (fold_name(preset.name) == fold_name(name)) return &preset;
  }
  return nullptr;
}

std::string preset_list() {
  std::string list;
  for (const std::string& name : preset_names()) list += (list.empty() ? "" : ", ") + name;
  return list;
}

bool is_section(const std::string& name) {
  for (const ConfigKey& key : config_keys()) {
    if (key.name.starts_with(name + ".")) return true;
  }
  return false;
}

struct ConfigEntry {
  std::string name;  ///< Dotted and folded.
  const YamlNode* node = nullptr;
};

void flatten(const YamlNode& map, const std::string& prefix, std::vector<ConfigEntry>& entries) {
  for (const YamlNode& child : map.children) {
    const std::string name = prefix + fold_name(child.key);
    if (child.kind == Kind::map && !child.children.empty()) {
      flatten(child, name + ".", entries);
    } else if (child.kind == Kind::scalar || child.kind == Kind::list || !is_section(name)) {
      entries.push_back({.name = name, .node = &child});
    }
  }
}

void check_version(const YamlNode& node) {
  if (node.text != std::to_string(kConfigFormatVersion)) {
    fail(Failure::bad_input, "format_version is {}, but this tosim reads configs of version {}",
         quote(node.text), kConfigFormatVersion);
  }
}

Config base_preset(const YamlNode& node) {
  if (find_preset(node.text) == nullptr) {
    fail(Failure::bad_input, "base is {}, but must be one of the presets {}", quote(node.text),
         preset_list());
  }
  return load_config(node.text);
}

std::string list_text(const YamlNode& list) {
  std::string text;
  for (const YamlNode& member : list.children) text += (text.empty() ? "" : ", ") + member.text;
  return text;
}

void apply_entry(const ConfigEntry& entry, Config& config) {
  const ConfigKey& key = config_key(entry.name);
  if (entry.node->kind == Kind::list && key.kind == ConfigKey::Kind::set) {
    return key.set(config, parse_value(key, list_text(*entry.node)));
  }
  if (entry.node->kind == Kind::list) {
    fail(Failure::bad_input, "{} is a list, but takes one value; lists belong in a sweep file",
         key.name);
  }
  key.set(config, parse_value(key, entry.node->text));
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  names.reserve(kPresets.size());
  for (const Preset& preset : kPresets) names.emplace_back(preset.name);
  return names;
}

bool is_preset(std::string_view name) { return find_preset(name) != nullptr; }

Config load_config(const std::string& preset_or_path) {
  if (const Preset* preset = find_preset(preset_or_path)) {
    return parse_config(preset->text, preset->name);
  }
  if (access(preset_or_path.c_str(), F_OK) != 0) {
    fail(Failure::bad_input, "the config '{}' is neither a file nor one of the presets {}",
         preset_or_path, preset_list());
  }
  const YamlNode root = parse_yaml(read_text_file(preset_or_path), preset_or_path);
  if (root.kind == Kind::null) {
    fail(Failure::bad_input,
         "{} is empty, but a config has lines such as 'tiles: 4', or just 'base: default'",
         preset_or_path);
  }
  return config_from_yaml(root, preset_or_path);
}

std::optional<Config> superseded_preset(std::string_view name) {
  const Preset* preset = find_preset(name, kSupersededPresets);
  if (preset == nullptr) return std::nullopt;
  return parse_config(preset->text, preset->name);
}

Config parse_config(std::string_view text, std::string_view origin, const Config& base) {
  return config_from_yaml(parse_yaml(text, origin), origin, base);
}

Config config_from_yaml(const YamlNode& root, std::string_view origin, const Config& base) {
  if (root.kind != Kind::map && root.kind != Kind::null) {
    fail(Failure::bad_input,
         "{}, line {}: this is not a config, which has lines such as 'tiles: 4'", origin,
         root.line);
  }
  std::vector<ConfigEntry> entries;
  flatten(root, "", entries);
  Config config = base;
  std::map<std::string, int> lines;
  const auto read = [&](const auto& is_wanted, const auto& apply) {
    for (const ConfigEntry& entry : entries) {
      if (!is_wanted(entry.name)) continue;
      try {
        const auto [earlier, is_new] = lines.emplace(entry.name, entry.node->line);
        if (!is_new) {
          fail(Failure::bad_input, "{} is also on line {}; give it once", entry.name,
               earlier->second);
        }
        apply(entry);
      } catch (const Error& error) {
        fail(error.failure(), "{}, line {}: {}", origin, entry.node->line, error.what());
      }
    }
  };
  read([](const std::string& name) { return name == "format_version"; },
       [](const ConfigEntry& entry) { check_version(*entry.node); });
  read([](const std::string& name) { return name == "base"; },
       [&](const ConfigEntry& entry) { config = base_preset(*entry.node); });
  read([](const std::string& name) { return name != "format_version" && name != "base"; },
       [&](const ConfigEntry& entry) { apply_entry(entry, config); });
  return config;
}

}  // namespace tosim
