// What the columns of a topology hold. A title counts only where it is clear, so "Pool stride" is
// no stride: a column is better left unread, which a note tells, than read as something else.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/topology/csv_rows.h"

namespace tosim::workloads {

enum class Quantity : uint8_t {
  name,
  batch,
  sparsity,
  m,
  n,
  k,
  ifmap,
  filter,
  channels,
  filters,
  stride,
  dilation,
  padding,
  groups
};

/// The part of an image that a column is about.
enum class Side : uint8_t { all, height, width, top, bottom, left, right };

struct Column {
  Quantity quantity = Quantity::name;
  Side side = Side::all;

  auto operator<=>(const Column&) const = default;
};

/// As the manual calls it: "IFMAP Height".
std::string title_of(Column column);

/// Where a table has what.
struct TableLayout {
  bool is_gemm = false;
  std::vector<std::string> titles;  ///< Empty without a header.
  std::map<Column, size_t> positions;
  bool goes_by_position = false;  ///< As in SCALE-Sim, because the titles do not tell.

  /// The columns that each layer needs, in SCALE-Sim's order.
  std::span<const Column> required() const;
  /// Those of them that the table lacks.
  std::vector<Column> missing() const;
  bool reads(size_t position) const;
  /// The row's cell for the column. If that is empty, a wider column stands in, as Padding does for
  /// Padding Height, and that for Padding Top.
  std::string_view cell(const CsvRow& row, Column column) const;
};

/// None unless the row is a header.
std::optional<TableLayout> layout_from_header(const CsvRow& row);

/// For a table whose header is missing or unknown. None unless the row is a name and then three
/// numbers, or seven.
std::optional<TableLayout> layout_from_layer(const CsvRow& row);

/// A spreadsheet may have added ".0".
std::optional<int64_t> whole_number(std::string_view cell);

}  // namespace tosim::workloads
