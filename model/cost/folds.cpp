#include "model/cost/folds.h"

namespace tosim {
namespace {

int64_t outputs_of(const Window& window) {
  return window.axes[0].outputs * window.axes[1].outputs * window.axes[2].outputs;
}

/// The sum of `cost(size)` over the pieces.
template <typename Cost>
int64_t sum_over(const Cuts& cuts, const Cost& cost) {
  const int64_t whole = cuts.length / cuts.piece;
  const int64_t rest = cuts.length - whole * cuts.piece;
  return cuts.groups * ((whole > 0 ? whole * cost(cuts.piece) : 0) + (rest > 0 ? cost(rest) : 0));
}

}  // namespace

int64_t mac_rate_cycles(const Config& config, Type input_type) {
  const Config::MacArray& array = config.mac_array;
  const int64_t bytes = size_bytes(input_type);
  if (!is_float(input_type)) return bytes == 1 ? array.int8_cycles : array.int16_cycles;
  return bytes == 1 ? array.fp8_cycles : bytes == 2 ? array.fp16_cycles : array.fp32_cycles;
}

MacWork mac_work(const Config& config, const MacCommand& mac) {
  const auto& [z, y, x] = mac.window.axes;
  return {mac_rate_cycles(config, mac.input_type),
          accumulator_bytes(mac.accumulator_type),
          mac.depth_multiplier > 0,
          outputs_of(mac.window),
          z.kernel * y.kernel * x.kernel,
          mac.input_channels,
          mac.window.channels};
}

MacWork mac_work(const Config& config, const FourierCommand& fourier) {
  return {.rate_cycles = config.mac_array.fp32_cycles * (fourier.transform.real_input ? 1 : 2),
          .input_channels = fourier.input_extent.y * fourier.input_extent.x,
          .output_channels = fourier.output_extent.y * fourier.output_extent.x};
}

Folds::Folds(const Config& config, const MacWork& work)
    : config(config),
      work(work),
      dataflow(work.depthwise ? Dataflow::weight_stationary : config.mac_array.dataflow),
      load_cycles(ceil_div(config.mac_array.rows, config.mac_array.load_rows_per_cycle)) {
  const Config::MacArray& array = config.mac_array;
  const int64_t terms = std::max<int64_t>(1, work.terms());
  const bool holds_inputs = dataflow == Dataflow::input_stationary;
  columns = {holds_inputs ? work.positions : work.output_channels,
             work.depthwise && !array.depthwise_columns ? 1 : array.cols};
  if (dataflow == Dataflow::output_stationary) {
    rows = {work.positions, array.rows};
    passes = {terms, terms};
    return;
  }
  const bool is_flat = array.flatten_kernel || work.depthwise || work.terms() == 0;
  rows = is_flat ? Cuts{terms, array.rows}
                 : Cuts{work.input_channels, array.rows, work.kernel_positions};
  const int64_t vector_bytes = work.sum_bytes * std::min(columns.piece, columns.length);
  passes = {holds_inputs ? work.output_channels : work.positions,
            std::max<int64_t>(1, config.accumulator.size_bytes / vector_bytes)};
}

int64_t Folds::cycles(int64_t rows_used, int64_t columns_used, int64_t vectors) const {
  const Config::MacArray& array = config.mac_array;
  const bool holds_outputs = dataflow == Dataflow::output_stationary;
  int64_t stream = vectors * work.rate_cycles;
  if (const int64_t port_bytes = config.accumulator.port_bytes; port_bytes > 0) {
    const int64_t sums = (holds_outputs ? rows_used : vectors) * columns_used;
    stream = std::max(stream, ceil_div(sums * work.sum_bytes, port_bytes));
  }
  if (array.overlap_weight_loads) return std::max(stream, load_cycles);
  return (holds_outputs ? 0 : load_cycles) + stream + array.rows + array.cols - 2;
}

int64_t Folds::total_cycles() const {
  return sum_over(columns, [&](int64_t columns_used) {
    return sum_over(passes, [&](int64_t vectors) {
      return sum_over(rows,
                      [&](int64_t rows_used) { return cycles(rows_used, columns_used, vectors); });
    });
  });
}

int64_t Folds::tail_cycles() const {
  const Config::MacArray& array = config.mac_array;
  if (!array.overlap_weight_loads) return 0;
  return std::min(load_cycles, passes.at(0).size * work.rate_cycles) + array.rows + array.cols - 2;
}

}  // namespace tosim
