#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/config/config_keys.h"

/// A key's values as text. A value is the number that ConfigKey::get gives.
namespace tosim {

struct ValueUnit {
  std::string_view name;
  double factor = 1;
};

/// What may follow a number: nothing, a unit of size, or the unit that the key's name ends in.
std::vector<ValueUnit> units_of(const ConfigKey& key);

/// The ways to write a switch.
std::span<const std::string_view> flag_words();

/// Fails, saying what would be right, unless `text` is a value in the key's range.
double parse_value(const ConfigKey& key, std::string_view text);

/// Fails as parse_value() does unless `value` is in the key's range.
void check_value(const ConfigKey& key, double value);

std::string value_text(const ConfigKey& key, double value);

/// The values that the key takes, such as "1 to 256" or "simple or banked".
std::string range_text(const ConfigKey& key);

/// The choices that are in a set.
std::vector<std::string_view> members_of(const ConfigKey& key, double value);

}  // namespace tosim
