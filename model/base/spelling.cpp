#include "model/base/spelling.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace tosim {
namespace {

constexpr size_t kLongestName = 80;

/// Levenshtein's distance.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t replace = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replace, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string fold_name(std::string_view text) {
  std::string name(trim(text));
  for (char& letter : name) {
    const int lower = std::tolower(static_cast<unsigned char>(letter));
    letter = letter == '-' || letter == ' ' ? '_' : static_cast<char>(lower);
  }
  return name;
}

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names) {
  const std::string folded = fold_name(typed.substr(0, kLongestName));
  // Leaving out the start or the end of a name, such as its unit, counts as one slip.
  const auto rank = [&](std::string_view name) {
    const size_t distance = edit_distance(folded, name);
    const bool is_part = name.starts_with(folded) || name.ends_with(folded);
    return std::pair(is_part ? std::min<size_t>(distance, 1) : distance, distance);
  };
  return *std::min_element(names.begin(), names.end(),
                           [&](auto a, auto b) { return rank(a) < rank(b); });
}

std::string quote(std::string_view text) {
  std::string shown(text.substr(0, kLongestName));
  const auto is_control = [](unsigned char letter) { return std::iscntrl(letter) != 0; };
  std::replace_if(shown.begin(), shown.end(), is_control, ' ');
  return "'" + shown + (text.size() > kLongestName ? "...'" : "'");
}

}  // namespace tosim
