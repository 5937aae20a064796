// Files that people give as a model, and that are something else.
#pragma once

#include <optional>
#include <string_view>

#include "model/base/bytes.h"

namespace tosim {

/// What the file is and what to give instead, to follow "FILE is ". None if that is not known.
std::optional<std::string_view> describe_mistaken_file(const Bytes& content);

}  // namespace tosim
