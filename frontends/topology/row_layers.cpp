#include "frontends/topology/row_layers.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "frontends/workloads/layers.h"
#include "model/base/error.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"

namespace tosim::workloads {
namespace {

constexpr int64_t kLargestNumber = 1 << 24;
constexpr std::array kMarginSides = {Side::top, Side::bottom, Side::left, Side::right};

struct LayerRow {
  const CsvRow& row;
  const TableLayout& layout;

  bool has(Column column) const { return !layout.cell(row, column).empty(); }

  int64_t number(Column column, int64_t least = 1) const {
    const std::string_view cell = layout.cell(row, column);
    const std::optional<int64_t> value = whole_number(cell);
    if (value && *value >= least && *value <= kLargestNumber) return *value;
    if (!layout.positions.contains(column)) column.side = Side::all;
    fail(Failure::bad_input, "{} is {}, but must be a whole number from {} to {}, in plain digits",
         title_of(column), cell.empty() ? "missing" : quote(cell), least, kLargestNumber);
  }

  int64_t number_or_one(Column column) const { return has(column) ? number(column) : 1; }
};

/// SCALE-Sim's IFMAP includes its padding, and a last window may hang over its edge. A row that
/// states the padding has that and no more, as in the frameworks.
void read_padding(const LayerRow& row, FilterWindow& window) {
  window.padding = Padding::cover;
  const std::string word = fold_name(row.layout.cell(row.row, {Quantity::padding}));
  if (word == "same" || word == "valid") {
    window.padding = word == "same" ? Padding::same : Padding::valid;
    return;
  }
  for (size_t number = 0; number < kMarginSides.size(); ++number) {
    const Column column{Quantity::padding, kMarginSides[number]};
    if (!row.has(column)) continue;
    window.padding = Padding::valid;
    window.margins[number] = row.number(column, /*least=*/0);
  }
}

FilterWindow window_of(const LayerRow& row) {
  FilterWindow window{.height = row.number({Quantity::filter, Side::height}),
                      .width = row.number({Quantity::filter, Side::width}),
                      .stride = row.number({Quantity::stride, Side::height}),
                      .dilation = row.number_or_one({Quantity::dilation, Side::height}),
                      .width_stride = row.number({Quantity::stride, Side::width}),
                      .width_dilation = row.number_or_one({Quantity::dilation, Side::width})};
  read_padding(row, window);
  return window;
}

void require_fit(const FilterWindow& window, const Shape& shape) {
  const auto fits = [&](int axis) {
    const int64_t overhang = window.padding == Padding::cover ? window.stride_along(axis) - 1 : 0;
    return window.span_along(axis) <=
           window.margin_before(axis) + shape[axis] + window.margin_after(axis) + overhang;
  };
  if (window.padding == Padding::same || (fits(1) && fits(2))) return;
  const bool is_dilated = window.dilation_along(1) > 1 || window.dilation_along(2) > 1;
  fail(Failure::bad_input, "the {}x{} filter{} does not fit the {}x{} IFMAP{}", window.height,
       window.width, is_dilated ? ", once dilated," : "", shape[1], shape[2],
       window.padding == Padding::cover ? ", which includes padding" : " and its padding");
}

/// TOSA has no groups, so each is a convolution of its own, unless it has a single channel.
Value grouped_convolution(QuantizedGraph& network, const std::string& name, const Value& input,
                          int64_t filters, int64_t groups, const FilterWindow& window) {
  const int64_t channels = input.shape[3];
  if (channels % groups != 0 || filters % groups != 0) {
    fail(Failure::bad_input, "Groups is {}, but must divide Channels, {}, and Num Filter, {}",
         groups, channels, filters);
  }
  if (groups == 1) return convolution(network, name, input, filters, window, Activation::none);
  if (groups == channels)
    return depthwise(network, name, input, window, Activation::none, filters / groups);
  if (groups > limits::kTopologyGroups) {
    fail(Failure::bad_input, "Groups is {}, and the limit is {} unless it equals Channels", groups,
         limits::kTopologyGroups);
  }
  Shape part_shape = input.shape;
  part_shape[3] = channels / groups;
  std::vector<Value> results;
  for (int64_t group = 0; group < groups; ++group) {
    const std::string group_name = fmt::format("{}/group{}", name, group);
    network.begin_layer(group_name + "/channels");
    const Value part = slice(network, input, {0, 0, 0, group * part_shape[3]}, part_shape);
    results.push_back(
        convolution(network, group_name, part, filters / groups, window, Activation::none));
  }
  network.begin_layer(name);
  return concatenate(network, results, /*axis=*/3);
}

Value add_convolution(QuantizedGraph& network, const std::string& name, const LayerRow& row) {
  const Shape shape{row.number_or_one({Quantity::batch}),
                    row.number({Quantity::ifmap, Side::height}),
                    row.number({Quantity::ifmap, Side::width}), row.number({Quantity::channels})};
  const int64_t filters = row.number({Quantity::filters});
  const FilterWindow window = window_of(row);
  require_fit(window, shape);
  const Value input = network.input(name + "/input", shape, kInputQuantization);
  // SCALE-Sim tells a depthwise layer by its name, and gives each channel all the filters.
  if (!row.has({Quantity::groups}) && name.find("DP") != std::string::npos)
    return depthwise(network, name, input, window, Activation::none, filters);
  return grouped_convolution(network, name, input, filters, row.number_or_one({Quantity::groups}),
                             window);
}

Value add_gemm(QuantizedGraph& network, const std::string& name, const LayerRow& row) {
  const int64_t rows = row.number({Quantity::m}) * row.number_or_one({Quantity::batch});
  const int64_t outputs = row.number({Quantity::n});
  const Value input =
      network.input(name + "/input", {rows, row.number({Quantity::k})}, kInputQuantization);
  return dense(network, name, input, outputs);
}

}  // namespace

void add_row_layer(QuantizedGraph& network, const std::string& name, const CsvRow& row,
                   const TableLayout& layout) {
  const LayerRow layer{.row = row, .layout = layout};
  const Value result =
      layout.is_gemm ? add_gemm(network, name, layer) : add_convolution(network, name, layer);
  network.output(result, name + "/output");
}

}  // namespace tosim::workloads
