#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tosim {

using TextRow = std::vector<std::string>;

/// Rows in columns, two spaces apart. `alignment` has '<' or '>' for each column; the last holds
/// for any further ones. A row may be short; its last cell may then run across the other columns.
std::string text_table(const std::vector<TextRow>& rows, std::string_view alignment);

/// "1,234,567"
std::string with_commas(int64_t number);

}  // namespace tosim
