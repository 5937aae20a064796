#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "model/base/limits.h"

/// The "KEY=VALUE,..." after the name of a model. Failures are Failure::bad_input.
namespace tosim::workloads {

struct Parameter {
  std::string_view name;
  int64_t initial = 1;
  int64_t maximum = limits::kWorkloadExtent;
  int64_t minimum = 1;
  std::span<const std::string_view> words;  ///< If any, it takes one of these, and is its place.
};

using Arguments = std::map<std::string, int64_t, std::less<>>;

/// Takes the text up to the next comma off the front of `rest`.
std::string_view take_item(std::string_view& rest);
/// The place of a name, however it is typed. `kind` says what the names are.
size_t find_named(std::span<const std::string_view> names, std::string_view typed,
                  std::string_view kind);

/// Those that the text gives, each within its range.
Arguments parse_arguments(std::span<const Parameter> parameters, std::string_view rest);
Arguments with_defaults(Arguments arguments, std::span<const Parameter> parameters);
/// Fails unless the argument `multiple` is one of the argument `divisor`.
void require_multiple(const Arguments& arguments, const std::string& multiple,
                      const std::string& divisor);

}  // namespace tosim::workloads
