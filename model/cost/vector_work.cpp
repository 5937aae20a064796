#include "model/cost/vector_work.h"

#include <algorithm>
#include <variant>

#include "model/base/rounding.h"

namespace tosim {
namespace {

int64_t type_factor(const Config::Vector& unit, Type type) {
  const int64_t bytes = size_bytes(type);
  if (bytes == 1) return 1;
  if (is_float(type)) return bytes == 2 ? unit.fp16_factor : unit.fp32_factor;
  if (type == Type::int64) return 2 * unit.int32_factor;  // A lane takes it in two halves.
  return bytes == 2 ? unit.int16_factor : unit.int32_factor;
}

int64_t function_cycles(const Config::Vector& unit, ElementFunction function) {
  using enum ElementFunction;
  switch (function) {
    case mul:
    case rescale:
      return unit.multiply_cycles;
    case intdiv:
    case reciprocal:
      return unit.divide_cycles;
    case pow:
    case exp:
    case log:
    case rsqrt:
    case sigmoid:
    case tanh:
    case erf:
    case sin:
    case cos:
      return unit.transcendental_cycles;
    case table:
      return unit.table_cycles;
    default:
      return unit.simple_cycles;
  }
}

/// Whether neighbouring lanes take elements that neither lie side by side nor are the same one.
bool lies_across(const Dims& shape, const Dims& strides, Type type) {
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    if (shape[axis] > 1) return std::abs(strides[axis]) > size_bytes(type);
  }
  return false;
}

VectorWork work_of(const Config& config, const ChainCommand& chain) {
  VectorWork work = chain_work(config, chain.steps, chain.shape.product());
  for (const ChainInput& input : chain.inputs) {
    if (input.kind == ChainInput::Kind::strided &&
        lies_across(chain.shape, input.strides, input.type))
      work.shuffled_elements += work.outputs;
  }
  if (lies_across(chain.shape, chain.output_strides, chain.steps.back().op.output_type))
    work.shuffled_elements += work.outputs;
  return work;
}

/// The lanes take neighbouring outputs or, if the order of the terms is free, neighbouring terms.
VectorWork work_of(const Config& config, const ReduceCommand& reduce) {
  const Type type = reduce.op.input_type;
  VectorWork work =
      reduction_work(config, reduce.op, reduce.shape.product(), reduce.length, reduce.carry.last);
  const bool takes_terms = work.spreads_terms && std::abs(reduce.length_stride) <= size_bytes(type);
  if (!takes_terms && lies_across(reduce.shape, reduce.input_strides, type))
    work.shuffled_elements = work.outputs * work.terms;
  return work;
}

VectorWork work_of(const Config& config, const PoolCommand& pool) {
  const Window& window = pool.window;
  const auto& [z, y, x] = window.axes;
  VectorWork work =
      reduction_work(config, pool.op, z.outputs * y.outputs * x.outputs * window.channels,
                     z.kernel * y.kernel * x.kernel, pool.carry.last);
  work.pooled_inputs = pooled_inputs(config, {.input_rows = z.inputs * y.inputs,
                                              .input_columns = x.inputs,
                                              .channels = window.channels,
                                              .element_bytes = size_bytes(pool.op.input_type),
                                              .y = y,
                                              .x = x});
  if (work.pooled_inputs == 0 &&
      lies_across({window.channels}, {window.input_channel_stride}, pool.op.input_type))
    work.shuffled_elements = work.outputs * work.terms;
  return work;
}

VectorWork work_of(const Config& config, const ResizeCommand& resize) {
  VectorWork work =
      resize_work(config, resize.op, resize.y.outputs * resize.x.outputs * resize.channels);
  if (lies_across({resize.channels}, {resize.input_channel_stride}, resize.op.input_type))
    work.shuffled_elements = work.outputs * work.terms;
  return work;
}

}  // namespace

int64_t pooled_inputs(const Config& config, const PoolShape& pool) {
  constexpr int64_t kPartialResultBytes = 4;
  const Config::Pooling& unit = config.pooling;
  if (unit.inputs_per_cycle == 0) return 0;
  // Each row of outputs that a row of inputs adds to takes a line. An image that is too wide for
  // them is taken in strips, and windows that straddle two have their columns read twice.
  const int64_t lines = ceil_div(pool.y.kernel, std::max<int64_t>(1, pool.y.stride));
  const int64_t column_bytes =
      std::max<int64_t>(1, lines) * unit.inputs_per_cycle * kPartialResultBytes;
  const int64_t strip_columns = std::max<int64_t>(1, unit.line_buffer_bytes / column_bytes);
  const int64_t seams = ceil_div(pool.x.outputs, strip_columns) - 1;
  const int64_t columns =
      pool.input_columns + seams * std::max<int64_t>(0, pool.x.kernel - pool.x.stride);

  const int64_t block_channels =
      config.dma.pad_channels ? ceil_div(config.dram.access_bytes, pool.element_bytes) : 1;
  const int64_t channels = round_up(round_up(pool.channels, block_channels), unit.inputs_per_cycle);
  return std::max<int64_t>(1, pool.input_rows * columns * channels);
}

int64_t VectorWork::cycles(const Config& config) const {
  if (pooled_inputs > 0)
    return ceil_div(std::max(pooled_inputs, outputs), config.pooling.inputs_per_cycle);
  const int64_t groups = ceil_div(outputs, config.vector.lanes);
  const int64_t count = std::max<int64_t>(1, terms);
  const int64_t lane_terms =
      spreads_terms ? ceil_div(outputs * count, config.vector.lanes) : groups * count;
  const int64_t lane_cycles = lane_terms * term_cycles + groups * finish_cycles;
  if (shuffled_elements == 0) return lane_cycles;
  return std::max(lane_cycles, ceil_div(shuffled_elements, config.vector.shuffle_width()));
}

VectorWork chain_work(const Config& config, std::span<const ChainStep> steps, int64_t outputs) {
  VectorWork work{.outputs = outputs, .term_cycles = 0, .steps = std::ssize(steps)};
  for (const ChainStep& step : steps) {
    work.term_cycles += function_cycles(config.vector, step.op.function) *
                        type_factor(config.vector, step.op.input_type);
  }
  return work;
}

VectorWork reduction_work(const Config& config, const Reduction& op, int64_t outputs, int64_t terms,
                          bool finishes) {
  using enum ReduceFunction;
  const Config::Vector& unit = config.vector;
  const int64_t factor = type_factor(unit, op.input_type);
  // A float result depends on the order of its terms, so one lane has to take them all.
  const bool has_fixed_order =
      is_float(op.input_type) && !unit.reduction_tree &&
      (op.function == sum || op.function == product || op.function == average);
  const int64_t term_cycles = op.function == product ? unit.multiply_cycles : unit.simple_cycles;
  const bool divides = finishes && op.function == average;
  return {.outputs = outputs,
          .terms = terms,
          .term_cycles = factor * term_cycles,
          .spreads_terms = !has_fixed_order,
          .finish_cycles = divides ? factor * unit.divide_cycles : 0};
}

VectorWork resize_work(const Config& config, const Resampling& op, int64_t outputs) {
  const Config::Vector& unit = config.vector;
  constexpr int64_t kCorners = 4;
  const int64_t term_cycles = op.bilinear ? unit.multiply_cycles : unit.simple_cycles;
  return {.outputs = outputs,
          .terms = op.bilinear ? kCorners : 1,
          .term_cycles = type_factor(unit, op.input_type) * term_cycles};
}

VectorWork vector_work(const Config& config, const Operation& operation) {
  if (const auto* chain = std::get_if<ChainCommand>(&operation)) return work_of(config, *chain);
  if (const auto* reduce = std::get_if<ReduceCommand>(&operation)) return work_of(config, *reduce);
  if (const auto* pool = std::get_if<PoolCommand>(&operation)) return work_of(config, *pool);
  return work_of(config, std::get<ResizeCommand>(operation));
}

}  // namespace tosim
