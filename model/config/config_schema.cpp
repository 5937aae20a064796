#include "model/config/config_schema.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "model/base/error.h"
#include "model/config/config_file.h"
#include "model/config/config_keys.h"
#include "model/config/text_patterns.h"
#include "model/config/value_text.h"

namespace tosim {
namespace {

using Json = nlohmann::ordered_json;
using Kind = ConfigKey::Kind;

std::string whole_text(const std::string& pattern) { return fmt::format("^ *{} *$", pattern); }

/// A section may be left empty.
Json object_schema() {
  return {{"type", Json::array({"object", "null"})}, {"additionalProperties", false}};
}

/// The list is for editors to offer, and the pattern takes the other ways to write the same.
Json words_schema(const Json& usual, const std::string& pattern) {
  return {{"anyOf", {{{"enum", usual}}, {{"type", "string"}, {"pattern", whole_text(pattern)}}}}};
}

template <typename Number>
Json number_schema(const ConfigKey& key, const char* type) {
  return {{"type", Json::array({type, "string"})},
          {"minimum", static_cast<Number>(key.minimum)},
          {"maximum", static_cast<Number>(key.maximum)},
          {"pattern", whole_text(value_pattern(key))},
          {"default", static_cast<Number>(key.get(Config()))}};
}

Json value_schema(const ConfigKey& key) {
  if (key.kind == Kind::real) return number_schema<double>(key, "number");
  if (key.kind == Kind::count || key.kind == Kind::size)
    return number_schema<int64_t>(key, "integer");
  const double fallback = key.get(Config());
  if (key.kind == Kind::flag) {
    Json schema = words_schema(Json::array({false, true, 0, 1}), value_pattern(key));
    schema["default"] = fallback != 0;
    return schema;
  }
  Json schema =
      words_schema(std::vector(key.choices.begin(), key.choices.end()), value_pattern(key));
  if (key.kind == Kind::set) {
    schema["anyOf"].push_back({{"type", "array"}, {"items", Json(schema)}, {"minItems", 1}});
    schema["default"] = members_of(key, fallback);
  } else {
    schema["default"] = value_text(key, fallback);
  }
  return schema;
}

Json described(std::string_view description, const Json& schema) {
  Json whole = {{"description", description}};
  whole.update(schema);
  return whole;
}

Json preset_schema() {
  std::vector<std::string> patterns;
  for (const std::string& name : preset_names()) patterns.push_back(name_pattern(name));
  return words_schema(preset_names(), fmt::format("({})", fmt::join(patterns, "|")));
}

/// Lets the object, which lies at `place` in the schema, have its keys in any spelling. An editor
/// may also leave YAML's merge key unexpanded.
void allow_other_spellings(Json& object, const std::string& place) {
  Json patterns = {{"^<<$", {{"type", Json::array({"object", "array"})}}}};
  for (const auto& [name, value] : object["properties"].items())
    patterns[whole_text(name_pattern(name))] = {
        {"$ref", fmt::format("{}/properties/{}", place, name)}};
  object["patternProperties"] = patterns;
}

std::string_view name_of(KeyClass key_class) {
  switch (key_class) {
    case KeyClass::structural:
      return "structural";
    case KeyClass::planning:
      return "planning";
    default:
      return "run-time";
  }
}

}  // namespace

std::string config_schema() {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "tosim config"}};
  schema.update(object_schema());
  schema["type"] = "object";
  Json properties;
  properties["format_version"] = {
      {"description", "The version of this format."},
      {"enum", {kConfigFormatVersion, std::to_string(kConfigFormatVersion)}}};
  properties["base"] = described("The preset that gives the keys left out.", preset_schema());
  for (const ConfigKey& key : config_keys()) {
    const Json of_key = described(key.meaning, value_schema(key));
    properties[std::string(key.name)] = of_key;
    if (key.section().empty()) continue;
    Json& section = properties[std::string(key.section())];
    if (section.is_null()) section = object_schema();
    section["properties"][std::string(key.leaf())] = of_key;
  }
  for (const auto& [name, value] : properties.items()) {
    if (value.contains("properties")) allow_other_spellings(value, "#/properties/" + name);
  }
  schema["properties"] = properties;
  allow_other_spellings(schema, "#");
  return schema.dump(2) + "\n";
}

std::string config_key_table() {
  std::string table = "| Key | Default | Values | Class | Meaning |\n|---|---|---|---|---|\n";
  for (const ConfigKey& key : config_keys()) {
    table +=
        fmt::format("| `{}` | {} | {} | {} | {} |\n", key.name, value_text(key, key.get(Config())),
                    range_text(key), name_of(key.key_class), key.meaning);
  }
  return table;
}

}  // namespace tosim
