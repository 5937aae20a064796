#pragma once

#include <string>
#include <string_view>

#include "model/stats/statistics.h"

/// Statistics as JSON, whose keys docs/statistics.md defines.
namespace tosim {

inline constexpr int kStatisticsFormatVersion = 1;

/// Adds the estimates of energy, power and area. Bytes of a name that are not UTF-8 become U+FFFD.
std::string statistics_to_json(const Statistics& statistics);

/// Reads what statistics_to_json() wrote, and ignores keys that it does not know. Anything else is
/// Failure::bad_input, and the message calls the text `origin`.
Statistics parse_statistics(std::string_view text, const std::string& origin);
Statistics read_statistics(const std::string& path);

}  // namespace tosim
