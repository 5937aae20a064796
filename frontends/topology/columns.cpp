#include "frontends/topology/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "model/base/spelling.h"

namespace tosim::workloads {
namespace {

using enum Quantity;

constexpr auto kGemmColumns = std::to_array<Column>({{m}, {n}, {k}});
constexpr auto kConvolutionColumns = std::to_array<Column>({{ifmap, Side::height},
                                                            {ifmap, Side::width},
                                                            {filter, Side::height},
                                                            {filter, Side::width},
                                                            {channels},
                                                            {filters},
                                                            {stride}});

/// A row with so many titles of a convolution's columns is a header.
constexpr size_t kLeastKnownTitles = 3;

/// The ways to write something, in lower case and with nothing but letters; spaces part them.
struct Spellings {
  std::string_view title;
  std::string_view words;
};

/// In the order of Quantity.
constexpr auto kQuantities = std::to_array<Spellings>({
    {"Layer name", "layer layername name"},
    {"Batch Size", "batch batchsize batches"},
    {"Sparsity", "sparsity sparsityratio"},
    {"M", "m"},
    {"N", "n"},
    {"K", "k"},
    {"IFMAP", "ifmap ifmapsize input inputsize"},
    {"Filter", "filter filtersize kernel kernelsize"},
    {"Channels", "channel channels numchannels inchannels inputchannels ifmapchannels"},
    {"Num Filter", "filters numfilter numfilters numberoffilters outchannels outputchannels"},
    {"Strides", "stride strides"},
    {"Dilation", "dilation dilations dilationrate"},
    {"Padding", "pad pads padding"},
    {"Groups", "group groups numgroups"},
});

/// In the order of Side.
constexpr auto kSides = std::to_array<Spellings>({{"", ""},
                                                  {"Height", "height h y"},
                                                  {"Width", "width w x"},
                                                  {"Top", "top"},
                                                  {"Bottom", "bottom"},
                                                  {"Left", "left"},
                                                  {"Right", "right"}});

/// For a needed column that has no clear title, one with these two words in it will do.
struct LooseTitle {
  Column column;
  std::string_view word;
  std::string_view other_word;
};

constexpr auto kLooseTitles =
    std::to_array<LooseTitle>({{{ifmap, Side::height}, "ifmap", "height"},
                               {{ifmap, Side::width}, "ifmap", "width"},
                               {{filter, Side::height}, "filter", "height"},
                               {{filter, Side::width}, "filter", "width"},
                               {{filters}, "num", "filter"},
                               {{channels}, "channel"},
                               {{stride}, "stride"},
                               {{batch}, "batch"},
                               {{sparsity}, "sparsity"},
                               {{name}, "layer"}});

/// Without a remark in brackets, such as a unit.
std::string letters_of(std::string_view title) {
  std::string letters = fold_name(title.substr(0, title.find_first_of("([")));
  std::erase_if(letters, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return letters;
}

bool is_spelled(const Spellings& spellings, std::string_view word) {
  if (word.empty()) return spellings.words.empty();
  return fmt::format(" {} ", spellings.words).find(fmt::format(" {} ", word)) != std::string::npos;
}

template <typename Enum>
std::optional<Enum> spelled(std::span<const Spellings> table, std::string_view word) {
  for (size_t number = 0; number < table.size(); ++number) {
    if (is_spelled(table[number], word)) return static_cast<Enum>(number);
  }
  return std::nullopt;
}

bool has_side(Quantity quantity, Side side) {
  if (side == Side::all || quantity == padding) return true;
  const bool has_axes =
      quantity == ifmap || quantity == filter || quantity == stride || quantity == dilation;
  return has_axes && (side == Side::height || side == Side::width);
}

/// A title is a quantity, with any side before or after it.
std::optional<Column> column_titled(std::string_view title) {
  constexpr size_t kLongestTitle = 32;
  const std::string letters = letters_of(title);
  for (size_t cut = 0; cut < letters.size() && letters.size() <= kLongestTitle; ++cut) {
    const std::string start = letters.substr(0, cut);
    const std::string end = letters.substr(cut);
    for (const auto& [of_quantity, of_side] : {std::pair(start, end), std::pair(end, start)}) {
      const auto quantity = spelled<Quantity>(kQuantities, of_quantity);
      const auto side = spelled<Side>(kSides, of_side);
      if (quantity && side && has_side(*quantity, *side)) return Column{*quantity, *side};
    }
  }
  return std::nullopt;
}

bool belongs_to(const TableLayout& layout, Quantity quantity) {
  if (quantity == name || quantity == batch || quantity == sparsity) return true;
  return layout.is_gemm == (quantity == m || quantity == n || quantity == k);
}

std::optional<Column> wider(Column column) {
  if (column.side == Side::all) return std::nullopt;
  if (column.side == Side::top || column.side == Side::bottom)
    return {{column.quantity, Side::height}};
  if (column.side == Side::left || column.side == Side::right)
    return {{column.quantity, Side::width}};
  return {{column.quantity, Side::all}};
}

bool has_column(const TableLayout& layout, Column column) {
  const auto has = [&](Side side) { return layout.positions.contains({column.quantity, side}); };
  if (has(Side::all)) return true;
  return column.side == Side::all ? has(Side::height) && has(Side::width) : has(column.side);
}

TableLayout layout_by_titles(const CsvRow& header, bool is_gemm) {
  TableLayout layout{.is_gemm = is_gemm, .titles = header.cells};
  std::vector<size_t> unclear;
  for (size_t position = 0; position < header.cells.size(); ++position) {
    const std::optional<Column> column = column_titled(header.cells[position]);
    if (!column) unclear.push_back(position);
    if (column && belongs_to(layout, column->quantity)) layout.positions.emplace(*column, position);
  }
  for (const LooseTitle& loose : kLooseTitles) {
    if (!belongs_to(layout, loose.column.quantity) || has_column(layout, loose.column)) continue;
    const auto found = std::ranges::find_if(unclear, [&](size_t position) {
      const std::string title = fold_name(header.cells[position]);
      return title.find(loose.word) != std::string::npos &&
             title.find(loose.other_word) != std::string::npos;
    });
    if (found == unclear.end()) continue;
    layout.positions.emplace(loose.column, *found);
    unclear.erase(found);
  }
  return layout;
}

/// Some of SCALE-Sim's own files have "IFMAP Width" twice. The layout stays as it is if a title
/// clearly names another quantity than its position would.
void fall_back_on_positions(TableLayout& layout) {
  const size_t first = layout.positions.emplace(Column{name}, 0).first->second + 1;
  const std::span<const Column> required = layout.required();
  if (first + required.size() > layout.titles.size()) return;
  for (const auto& [column, position] : layout.positions) {
    const bool is_among_required = position >= first && position < first + required.size();
    if (is_among_required && required[position - first].quantity != column.quantity) return;
  }
  std::erase_if(layout.positions, [&](const auto& entry) {
    return entry.second >= first && entry.second < first + required.size();
  });
  for (size_t number = 0; number < required.size(); ++number)
    layout.positions[required[number]] = first + number;
  layout.goes_by_position = true;
}

}  // namespace

std::string title_of(Column column) {
  const std::string_view quantity = kQuantities[static_cast<size_t>(column.quantity)].title;
  if (column.side == Side::all) return std::string(quantity);
  return fmt::format("{} {}", quantity, kSides[static_cast<size_t>(column.side)].title);
}

std::span<const Column> TableLayout::required() const {
  if (is_gemm) return kGemmColumns;
  return kConvolutionColumns;
}

std::vector<Column> TableLayout::missing() const {
  std::vector<Column> lacking;
  for (const Column column : required()) {
    if (!has_column(*this, column)) lacking.push_back(column);
  }
  return lacking;
}

bool TableLayout::reads(size_t position) const {
  return std::ranges::any_of(positions,
                             [&](const auto& entry) { return entry.second == position; });
}

std::string_view TableLayout::cell(const CsvRow& row, Column column) const {
  for (std::optional<Column> next = column; next; next = wider(*next)) {
    const auto found = positions.find(*next);
    if (found == positions.end() || found->second >= row.cells.size()) continue;
    if (!row.cells[found->second].empty()) return row.cells[found->second];
  }
  return {};
}

std::optional<TableLayout> layout_from_header(const CsvRow& row) {
  const auto numbers = static_cast<size_t>(std::ranges::count_if(
      row.cells, [](const std::string& cell) { return whole_number(cell).has_value(); }));
  if (numbers + kLeastKnownTitles > row.cells.size() || numbers >= kLeastKnownTitles)
    return std::nullopt;
  for (const bool is_gemm : {false, true}) {
    TableLayout layout = layout_by_titles(row, is_gemm);
    if (layout.required().size() - layout.missing().size() < kLeastKnownTitles) continue;
    if (!layout.missing().empty()) fall_back_on_positions(layout);
    // Without a title, the names are just before the numbers.
    size_t first = row.cells.size();
    for (const auto& [column, position] : layout.positions) first = std::min(first, position);
    if (first > 0) layout.positions.emplace(Column{name}, first - 1);
    return layout;
  }
  return std::nullopt;
}

std::optional<TableLayout> layout_from_layer(const CsvRow& row) {
  const auto first_number = row.cells.begin() + 1;
  const auto numbers = static_cast<size_t>(
      std::find_if_not(first_number, row.cells.end(), whole_number) - first_number);
  const bool is_code = row.cells[0].find_first_of("{[") != std::string::npos;
  TableLayout layout{.is_gemm = numbers == kGemmColumns.size(), .goes_by_position = true};
  if (is_code || whole_number(row.cells[0]) || numbers != layout.required().size())
    return std::nullopt;
  layout.positions[{name}] = 0;
  for (size_t number = 0; number < numbers; ++number)
    layout.positions[layout.required()[number]] = number + 1;
  return layout;
}

std::optional<int64_t> whole_number(std::string_view cell) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  const std::string_view rest(end, cell.end());
  if (error != std::errc() || !(rest.empty() || rest == ".0" || rest == ".00")) return {};
  return value;
}

}  // namespace tosim::workloads
