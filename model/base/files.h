#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "model/base/bytes.h"

/// Whole-file input and output. Failures are Failure::bad_input and name the path and the reason.
namespace tosim {

/// The content of a file, mapped rather than copied.
Bytes read_file(const std::string& path);

/// The content of a UTF-8 file without its byte-order mark.
std::string read_text_file(const std::string& path);

/// Writes `parts` one after another. The file appears whole or not at all.
void write_file(const std::string& path, std::span<const std::span<const uint8_t>> parts);
void write_file(const std::string& path, std::string_view text);

}  // namespace tosim
