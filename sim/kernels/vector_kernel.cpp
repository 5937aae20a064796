#include <algorithm>
#include <bit>
#include <cstring>

#include "model/base/error.h"
#include "sim/effects/window_position.h"
#include "sim/kernels/kernels.h"
#include "sim/kernels/rescaling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/vector_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {
namespace {

/// A chain runs step by step over strips of values: integers, or the bits of an fp32.
constexpr int64_t kStrip = 256;
struct alignas(64) Strip {
  int32_t values[kStrip];
};

HWY_INLINE Scalar scalar_of(Type type, int32_t value) {
  return {is_float(type) ? int64_t{static_cast<uint32_t>(value)} : value};
}

void load_run(Type type, const uint8_t* HWY_RESTRICT from, int64_t stride, int64_t count,
              int32_t* HWY_RESTRICT to) {
  if (stride == 0) {
    std::fill_n(to, count, static_cast<int32_t>(load_scalar(type, from).integer));
  } else if (type == Type::int8 && stride == 1) {
    for (int64_t index = 0; index < count; ++index) to[index] = static_cast<int8_t>(from[index]);
  } else if ((type == Type::int32 || type == Type::fp32) && stride == 4) {
    std::memcpy(to, from, 4 * count);
  } else {
    for (int64_t index = 0; index < count; ++index)
      to[index] = static_cast<int32_t>(load_scalar(type, from + index * stride).integer);
  }
}

void store_run(Type type, const int32_t* HWY_RESTRICT from, int64_t count, uint8_t* HWY_RESTRICT to,
               int64_t stride) {
  if (type == Type::int8 && stride == 1) {
    for (int64_t index = 0; index < count; ++index) to[index] = static_cast<uint8_t>(from[index]);
  } else if ((type == Type::int32 || type == Type::fp32) && stride == 4) {
    std::memcpy(to, from, 4 * count);
  } else {
    for (int64_t index = 0; index < count; ++index)
      store_scalar(type, scalar_of(type, from[index]), to + index * stride);
  }
}

struct Arguments {
  const int32_t* a;
  const int32_t* b;
  const int32_t* c;
  int32_t* result;
  int64_t count;

  /// `function(a, b, c, faults)` sets bits of `faults` for a failed REQUIRE.
  template <typename Function>
  HWY_INLINE bool map(const Function& function) const {
    const int32_t* HWY_RESTRICT first = a;
    const int32_t* HWY_RESTRICT second = b;
    const int32_t* HWY_RESTRICT third = c;
    int32_t* HWY_RESTRICT to = result;
    int32_t faults = 0;
    for (int64_t index = 0, end = count; index < end; ++index)
      to[index] = function(first[index], second[index], third[index], faults);
    return faults == 0;
  }
};

#define TOSIM_LANE                                                                        \
  [=]([[maybe_unused]] int32_t a, [[maybe_unused]] int32_t b, [[maybe_unused]] int32_t c, \
      [[maybe_unused]] int32_t & faults) HWY_ATTR

bool rescale_strip(const ElementOp& op, const Arguments& strip) {
  const Rescaling rescaling(op);
  const int32_t multiplier = strip.b[0];
  const int64_t shift = strip.c[0];
  if (!Rescaling::is_valid(multiplier, shift)) return false;
  const int64_t rounding = rescaling.rounding(shift);
  const int32_t negative_rounding = rescaling.negative_rounding(shift);
  const int32_t forbidden = Rescaling::forbidden_bits(shift);
  return strip.map(TOSIM_LANE {
    const int32_t value = a - rescaling.input_zero_point;
    faults |= (value ^ (value >> 31)) & forbidden;
    const int32_t scaled = scale(value, multiplier, rounding, negative_rounding, shift);
    return std::min(std::max(scaled, rescaling.low - rescaling.output_zero_point),
                    rescaling.high - rescaling.output_zero_point) +
           rescaling.output_zero_point;
  });
}

std::optional<bool> run_integer_step(const ElementOp& op, const Arguments& strip) {
  using enum ElementFunction;
  const auto low = static_cast<int32_t>(op.first.integer);
  const auto high = static_cast<int32_t>(op.second.integer);
  if (op.function == clamp && low == op.first.integer && high == op.second.integer)
    return strip.map(TOSIM_LANE { return std::min(std::max(a, low), high); });
  if (op.input_type != Type::int32 || op.output_type != Type::int32) return std::nullopt;
  switch (op.function) {
    case add:
      return strip.map(TOSIM_LANE {
        const auto sum = static_cast<int32_t>(static_cast<uint32_t>(a) + b);
        faults |= ((a ^ sum) & (b ^ sum)) >> 31;
        return sum;
      });
    case sub:
      return strip.map(TOSIM_LANE {
        const auto difference = static_cast<int32_t>(static_cast<uint32_t>(a) - b);
        faults |= ((a ^ b) & (a ^ difference)) >> 31;
        return difference;
      });
    case mul:
      return strip.map(TOSIM_LANE {
        const int64_t product = int64_t{a} * b;
        const int64_t shifted = ((product >> ((c - 1U) & 63)) + 1) >> 1;
        faults |= (c & ~63) | (c != 0 && shifted != static_cast<int32_t>(shifted) ? 1 : 0);
        return static_cast<int32_t>(c == 0 ? product : shifted);
      });
    case maximum:
      return strip.map(TOSIM_LANE { return std::max(a, b); });
    case minimum:
      return strip.map(TOSIM_LANE { return std::min(a, b); });
    default:
      return std::nullopt;
  }
}

HWY_INLINE float real(int32_t bits) { return std::bit_cast<float>(bits); }

/// Every NaN becomes the one quiet NaN.
HWY_INLINE int32_t bits_of(float value) {
  const auto bits = std::bit_cast<int32_t>(value);
  return (bits & INT32_MAX) > 0x7f80'0000 ? 0x7fc0'0000 : bits;
}

std::optional<bool> run_fp32_step(const ElementOp& op, const Arguments& strip) {
  switch (op.function) {
    case ElementFunction::add:
      return strip.map(TOSIM_LANE { return bits_of(real(a) + real(b)); });
    case ElementFunction::sub:
      return strip.map(TOSIM_LANE { return bits_of(real(a) - real(b)); });
    case ElementFunction::mul:
      return strip.map(TOSIM_LANE {
        faults |= c;
        return bits_of(real(a) * real(b));
      });
    default:
      return std::nullopt;
  }
}

#undef TOSIM_LANE

bool run_step(const ChainCommand& chain, const ChainStep& step, const Arguments& strip,
              const uint8_t* sram) {
  const ElementOp& op = step.op;
  const auto type_of = [&](int place) {
    const size_t value = step.arguments[place < argument_count(op.function) ? place : 0];
    return value < chain.inputs.size() ? chain.inputs[value].type
                                       : chain.steps[value - chain.inputs.size()].op.output_type;
  };
  const auto is_immediate = [&](int place) {
    return step.arguments[place] < chain.inputs.size() &&
           chain.inputs[step.arguments[place]].kind == ChainInput::Kind::immediate;
  };
  if (type_of(0) == op.input_type) {
    if (Rescaling::covers(op) && is_immediate(1) && is_immediate(2))
      return rescale_strip(op, strip);
    const std::optional<bool> outcome =
        !is_float(op.input_type)                                      ? run_integer_step(op, strip)
        : op.input_type == Type::fp32 && op.output_type == Type::fp32 ? run_fp32_step(op, strip)
                                                                      : std::nullopt;
    if (outcome) return *outcome;
  }
  const std::array types = {type_of(0), type_of(1), type_of(2)};
  const uint8_t* const table = op.function == ElementFunction::table
                                   ? sram + chain.inputs[step.arguments[1]].address
                                   : nullptr;
  for (int64_t index = 0; index < strip.count; ++index) {
    const Scalar first = scalar_of(types[0], strip.a[index]);
    const Scalar result = table != nullptr
                              ? look_up(op, first, table)
                              : evaluate(op, first, scalar_of(types[1], strip.b[index]),
                                         scalar_of(types[2], strip.c[index]));
    strip.result[index] = static_cast<int32_t>(result.integer);
  }
  return true;
}

/// Steps through a shape in row-major order, a part of a row at a time.
class Cursor {
 public:
  explicit Cursor(const Dims& shape) : rows_(shape), length_(shape.back()) {
    rows_.pop_back();
    row_ = Dims::filled(rows_.size(), 0);
  }

  /// Calls `visit(done, size)` for the parts that make up the next `count` elements.
  template <typename Visit>
  void take(int64_t count, const Visit& visit) {
    for (int64_t done = 0; done < count;) {
      const int64_t size = std::min(count - done, length_ - column_);
      visit(done, size);
      done += size;
      column_ += size;
      if (column_ < length_) continue;
      column_ = 0;
      advance(row_, rows_);
    }
  }
  int64_t offset(const Dims& strides) const {
    return dot(row_, strides) + column_ * strides.back();
  }

 private:
  Dims rows_;
  Dims row_;
  int64_t length_;
  int64_t column_ = 0;
};

}  // namespace

bool run_chain(const ChainCommand& chain, uint8_t* sram) {
  thread_local std::array<Strip, ChainCommand::kMaxInputs + ChainCommand::kMaxSteps> strips;
  const auto is_wide = [](Type type) { return size_bytes(type) > 4; };
  if (chain.shape.empty() ||
      std::any_of(chain.steps.begin(), chain.steps.end(),
                  [&](const ChainStep& step) { return is_wide(step.op.output_type); }))
    return false;
  const int64_t total = chain.shape.product();
  const size_t inputs = chain.inputs.size();
  for (size_t number = 0; number < inputs; ++number) {
    if (is_wide(chain.inputs[number].type)) return false;
    std::fill_n(strips[number].values, std::min(total, kStrip),
                static_cast<int32_t>(chain.inputs[number].immediate.integer));
  }
  Cursor reader(chain.shape);
  Cursor writer(chain.shape);
  for (int64_t first = 0; first < total; first += kStrip) {
    const int64_t count = std::min(kStrip, total - first);
    reader.take(count, [&](int64_t done, int64_t size) {
      for (size_t number = 0; number < inputs; ++number) {
        const ChainInput& input = chain.inputs[number];
        if (input.kind == ChainInput::Kind::strided)
          load_run(input.type, sram + input.address + reader.offset(input.strides),
                   input.strides.back(), size, strips[number].values + done);
      }
    });
    int32_t* result = nullptr;
    for (size_t number = 0; number < chain.steps.size(); ++number) {
      const ChainStep& step = chain.steps[number];
      const auto argument = [&](int place) {
        return strips[step.arguments[place < argument_count(step.op.function) ? place : 0]].values;
      };
      result = strips[inputs + number].values;
      if (!run_step(chain, step, {argument(0), argument(1), argument(2), result, count}, sram))
        return false;
    }
    writer.take(count, [&](int64_t done, int64_t size) {
      store_run(chain.steps.back().op.output_type, result + done, size,
                sram + chain.output_address + writer.offset(chain.output_strides),
                chain.output_strides.back());
    });
  }
  return true;
}

bool run_pool(const PoolCommand& pool, uint8_t* sram) {
  const Window& window = pool.window;
  const Reduction& op = pool.op;
  const bool averages = op.function == ReduceFunction::average &&
                        op.accumulator_type == Type::int32 && fits(Type::int8, op.input_zero_point);
  const bool has_few_taps = std::all_of(window.axes.begin(), window.axes.end(),
                                        [](const WindowAxis& axis) { return axis.kernel < 200; });
  if (!pool.carry.first || !pool.carry.last || op.input_type != Type::int8 ||
      op.output_type != Type::int8 || window.input_channel_stride != 1 || !has_few_taps ||
      (!averages && op.function != ReduceFunction::maximum))
    return false;
  const int64_t channels = window.channels;
  std::vector<int32_t> memory(channels);
  WindowPosition position(window);
  for (int64_t row = 0; row < position_count(window); ++row, position.advance()) {
    std::fill(memory.begin(), memory.end(), averages ? 0 : INT8_MIN);
    int32_t count = 0;
    position.for_each_tap([&](const auto& /*tap*/, int64_t address) HWY_ATTR {
      const auto* HWY_RESTRICT values = reinterpret_cast<const int8_t*>(sram + address);
      int32_t* HWY_RESTRICT results = memory.data();
      for (int64_t channel = 0; channel < channels; ++channel)
        results[channel] = averages ? results[channel] + values[channel]
                                    : std::max<int32_t>(results[channel], values[channel]);
      ++count;
    });
    for (int64_t channel = 0; channel < channels && averages; ++channel) {
      memory[channel] = static_cast<int32_t>(
          finish_reduction(op, {{memory[channel] - count * op.input_zero_point}, count}).integer);
    }
    store_run(Type::int8, memory.data(), channels, sram + position.output_address(),
              window.output_channel_stride);
  }
  return true;
}

}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tosim {

HWY_EXPORT(run_chain);
HWY_EXPORT(run_pool);

bool run_chain_tuned(const ChainCommand& chain, uint8_t* sram) {
  try {
    return HWY_DYNAMIC_DISPATCH(run_chain)(chain, sram);
  } catch (const Error&) {
    return false;
  }
}

bool run_pool_tuned(const PoolCommand& pool, uint8_t* sram) {
  try {
    return HWY_DYNAMIC_DISPATCH(run_pool)(pool, sram);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace tosim
#endif
