#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "model/base/bytes.h"

/// Small JSON files, as people save them.
namespace tosim {

/// The object of a file, which may have a title above it, with its own keys as fold_name() gives
/// them. Failures are Failure::bad_input, and name the path.
nlohmann::json parse_json_object(const Bytes& content, const std::string& path);

/// The start of any file, to look for keys in: in lower case, without spaces and underscores.
std::string folded_start(const Bytes& content);

}  // namespace tosim
