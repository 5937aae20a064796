#include "model/config/value_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "model/base/error.h"
#include "model/base/spelling.h"

namespace tosim {
namespace {

using Kind = ConfigKey::Kind;

/// Largest first.
constexpr auto kSizeUnits = std::to_array<ValueUnit>(
    {{"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}, {"B", 1}, {"bytes", 1}});

/// Even positions mean false.
constexpr auto kFlagWords =
    std::to_array<std::string_view>({"false", "true", "no", "yes", "off", "on", "0", "1"});

/// These mean powers of 1000 to some people and of 1024 to others.
constexpr auto kAmbiguousUnits = std::to_array<std::string_view>({"k", "kb", "m", "mb", "g", "gb"});

/// What a message says before the range of a key of this kind.
std::string_view range_preface(Kind kind) {
  switch (kind) {
    case Kind::count:
      return "a whole number from ";
    case Kind::size:
      return "a whole number of bytes from ";
    case Kind::real:
      return "a number from ";
    default:
      return "";
  }
}

[[noreturn]] void refuse(const ConfigKey& key, std::string_view text, std::string_view hint = {}) {
  fail(Failure::bad_input, "{} is {}, but must be {}{}{}", key.name,
       text.empty() ? "empty" : quote(text), range_preface(key.kind), range_text(key), hint);
}

bool in_range(const ConfigKey& key, double value) {
  return value >= key.minimum && value <= key.maximum &&
         (key.kind == Kind::real || value == std::floor(value));
}

std::optional<double> position_of(std::span<const std::string_view> words, std::string_view text) {
  const auto found = std::find(words.begin(), words.end(), fold_name(text));
  if (found == words.end()) return std::nullopt;
  return static_cast<double>(found - words.begin());
}

std::optional<double> unit_factor(const ConfigKey& key, const std::string& typed) {
  for (const ValueUnit& unit : units_of(key)) {
    if (typed == fold_name(unit.name)) return unit.factor;
  }
  return std::nullopt;
}

std::optional<double> parse_number(const ConfigKey& key, std::string_view text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc()) return std::nullopt;
  const std::string unit = fold_name(std::string_view(rest, end - rest));
  if (key.kind == Kind::size && position_of(kAmbiguousUnits, unit)) {
    refuse(key, text, "; that unit could count in 1000s or in 1024s, so write KiB, MiB or GiB");
  }
  const std::optional<double> factor = unit_factor(key, unit);
  if (!factor) return std::nullopt;
  return number * *factor;
}

/// The choices may stand in brackets, and between commas, plus signs or spaces.
std::optional<double> parse_set(const ConfigKey& key, std::string_view text) {
  constexpr std::string_view kSeparators = "[],+ \"'";
  int64_t bits = 0;
  size_t begin = text.find_first_not_of(kSeparators);
  while (begin != std::string_view::npos) {
    const size_t end = std::min(text.size(), text.find_first_of(kSeparators, begin));
    const std::optional<double> position =
        position_of(key.choices, text.substr(begin, end - begin));
    if (!position) return std::nullopt;
    bits |= int64_t{1} << static_cast<int>(*position);
    begin = text.find_first_not_of(kSeparators, end);
  }
  return static_cast<double>(bits);
}

std::string size_text(double bytes) {
  for (const ValueUnit& unit : kSizeUnits) {
    if (unit.factor > 1 && bytes != 0 && std::fmod(bytes, unit.factor) == 0) {
      return fmt::format("{} {}", bytes / unit.factor, unit.name);
    }
  }
  return fmt::format("{}", bytes);
}

}  // namespace

std::span<const std::string_view> flag_words() { return kFlagWords; }

std::vector<ValueUnit> units_of(const ConfigKey& key) {
  std::vector<ValueUnit> units = {ValueUnit{}};
  if (key.kind == Kind::size) units.insert(units.end(), kSizeUnits.begin(), kSizeUnits.end());
  if (key.name.ends_with("_mhz")) units.push_back({.name = "GHz", .factor = 1000});
  if (key.name.ends_with("gb_per_s")) units.push_back({.name = "GB/s"});
  for (size_t at = 0; at < key.name.size(); ++at) {
    if (key.name[at] == '_' || key.name[at] == '.')
      units.push_back({.name = key.name.substr(at + 1)});
  }
  return units;
}

double parse_value(const ConfigKey& key, std::string_view text) {
  text = trim(text);
  std::optional<double> value;
  if (key.kind == Kind::flag) {
    value = position_of(kFlagWords, text);
    if (value) value = std::fmod(*value, 2);
  } else if (key.kind == Kind::choice) {
    value = position_of(key.choices, text);
  } else if (key.kind == Kind::set) {
    value = parse_set(key, text);
  } else {
    value = parse_number(key, text);
  }
  if (!value || !in_range(key, *value)) refuse(key, text);
  return *value;
}

void check_value(const ConfigKey& key, double value) {
  if (!in_range(key, value)) refuse(key, fmt::format("{}", value));
}

std::vector<std::string_view> members_of(const ConfigKey& key, double value) {
  std::vector<std::string_view> members;
  for (size_t position = 0; position < key.choices.size(); ++position) {
    if (((static_cast<int64_t>(value) >> position) & 1) != 0)
      members.push_back(key.choices[position]);
  }
  return members;
}

std::string value_text(const ConfigKey& key, double value) {
  switch (key.kind) {
    case Kind::flag:
      return value != 0 ? "true" : "false";
    case Kind::choice:
      return std::string(key.choices[static_cast<size_t>(value)]);
    case Kind::set:
      return fmt::format("[{}]", fmt::join(members_of(key, value), ", "));
    case Kind::size:
      return size_text(value);
    default:
      return fmt::format("{}", value);
  }
}

std::string range_text(const ConfigKey& key) {
  if (key.kind == Kind::flag) return "true or false";
  if (key.kind == Kind::set) return fmt::format("one or more of {}", fmt::join(key.choices, ", "));
  if (key.kind != Kind::choice) {
    return value_text(key, key.minimum) + " to " + value_text(key, key.maximum);
  }
  std::string text;
  for (const std::string_view& choice : key.choices) {
    if (!text.empty()) text += &choice == &key.choices.back() ? " or " : ", ";
    text += choice;
  }
  return text;
}

}  // namespace tosim
