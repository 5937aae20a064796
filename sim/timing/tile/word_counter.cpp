#include "sim/timing/tile/word_counter.h"

#include <cstdlib>
#include <span>

namespace tosim {
namespace {

struct StridedAxes {
  Dims shape;
  Dims strides;
};

/// The same elements with as few axes as possible.
StridedAxes merge_axes(const Dims& shape, const Dims& strides) {
  StridedAxes merged;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    if (!merged.shape.empty() && merged.strides.back() == shape[axis] * strides[axis]) {
      merged.shape.back() *= shape[axis];
      merged.strides.back() = strides[axis];
    } else {
      merged.shape.push_back(shape[axis]);
      merged.strides.push_back(strides[axis]);
    }
  }
  return merged;
}

Dims coordinates_of(int64_t index, const Dims& shape) {
  Dims coordinates = shape;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    coordinates[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return coordinates;
}

}  // namespace

void WordCounter::add_runs(int64_t address, int64_t count, int64_t stride, int64_t bytes) {
  const Divisor word_bytes = layout_.word_bytes();
  // Where less than a word lies between two runs, they skip none.
  if (stride - bytes < word_bytes.value()) return add_run(address, (count - 1) * stride + bytes);
  const size_t first_new = runs_.size();
  runs_.resize(first_new + count);
  for (WordRun& run : std::span(runs_).subspan(first_new)) {
    run = {.first = word_bytes.quotient(address), .end = word_bytes.rounded_up(address + bytes)};
    address += stride;
  }
}

void WordCounter::add_elements(int64_t address, int64_t count, int64_t stride, int64_t bytes) {
  if (stride < 0) address += (count - 1) * stride;
  add_runs(address, count, std::abs(stride), bytes);
}

void WordCounter::add_rows(int64_t address, const Repeats& rows, const Repeats& columns,
                           int64_t bytes) {
  if (columns.stride >= 0 && columns.stride - bytes < layout_.word_bytes().value())
    return add_elements(address, rows.count, rows.stride,
                        (columns.count - 1) * columns.stride + bytes);
  for (int64_t row = 0; row < rows.count; ++row)
    add_elements(address + row * rows.stride, columns.count, columns.stride, bytes);
}

void WordCounter::add_strided(int64_t address, const Dims& shape, const Dims& strides,
                              Interval range, int64_t bytes) {
  StridedAxes rows = merge_axes(shape, strides);
  if (rows.shape.empty()) return add_run(address, bytes);
  const int64_t row_length = rows.shape.back();
  const int64_t column_stride = rows.strides.back();
  rows.shape.pop_back();

  Dims row = coordinates_of(range.begin / row_length, rows.shape);
  int64_t column = range.begin % row_length;
  int64_t left = range.size;
  while (left > 0) {
    const int64_t first = address + dot(row, rows.strides) + column * column_stride;
    const Repeats columns{.count = std::min(left, row_length - column), .stride = column_stride};
    Repeats whole_rows;
    if (columns.count == row_length && !row.empty()) {
      whole_rows.count = std::min(left / row_length, rows.shape.back() - row.back());
      whole_rows.stride = rows.strides[row.size() - 1];
      row.back() += whole_rows.count - 1;
    }
    add_rows(first, whole_rows, columns, bytes);
    left -= whole_rows.count * columns.count;
    column = 0;
    advance(row, rows.shape);
  }
}

void WordCounter::add_window_inputs(const Window& window, const WindowReads& reads, int64_t bytes) {
  const Interval kernel = reads.kernel_positions;
  for (int64_t position = kernel.begin; position < kernel.end(); ++position) {
    Interval channels = reads.middle_channels;
    if (position == kernel.end() - 1) channels = reads.last_channels;
    if (position == kernel.begin) channels = reads.first_channels;
    add_kernel_position(window, reads.positions, position, channels, bytes);
  }
}

void WordCounter::add_kernel_position(const Window& window, Interval positions,
                                      int64_t kernel_position, Interval channels, int64_t bytes) {
  const auto& [z, y, x] = window.axes;
  const int64_t first_z = z.origin + kernel_position / x.kernel / y.kernel * z.dilation;
  const int64_t first_y = y.origin + kernel_position / x.kernel % y.kernel * y.dilation;
  const int64_t first_x = x.origin + kernel_position % x.kernel * x.dilation;
  const int64_t first_channel = window.input_address + channels.begin * window.input_channel_stride;
  // The outputs of a row whose input at this kernel position is not padding.
  int64_t first_inside = 0;
  int64_t end_inside = x.outputs;
  const auto is_padding = [&, &along = x](int64_t column) {
    const int64_t input = first_x + column * along.stride;
    return input < 0 || input >= along.inputs;
  };
  while (first_inside < end_inside && is_padding(first_inside)) ++first_inside;
  while (first_inside < end_inside && is_padding(end_inside - 1)) --end_inside;

  // One row of outputs at a time.
  int64_t position = positions.begin;
  while (position < positions.end()) {
    const int64_t row = position / x.outputs;
    const int64_t first_column = position - row * x.outputs;
    const int64_t end_column = std::min(x.outputs, first_column + positions.end() - position);
    position += end_column - first_column;

    const int64_t input_z = first_z + row / y.outputs * z.stride;
    const int64_t input_y = first_y + row % y.outputs * y.stride;
    if (input_z < 0 || input_z >= z.inputs || input_y < 0 || input_y >= y.inputs) continue;
    const int64_t row_address = first_channel + input_z * z.input_stride + input_y * y.input_stride;
    const int64_t begin = std::max(first_column, first_inside);
    const int64_t end = std::min(end_column, end_inside);
    if (begin >= end) continue;
    add_rows(row_address + (first_x + begin * x.stride) * x.input_stride,
             {.count = end - begin, .stride = x.stride * x.input_stride},
             {.count = channels.size, .stride = window.input_channel_stride}, bytes);
  }
}

void WordCounter::count_into(BankLoad& load) {
  const auto starts_earlier = [](const WordRun& a, const WordRun& b) { return a.first < b.first; };
  if (!std::is_sorted(runs_.begin(), runs_.end(), starts_earlier))
    std::sort(runs_.begin(), runs_.end(), starts_earlier);

  load.accesses.resize(layout_.banks());
  const BankLayout layout = layout_;  // A copy stays in registers while the load is written.
  float* const counts = load.accesses.data();
  int64_t counted_end = 0;
  for (const WordRun& run : runs_) {
    const int64_t first = std::max(counted_end, run.first);
    counted_end = std::max(first, run.end);
    for (int64_t word = first; word < counted_end; ++word) ++counts[layout.bank_of(word)];
    load.words += counted_end - first;
  }
  runs_.clear();
}

}  // namespace tosim
