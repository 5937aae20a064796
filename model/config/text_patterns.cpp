#include "model/config/text_patterns.h"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <map>
#include <vector>

#include "model/base/spelling.h"
#include "model/config/value_text.h"

namespace tosim {
namespace {

using Kind = ConfigKey::Kind;

std::string any_of(const std::vector<std::string>& patterns) {
  return fmt::format("({})", fmt::join(patterns, "|"));
}

std::string any_name_of(std::span<const std::string_view> names) {
  std::vector<std::string> patterns;
  for (const std::string_view name : names) patterns.push_back(name_pattern(name));
  return any_of(patterns);
}

/// The numbers that lie in the key's range once they are multiplied by `factor`.
std::string numeral_pattern(const ConfigKey& key, double factor) {
  const double low = key.minimum / factor;
  const double high = key.maximum / factor;
  const auto whole = [](double number) { return static_cast<int64_t>(number); };
  std::vector<std::string> patterns;
  if (std::ceil(low) <= high)
    patterns.push_back(range_pattern(whole(std::ceil(low)), whole(high)) + R"((\.0*)?)");
  if ((key.kind == Kind::real || factor > 1) && std::floor(low) < high) {
    const std::string whole_part = range_pattern(whole(low), whole(std::ceil(high)) - 1);
    patterns.push_back(whole_part + (low < 1 ? "?" : "") + R"(\.[0-9]*[1-9]0*)");
  }
  patterns.emplace_back("[0-9.]+[Ee][-+]?[0-9]+");
  return "0*" + any_of(patterns);
}

std::string number_pattern(const ConfigKey& key) {
  std::map<double, std::vector<std::string>> units_by_factor;
  for (const ValueUnit& unit : units_of(key))
    units_by_factor[unit.factor].push_back(name_pattern(unit.name));
  std::vector<std::string> patterns;
  for (const auto& [factor, units] : units_by_factor)
    patterns.push_back(numeral_pattern(key, factor) + " *" + any_of(units));
  return any_of(patterns);
}

}  // namespace

std::string name_pattern(std::string_view name) {
  std::string pattern;
  for (const char letter : fold_name(name)) {
    if (letter == '_') {
      pattern += "[-_ ]";
    } else if (letter == '.') {
      pattern += R"(\.)";
    } else if (std::isalpha(letter) != 0) {
      pattern += fmt::format("[{}{}]", letter, static_cast<char>(std::toupper(letter)));
    } else {
      pattern += letter;
    }
  }
  return pattern;
}

std::string range_pattern(int64_t low, int64_t high) {
  // Each alternative has some fixed digits, then one from a range, and then any.
  constexpr int64_t kBase = 10;
  std::vector<std::string> patterns;
  while (low <= high) {
    int64_t step = 1;
    int free_digits = 0;
    while (low > 0 && low % (step * kBase) == 0 && low + step * kBase - 1 <= high) {
      step *= kBase;
      ++free_digits;
    }
    const int64_t first_digit = low / step % kBase;
    const int64_t steps = std::min(kBase - first_digit, (high - low + 1) / step);
    const int64_t fixed = low / step / kBase;
    patterns.push_back(fmt::format("{}[{}-{}]{}", fixed > 0 ? std::to_string(fixed) : "",
                                   first_digit, first_digit + steps - 1,
                                   free_digits > 0 ? fmt::format("[0-9]{{{}}}", free_digits) : ""));
    low += steps * step;
  }
  return any_of(patterns);
}

std::string value_pattern(const ConfigKey& key) {
  if (key.kind == Kind::flag) return any_name_of(flag_words());
  if (key.kind == Kind::choice) return any_name_of(key.choices);
  if (key.kind != Kind::set) return number_pattern(key);
  return fmt::format("{0}*{1}({0}+{1})*{0}*", R"([\[\],+ "'])", any_name_of(key.choices));
}

}  // namespace tosim
