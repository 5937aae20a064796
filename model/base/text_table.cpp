#include "model/base/text_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace tosim {
namespace {

size_t count_characters(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string text_table(const std::vector<TextRow>& rows, std::string_view alignment) {
  size_t columns = 0;
  for (const TextRow& row : rows) columns = std::max(columns, row.size());
  const auto runs_across = [&](const TextRow& row, size_t column) {
    return row.size() < columns && column + 1 == row.size();
  };
  std::vector<size_t> widths(columns);
  for (const TextRow& row : rows) {
    for (size_t column = 0; column < row.size() && !runs_across(row, column); ++column) {
      widths[column] = std::max(widths[column], count_characters(row[column]));
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string& cell = row[column];
      const std::string gap(runs_across(row, column) ? 0 : widths[column] - count_characters(cell),
                            ' ');
      const bool to_right = alignment[std::min(column, alignment.size() - 1)] == '>';
      line += (to_right ? gap + cell : cell + gap) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string with_commas(int64_t number) {
  const auto magnitude = static_cast<uint64_t>(number);
  return fmt::format("{}{}", number < 0 ? "-" : "",
                     fmt::group_digits(number < 0 ? 0 - magnitude : magnitude));
}

}  // namespace tosim
