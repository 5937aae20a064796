#include "frontends/workloads/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "model/base/error.h"
#include "model/base/spelling.h"

namespace tosim::workloads {
namespace {

/// "ResNet-50", "resnet_50" and "resnet50" are one name.
std::string compact(std::string_view name) {
  std::string folded = fold_name(name);
  std::erase(folded, '_');
  return folded;
}

int64_t parse_word(const Parameter& parameter, std::string_view text) {
  const auto found = std::ranges::find(parameter.words, fold_name(text));
  if (found == parameter.words.end()) {
    fail(Failure::bad_input, "{} is {}, but must be one of {}", parameter.name, quote(text),
         fmt::join(parameter.words, ", "));
  }
  return found - parameter.words.begin();
}

int64_t parse_argument(const Parameter& parameter, std::string_view text) {
  if (!parameter.words.empty()) return parse_word(parameter, text);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || value < parameter.minimum ||
      value > parameter.maximum) {
    fail(Failure::bad_input, "{} is {}, but must be a whole number from {} to {}", parameter.name,
         quote(text), parameter.minimum, parameter.maximum);
  }
  return value;
}

}  // namespace

size_t find_named(std::span<const std::string_view> names, std::string_view typed,
                  std::string_view kind) {
  for (size_t place = 0; place < names.size(); ++place) {
    if (compact(names[place]) == compact(typed)) return place;
  }
  fail(Failure::bad_input, "there is no {} {}; the nearest is '{}', of {}", kind,
       quote(trim(typed)), nearest_name(typed, names), fmt::join(names, ", "));
}

std::string_view take_item(std::string_view& rest) {
  const std::string_view item = rest.substr(0, rest.find(','));
  rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  return trim(item);
}

Arguments parse_arguments(std::span<const Parameter> parameters, std::string_view rest) {
  std::vector<std::string_view> names;
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  Arguments arguments;
  while (!rest.empty()) {
    const std::string_view item = take_item(rest);
    if (item.empty()) continue;
    const size_t equals = item.find('=');
    if (equals == std::string_view::npos) {
      fail(Failure::bad_input, "{} must have the form KEY=VALUE", quote(item));
    }
    const Parameter& parameter = parameters[find_named(names, item.substr(0, equals), "parameter")];
    const int64_t value = parse_argument(parameter, trim(item.substr(equals + 1)));
    if (!arguments.emplace(parameter.name, value).second) {
      fail(Failure::bad_input, "{} is given twice", parameter.name);
    }
  }
  return arguments;
}

Arguments with_defaults(Arguments arguments, std::span<const Parameter> parameters) {
  for (const Parameter& parameter : parameters)
    arguments.emplace(parameter.name, parameter.initial);
  return arguments;
}

void require_multiple(const Arguments& arguments, const std::string& multiple,
                      const std::string& divisor) {
  if (arguments.at(multiple) % arguments.at(divisor) != 0) {
    fail(Failure::bad_input, "{}={} must be a multiple of {}={}", multiple, arguments.at(multiple),
         divisor, arguments.at(divisor));
  }
}

}  // namespace tosim::workloads
