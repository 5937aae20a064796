#pragma once

#include <span>
#include <string>
#include <string_view>

/// Names as people type them.
namespace tosim {

/// `text` without the white space at its ends.
std::string_view trim(std::string_view text);

/// `text` trimmed and in lower case, with hyphens and spaces as underscores.
std::string fold_name(std::string_view text);

/// The one of `names`, which is not empty, that the fewest typing slips turn into `typed`.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names);

/// Users' text in quotes for a message: cut short, and without control characters.
std::string quote(std::string_view text);

}  // namespace tosim
