#include "frontends/topology/topology.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "frontends/topology/row_layers.h"
#include "model/base/error.h"
#include "model/base/files.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"

namespace tosim {
namespace workloads {
namespace {

constexpr int64_t kHeaderSearchBytes = 4096;
constexpr size_t kMostListed = 8;

/// Rows that are never layers, and words that make one a total if its numbers add up.
constexpr auto kTotalNames = std::to_array<std::string_view>(
    {"total", "totals", "subtotal", "sub_total", "grand_total", "average"});
constexpr auto kTotalWords = std::to_array<std::string_view>({"total", "sum", "all"});

/// Where a file's first table starts, which may be after a title.
struct TableStart {
  char delimiter = ',';
  int64_t line = 1;
  TableLayout layout;
};

std::optional<TableStart> find_table(const Bytes& content) {
  const std::string_view text(reinterpret_cast<const char*>(content.data()),
                              std::min(content.size(), kHeaderSearchBytes));
  if (text.find('\0') != std::string_view::npos) return {};
  for (const char delimiter : {',', '\t', ';'}) {
    std::optional<TableStart> start;
    bool in_json = false;
    read_csv_rows(text, delimiter, [&](const CsvRow& row) {
      in_json = in_json || row.cells[0].starts_with('{');
      if (in_json || start) return;
      std::optional<TableLayout> layout = layout_from_header(row);
      if (!layout && !row.cells[0].starts_with('#')) layout = layout_from_layer(row);
      if (layout) start = {.delimiter = delimiter, .line = row.line, .layout = *layout};
    });
    if (start) return start;
  }
  return {};
}

std::string titles_of(std::span<const Column> columns) {
  std::vector<std::string> titles;
  for (const Column column : columns) titles.push_back(title_of(column));
  return fmt::format("{}", fmt::join(titles, ", "));
}

/// N:M, as SCALE-Sim has it in the cell after a layer's numbers.
bool is_ratio(std::string_view cell) {
  const size_t colon = cell.find(':');
  return colon != std::string_view::npos && whole_number(trim(cell.substr(0, colon))) &&
         whole_number(trim(cell.substr(colon + 1)));
}

/// A note about any number of rows or columns, of which it lists the first few.
class ListNote {
 public:
  explicit ListNote(std::string_view preface) : preface_(preface) {}

  void add(const std::string& item) {
    if (items_.size() <= kMostListed && std::ranges::count(items_, item) == 0)
      items_.push_back(item);
  }

  void add_to(std::vector<std::string>& notes) const {
    if (items_.empty()) return;
    const auto listed = std::span(items_).first(std::min(items_.size(), kMostListed));
    notes.push_back(fmt::format("{}: {}{}", preface_, fmt::join(listed, ", "),
                                items_.size() > kMostListed ? " and more" : ""));
  }

 private:
  std::string_view preface_;
  std::vector<std::string> items_;
};

/// The sums of the columns of some rows.
class ColumnSums {
 public:
  int64_t row_count() const { return row_count_; }

  void add(const CsvRow& row, const TableLayout& layout) {
    ++row_count_;
    for (const auto& [column, position] : layout.positions)
      sums_[column] += static_cast<double>(whole_number(layout.cell(row, column)).value_or(0));
  }

  /// A total may leave some cells empty.
  bool are_in(const CsvRow& row, const TableLayout& layout) const {
    return row_count_ > 0 && std::ranges::all_of(layout.required(), [&](Column column) {
             const std::string_view cell = layout.cell(row, column);
             if (cell.empty() || !sums_.contains(column)) return true;
             return static_cast<double>(whole_number(cell).value_or(0)) == sums_.at(column);
           });
  }

 private:
  int64_t row_count_ = 0;
  std::map<Column, double> sums_;
};

class TopologyReader {
 public:
  explicit TopologyReader(const TableStart& start)
      : first_line_(start.line), layout_(start.layout) {}

  void take(const CsvRow& row) {
    if (row.line < first_line_) return take_preamble(row);
    if (row.line > first_line_ && row.cells[0].starts_with('#')) return;
    if (const std::optional<TableLayout> layout = layout_from_header(row))
      return start_table(*layout);
    if (is_section_title(row)) return;
    if (is_total(row)) {
      totals_.add(row_text(row));
      sums_ = {};
      return;
    }
    if (sums_.row_count() > 1 && sums_.are_in(row, layout_)) likely_totals_.add(row_text(row));
    add_row_layer(network_, claim_name(row), row, layout_);
    sums_.add(row, layout_);
    note_unread_cells(row);
  }

  bool has_layers() const { return !names_.empty(); }
  Graph finish() { return network_.finish(); }

  std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    if (has_unknown_titles_) {
      notes.push_back("its titles do not tell the columns apart, so they are taken in the order " +
                      titles_of(layout_.required()));
    }
    for (const ListNote* note : {&unread_columns_, &unread_rows_, &totals_, &likely_totals_})
      note->add_to(notes);
    if (is_sparse_) notes.emplace_back("its sparsity is not applied, so every layer runs dense");
    return notes;
  }

 private:
  std::string_view name_of(const CsvRow& row) const { return layout_.cell(row, {Quantity::name}); }

  std::string row_text(const CsvRow& row) const {
    return fmt::format("line {} ({})", row.line, quote(name_of(row)));
  }

  /// Above a table without a known header, a row may be an unknown header, or a damaged layer.
  void take_preamble(const CsvRow& row) {
    const bool is_wide = row.cells.size() >= layout_.required().size();
    if (!layout_.titles.empty() || !is_wide || row.cells[0].starts_with('#')) return;
    if (std::any_of(row.cells.begin(), row.cells.end(), whole_number)) {
      unread_rows_.add(row_text(row));
    } else {
      has_unknown_titles_ = true;
    }
  }

  void start_table(const TableLayout& layout) {
    if (const std::vector<Column> missing = layout.missing(); !missing.empty()) {
      fail(
          Failure::bad_input,
          "the header lacks {}; a topology needs the columns 'Layer name, IFMAP Height, IFMAP "
          "Width, Filter Height, Filter Width, Channels, Num Filter, Strides', or 'Layer, M, N, K'",
          titles_of(missing));
    }
    layout_ = layout;
    has_unknown_titles_ = has_unknown_titles_ || layout.goes_by_position;
    sums_ = {};
  }

  bool is_section_title(const CsvRow& row) const {
    return std::ranges::all_of(layout_.required(),
                               [&](Column column) { return layout_.cell(row, column).empty(); });
  }

  bool is_total(const CsvRow& row) const {
    std::string name = fold_name(name_of(row));
    if (name.ends_with(':')) name.pop_back();
    if (std::ranges::count(kTotalNames, name) > 0) return true;
    if (!sums_.are_in(row, layout_)) return false;
    if (name.empty()) return has_named_layer_ && sums_.row_count() > 1;
    return std::ranges::any_of(kTotalWords, [&](std::string_view word) {
      return fmt::format("_{}_", name).find(fmt::format("_{}_", word)) != std::string::npos;
    });
  }

  /// A name that is taken gets the row's line number.
  std::string claim_name(const CsvRow& row) {
    if (std::ssize(names_) == limits::kTopologyLayers)
      fail(Failure::bad_input, "the limit for a topology is {} layers", limits::kTopologyLayers);
    has_named_layer_ = has_named_layer_ || !name_of(row).empty();
    std::string name(name_of(row).empty() ? "layer" : name_of(row));
    // A slash would let one row's name meet the tensors of another.
    std::replace(name.begin(), name.end(), '/', '_');
    while (!names_.insert(name).second) name += fmt::format("@{}", row.line);
    return name;
  }

  void note_unread_cells(const CsvRow& row) {
    const auto note_sparsity = [&](std::string_view ratio) {
      is_sparse_ = is_sparse_ || !(ratio.empty() || ratio == "1:1");
    };
    note_sparsity(layout_.cell(row, {Quantity::sparsity}));
    for (size_t position = 0; position < row.cells.size(); ++position) {
      const std::string& cell = row.cells[position];
      if (cell.empty() || layout_.reads(position)) continue;
      const bool has_title = position < layout_.titles.size() && !layout_.titles[position].empty();
      if (has_title) {
        unread_columns_.add(quote(layout_.titles[position]));
      } else if (is_ratio(cell)) {
        note_sparsity(cell);
      } else if (!cell.starts_with('#')) {
        unread_columns_.add(fmt::format("column {}, which has no title", position + 1));
      }
    }
  }

  int64_t first_line_;
  TableLayout layout_;
  QuantizedGraph network_{0};
  std::set<std::string> names_;
  ColumnSums sums_;  // Since the last header or total.
  bool has_named_layer_ = false;
  bool has_unknown_titles_ = false;
  bool is_sparse_ = false;
  ListNote unread_columns_{"these columns are not read, and have no effect"};
  ListNote unread_rows_{"these rows are left out, as they do not have a layer's numbers"};
  ListNote totals_{"these rows are left out, as they are totals and not layers"};
  ListNote likely_totals_{
      "these rows are run as layers, although their numbers are the totals of the rows above"};
};

}  // namespace
}  // namespace workloads

bool is_topology(const Bytes& content) { return workloads::find_table(content).has_value(); }

Graph read_topology(const Bytes& content, const std::string& path,
                    const std::function<void(const std::string&)>& on_note) {
  using namespace workloads;
  const std::optional<TableStart> start = find_table(content);
  if (!start) fail(Failure::bad_input, "{} has neither a topology's header nor its layers", path);
  TopologyReader reader(*start);
  read_csv_rows(text_of(content, path), start->delimiter, [&](const CsvRow& row) {
    try {
      reader.take(row);
    } catch (const Error& error) {
      fail(error.failure(), "{}, line {}: {}", path, row.line, error.what());
    }
  });
  if (!reader.has_layers())
    fail(Failure::bad_input, "{}: the topology has a header but no layers", path);
  for (const std::string& note : reader.notes()) {
    if (on_note) on_note(fmt::format("{}: {}", path, note));
  }
  return reader.finish();
}

}  // namespace tosim
