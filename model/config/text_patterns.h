// Regular expressions for names and values as parse_value() takes them, for the JSON Schema. They
// keep to what JavaScript and Python read alike, and have no anchors.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/config/config_keys.h"

namespace tosim {

/// The name in any letter case, with a hyphen or a space for an underscore.
std::string name_pattern(std::string_view name);

/// The decimal numerals of the whole numbers from `low` to `high`, where 0 <= low <= high.
std::string range_pattern(int64_t low, int64_t high);

/// The texts of a key's values. It is exact for words and for whole numbers, with any unit. Of a
/// number with a fraction it judges only the whole part, and of one with an exponent nothing.
std::string value_pattern(const ConfigKey& key);

}  // namespace tosim
