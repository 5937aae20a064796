// Reductions and pools. Each lane has an output of its own, and takes that output's elements in
// order, so that a float sum has the plain effect's bits.
#include <algorithm>
#include <cstring>
#include <vector>

#include "sim/effects/window_position.h"
#include "sim/kernels/instruction_set.h"
#include "sim/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/reduction_kernel.cpp"
#include <hwy/foreach_target.h>

#include "sim/kernels/runs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {
#ifndef TOSIM_HAS_WORDS
bool run_reduce(const ReduceCommand& /*reduce*/, uint8_t* /*sram*/) { return false; }
bool run_pool(const PoolCommand& /*pool*/, uint8_t* /*sram*/) { return false; }
#else
namespace {

bool adds(const Reduction& op) {
  return op.function == ReduceFunction::sum || op.function == ReduceFunction::average;
}

bool is_covered(const Reduction& op) {
  using enum ReduceFunction;
  const Type type = op.input_type;
  if (!fits_word(type) || !fits_word(op.output_type)) return false;
  if (op.function == maximum || op.function == minimum) return true;
  if (op.function == magnitude) return is_float(type);
  if (!adds(op)) return false;
  if (is_float(type)) return op.accumulator_type == Type::fp32 || op.accumulator_type == type;
  const bool centres_in_word =
      type == Type::int32 ? op.input_zero_point == 0 : fits(Type::int16, op.input_zero_point);
  return op.accumulator_type == Type::int32 && centres_in_word;
}

/// Some outputs at equal steps, which the lanes take together.
struct OutputRun {
  int64_t count = 0;
  int64_t input_stride = 0;
  int64_t address = 0;
  int64_t stride = 0;
  int64_t element = 0;  // The first one's number among the command's outputs.
  int64_t element_stride = 0;
};

class LaneReduction {
 public:
  template <typename ReduceOrPool>
  LaneReduction(const ReduceOrPool& command, int64_t outputs, uint8_t* sram)
      : op_(command.op),
        carry_(command.carry),
        sram_(sram),
        saved_(sram + command.state_address),
        states_(carry_.first && carry_.last ? 0 : outputs, start_reduction(op_)) {
    if (!carry_.first) std::memcpy(states_.data(), saved_, states_.size() * sizeof(ReduceState));
  }

  /// `for_each_element(visit)` calls `visit(address)` for the elements of the run's first output.
  /// A failed REQUIRE gives false, or throws.
  template <typename ForEachElement>
  bool reduce(OutputRun run, const ForEachElement& for_each_element) {
    for (int64_t left = run.count, offset = 0; left > 0; left -= kStrip) {
      run.count = std::min(left, kStrip);
      start(run);
      for_each_element([&](int64_t address) HWY_ATTR { add(run, sram_ + address + offset); });
      if (faults_ != 0) return false;
      finish(run);
      offset += kStrip * run.input_stride;
      run.address += kStrip * run.stride;
      run.element += kStrip * run.element_stride;
    }
    return true;
  }

  /// Until this, the plain effect can still take the whole command over.
  void save_states() {
    if (!carry_.last) std::memcpy(saved_, states_.data(), states_.size() * sizeof(ReduceState));
  }

 private:
  ReduceState& state_of(const OutputRun& run, int64_t lane) {
    return states_[run.element + lane * run.element_stride];
  }

  void start(const OutputRun& run) {
    taken_ = 0;
    std::fill_n(values_.values, run.count,
                static_cast<int32_t>(start_reduction(op_).value.integer));
    for (int64_t lane = 0; lane < run.count && !carry_.first; ++lane)
      values_.values[lane] = static_cast<int32_t>(state_of(run, lane).value.integer);
  }

  void add(const OutputRun& run, const uint8_t* first) {
    ++taken_;
    load_run(op_.input_type, first, run.input_stride, run.count, elements_.values);
    if (is_float(op_.input_type)) return add_floats(run.count);
    int32_t* HWY_RESTRICT values = values_.values;
    const int32_t* HWY_RESTRICT elements = elements_.values;
    if (op_.function == ReduceFunction::maximum)
      return map_words(values, elements, run.count,
                       [](WordVector a, WordVector b) HWY_ATTR { return hn::Max(a, b); });
    if (op_.function == ReduceFunction::minimum)
      return map_words(values, elements, run.count,
                       [](WordVector a, WordVector b) HWY_ATTR { return hn::Min(a, b); });
    const int32_t zero_point = op_.input_zero_point;
    int32_t faults = 0;
    for (int64_t lane = 0, count = run.count; lane < count; ++lane) {
      const int32_t term = elements[lane] - zero_point;
      const auto sum = static_cast<int32_t>(static_cast<uint32_t>(values[lane]) + term);
      // It has overflowed if its sign is that of neither operand.
      faults |= ((values[lane] ^ sum) & (term ^ sum)) >> 31;
      values[lane] = sum;
    }
    faults_ |= faults;
  }

  void add_floats(int64_t count) {
    decode_floats(op_.input_type, elements_.values, count);
    if (adds(op_)) {
      map_words(values_.values, elements_.values, count, [](WordVector a, WordVector b) HWY_ATTR {
        return as_words(hn::Add(as_reals(a), as_reals(b)));
      });
      return round_floats(op_.accumulator_type, values_.values, count);
    }
    const bool is_magnitude = op_.function == ReduceFunction::magnitude;
    const bool is_maximum = op_.function != ReduceFunction::minimum;
    const bool ignore_nan = op_.ignore_nan && !is_magnitude;
    map_words(values_.values, elements_.values, count, [=](WordVector a, WordVector b) HWY_ATTR {
      return extreme_of(a, is_magnitude ? magnitude_of(b) : b, is_maximum, ignore_nan);
    });
  }

  void finish(const OutputRun& run) {
    int32_t* const values = values_.values;
    const bool is_result = carry_.last && !adds(op_) && op_.output_type == op_.input_type;
    if (is_result && is_float(op_.output_type)) round_floats(op_.output_type, values, run.count);
    for (int64_t lane = 0; lane < run.count && !is_result; ++lane) {
      ReduceState state = states_.empty() ? ReduceState() : state_of(run, lane);
      state.value = scalar_of(op_.input_type, values[lane]);
      state.count = static_cast<int32_t>(std::min<int64_t>(INT32_MAX, state.count + taken_));
      if (carry_.last) {
        values[lane] = static_cast<int32_t>(finish_reduction(op_, state).integer);
      } else {
        state_of(run, lane) = state;
      }
    }
    if (!carry_.last) return;
    if (is_float(op_.output_type)) encode_floats(op_.output_type, values, run.count);
    store_run(op_.output_type, values, run.count, sram_ + run.address, run.stride);
  }

  Strip values_{};
  Strip elements_{};
  const Reduction& op_;
  Carry carry_;
  uint8_t* sram_;
  uint8_t* saved_;
  std::vector<ReduceState> states_;  // Empty if the command is the whole reduction.
  int64_t taken_ = 0;
  int32_t faults_ = 0;
};

}  // namespace

bool run_reduce(const ReduceCommand& command, uint8_t* sram) {
  if (!is_covered(command.op) || command.shape.empty()) return false;
  LaneReduction reduction(command, command.shape.product(), sram);
  const Dims element_strides = dense_strides(command.shape, 1);
  // The lanes take the longest axis, unless the last is enough for them.
  const auto longest =
      static_cast<int>(std::ranges::max_element(command.shape) - command.shape.begin());
  const int axis = command.shape.back() >= kLanes ? command.shape.size() - 1 : longest;
  Dims others = command.shape;
  others[axis] = 1;
  Dims index = Dims::filled(others.size(), 0);
  do {
    const OutputRun run{.count = command.shape[axis],
                        .input_stride = command.input_strides[axis],
                        .address = command.output_address + dot(index, command.output_strides),
                        .stride = command.output_strides[axis],
                        .element = dot(index, element_strides),
                        .element_stride = element_strides[axis]};
    const int64_t first = command.input_address + dot(index, command.input_strides);
    const auto for_each_element = [&](const auto& visit) HWY_ATTR {
      for (int64_t step = 0; step < command.length; ++step)
        visit(first + step * command.length_stride);
    };
    if (!reduction.reduce(run, for_each_element)) return false;
  } while (advance(index, others));
  reduction.save_states();
  return true;
}

bool run_pool(const PoolCommand& pool, uint8_t* sram) {
  if (!is_covered(pool.op)) return false;
  const Window& window = pool.window;
  const int64_t outputs = position_count(window) * window.channels;
  LaneReduction reduction(pool, outputs, sram);
  WindowPosition position(window);
  for (int64_t element = 0; element < outputs; element += window.channels, position.advance()) {
    const OutputRun run{.count = window.channels,
                        .input_stride = window.input_channel_stride,
                        .address = position.output_address(),
                        .stride = window.output_channel_stride,
                        .element = element,
                        .element_stride = 1};
    const auto for_each_element = [&](const auto& visit) HWY_ATTR {
      position.for_each_tap([&](const KernelTap& /*tap*/, int64_t address)
                                HWY_ATTR { visit(address); });
    };
    if (!reduction.reduce(run, for_each_element)) return false;
  }
  reduction.save_states();
  return true;
}
#endif
}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tosim {

bool run_reduce_tuned(const ReduceCommand& reduce, uint8_t* sram) {
  return run_or_decline(TOSIM_DISPATCH(run_reduce), reduce, sram);
}

bool run_pool_tuned(const PoolCommand& pool, uint8_t* sram) {
  return run_or_decline(TOSIM_DISPATCH(run_pool), pool, sram);
}

}  // namespace tosim
#endif
