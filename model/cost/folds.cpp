#include "model/cost/folds.h"

#include <utility>

namespace tosim {
namespace {

int64_t outputs_of(const Window& window) {
  return window.axes[0].outputs * window.axes[1].outputs * window.axes[2].outputs;
}

/// Calls `visit(count, size)` for the whole pieces, and for the ragged ones.
template <typename Visit>
void for_each_size(const Cuts& cuts, const Visit& visit) {
  const int64_t whole_pieces = cuts.length <= cuts.piece ? 0 : cuts.length / cuts.piece;
  const int64_t rest = cuts.length - whole_pieces * cuts.piece;
  if (whole_pieces > 0) visit(cuts.groups * whole_pieces, cuts.piece);
  if (rest > 0) visit(cuts.groups, rest);
}

/// The sum of `cost(size)` over the pieces.
template <typename PieceCost>
int64_t sum_over(const Cuts& cuts, const PieceCost& cost) {
  int64_t sum = 0;
  for_each_size(cuts, [&](int64_t count, int64_t size) { sum += count * cost(size); });
  return sum;
}

}  // namespace

MacWork mac_work(const Config& config, const MacCommand& mac) {
  const auto& [z, y, x] = mac.window.axes;
  const bool depthwise = mac.depth_multiplier > 0;
  const int64_t channels_read =
      depthwise ? mac.window.channels / mac.depth_multiplier : mac.input_channels;
  const bool lie_apart = std::abs(mac.window.input_channel_stride) > size_bytes(mac.input_type);
  return {.rate_cycles = mac_rate_cycles(config, multiplied_type(mac)),
          .sum_bytes = accumulator_bytes(mac.accumulator_type),
          .depthwise = depthwise,
          .positions = outputs_of(mac.window),
          .kernel_positions = z.kernel * y.kernel * x.kernel,
          .input_channels = mac.input_channels,
          .output_channels = mac.window.channels,
          .ends_reduction = mac.carry.last,
          .transposes_input = channels_read > 1 && lie_apart,
          .is_sparse = mac.sparse_group > 0,
          .products = mac.batch ? mac.batch->count : 1};
}

MacWork mac_work(const Config& config, const FourierCommand& fourier) {
  // The real and the imaginary part of an input each take a product.
  const int64_t products = fourier.transform.real_input ? 1 : 2;
  return {.rate_cycles = config.mac_array.fp32_cycles * products,
          .input_channels = fourier.input_extent.y * fourier.input_extent.x,
          .output_channels = fourier.output_extent.y * fourier.output_extent.x,
          .ends_reduction = fourier.carry.last};
}

Folds::Folds(const Config& config, const MacWork& work)
    : config(config),
      work(work),
      engine(mac_engine_of(config)),
      dataflow(work.depthwise ? Dataflow::weight_stationary : engine.dataflow) {
  const Config::MacArray& array = config.mac_array;
  const int64_t terms = std::max<int64_t>(1, work.terms());
  const bool holds_inputs = dataflow == Dataflow::input_stationary;
  const bool uses_one_column = work.depthwise && !array.depthwise_columns;
  columns = {.length = holds_inputs ? work.positions : work.output_channels,
             .piece = uses_one_column ? 1 : array.cols};
  if (holds_outputs()) {
    rows = {.length = work.positions, .piece = array.rows};
    passes = {.length = terms, .piece = terms};
    return;
  }

  // A row that skips zeros stands for two terms.
  const int64_t fold_terms = array.rows * work.terms_per_mac();
  if (work.depthwise && array.depthwise_columns) {
    rows = {.length = terms, .piece = std::min(array.rows, array.depthwise_rows)};
  } else if (array.flatten_kernel || work.depthwise || work.terms() == 0) {
    rows = {.length = terms, .piece = fold_terms};
  } else {
    rows = {.length = work.input_channels, .piece = fold_terms, .groups = work.kernel_positions};
  }
  // A pass streams as many vectors as the accumulators have room for the sums of.
  const int64_t vector_bytes = work.sum_bytes * std::min(columns.piece, columns.length);
  int64_t pass_vectors = std::max<int64_t>(1, config.accumulator.size_bytes / vector_bytes);
  if (array.fold_vectors > 0) pass_vectors = std::min(pass_vectors, array.fold_vectors);
  passes = {.length = holds_inputs ? work.output_channels : work.positions, .piece = pass_vectors};
}

int64_t Folds::stream_cycles(int64_t vectors) const {
  // An output-stationary array streams the terms, and so skips some of its vectors.
  if (work.is_sparse && holds_outputs()) vectors = ceil_div(vectors, work.terms_per_mac());
  return vectors * work.rate_cycles;
}

int64_t Folds::cycles(const FoldSize& fold) const {
  const Config::MacArray& array = config.mac_array;
  int64_t stream = stream_cycles(fold.vectors);
  if (const int64_t port_bytes = config.accumulator.port_bytes; port_bytes > 0) {
    const int64_t sums = (holds_outputs() ? fold.rows : fold.vectors) * fold.columns;
    stream = std::max(stream, ceil_div(sums * work.sum_bytes, port_bytes));
  }
  if (work.transposes_input && !array.transposer) {
    const bool holds_inputs = dataflow == Dataflow::input_stationary;
    const int64_t inputs_per_row = holds_inputs ? fold.columns : fold.vectors;
    const int64_t inputs_per_cell = work.depthwise ? fold.columns : 1;
    stream = std::max(stream, fold.rows * inputs_per_row * inputs_per_cell);
  }
  if (array.overlap_weight_loads) return std::max(stream, engine.load_cycles);
  return (holds_outputs() ? 0 : engine.load_cycles) + stream + engine.fill_cycles;
}

int64_t Folds::group_cycles(const FoldSize& fold) const {
  if (holds_outputs()) return cycles(fold);
  return sum_over(rows, [&](int64_t rows_used) {
    return cycles({.rows = rows_used, .columns = fold.columns, .vectors = fold.vectors});
  });
}

int64_t Folds::drain_cycles(const FoldSize& fold) const {
  constexpr double kNearlyOneCycle = 0.999999;  // Rounds up, but not for a quotient's error.
  if (!work.ends_reduction) return 0;
  const int64_t columns_drained = engine.drains_every_column ? columns.piece : fold.columns;
  const int64_t sums = (holds_outputs() ? fold.rows : fold.vectors) * columns_drained;
  return static_cast<int64_t>(static_cast<double>(sums) / engine.outputs_per_cycle +
                              kNearlyOneCycle);
}

int64_t Folds::output_stall_cycles(const FoldSize& fold) const {
  return std::max<int64_t>(0, drain_cycles(fold) - group_cycles(fold));
}

FoldTotals Folds::totals() const {
  FoldTotals totals;
  const auto add_groups = [&](int64_t count, const FoldSize& fold) {
    const int64_t working = group_cycles(fold);
    totals.working_cycles += count * working;
    totals.output_stall_cycles += count * std::max<int64_t>(0, drain_cycles(fold) - working);
  };
  // The groups differ in their columns, and in the positions or channels that they sum for.
  for_each_size(columns, [&](int64_t column_folds, int64_t columns_used) {
    for_each_size(holds_outputs() ? rows : passes, [&](int64_t count, int64_t size) {
      const int64_t vectors = holds_outputs() ? passes.length : size;
      add_groups(work.products * column_folds * count,
                 {.rows = size, .columns = columns_used, .vectors = vectors});
    });
  });
  return totals;
}

/// A streamed operand enters the array anew for each fold of the loop that it does not depend on,
/// and a held one for each pass.
OperandEntries Folds::operand_entries() const {
  int64_t input_entries = work.depthwise ? work.output_channels : columns.count();
  int64_t weight_entries = passes.count();
  if (dataflow == Dataflow::input_stationary) std::swap(input_entries, weight_entries);
  if (holds_outputs()) weight_entries = rows.count();
  const int64_t terms = work.products * work.terms();
  return {.inputs = input_entries * work.positions * terms,
          .weights = weight_entries * work.output_channels * terms / work.terms_per_mac()};
}

int64_t Folds::tail_cycles() const {
  // The drain starts with the last fold. What outlasts the whole group has been counted as a stall.
  const FoldSize last{
      .rows = rows.last_size(), .columns = columns.last_size(), .vectors = passes.last_size()};
  const int64_t drain = drain_cycles(last);
  const int64_t last_cycles = cycles(last);
  const int64_t late_drain =
      drain <= last_cycles ? 0 : std::min(drain, group_cycles(last)) - last_cycles;
  if (!config.mac_array.overlap_weight_loads) return late_drain;

  // The first fold has no fold before it to hide its load behind. As far as that load outlasts the
  // fold's own stream, cycles() has counted it already.
  const int64_t first_stream_cycles = stream_cycles(passes.at(0).size);
  return std::min(engine.load_cycles, first_stream_cycles) + engine.fill_cycles + late_drain;
}

}  // namespace tosim
