#include <algorithm>
#include <cstring>

#include "sim/kernels/instruction_set.h"
#include "sim/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/chain_kernel.cpp"
#include <hwy/foreach_target.h>

#include "sim/kernels/float_steps-inl.h"
#include "sim/kernels/integer_steps-inl.h"
#include "sim/kernels/runs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tosim::HWY_NAMESPACE {
#ifndef TOSIM_HAS_WORDS
bool run_chain(const ChainCommand& /*chain*/, uint8_t* /*sram*/) { return false; }
#else
namespace {

/// The value that a step takes at a place. The first stands in at places that it does not use.
size_t argument_of(const ChainStep& step, int place) {
  return step.arguments[place < argument_count(step.op.function) ? place : 0];
}

/// What a step is given, beside the values.
struct StepArguments {
  std::array<Type, 3> types{};
  bool has_one_scale = false;  // Of a RESCALE.
  const uint8_t* table = nullptr;
};

StepArguments arguments_of(const ChainCommand& chain, const ChainStep& step, const uint8_t* sram) {
  const size_t inputs = chain.inputs.size();
  StepArguments arguments{.has_one_scale = true};
  for (int place = 0; place < std::ssize(arguments.types); ++place) {
    const size_t value = argument_of(step, place);
    const bool is_input = value < inputs;
    arguments.types[place] =
        is_input ? chain.inputs[value].type : chain.steps[value - inputs].op.output_type;
    if (place > 0 && !(is_input && chain.inputs[value].kind == ChainInput::Kind::immediate))
      arguments.has_one_scale = false;
  }
  if (step.op.function == ElementFunction::table)
    arguments.table = sram + chain.inputs[step.arguments[1]].address;
  return arguments;
}

StripOutcome run_vector_step(const ElementOp& op, const StepArguments& arguments,
                             const StripOperands& strip) {
  using enum ElementFunction;
  const auto& [first, second, third] = arguments.types;
  if (op.function == identity) return strip.map_vectors(TOSIM_LANES { return a; });
  if (op.function == select) return strip.map(TOSIM_LANE { return a != 0 ? b : c; });
  if (first != op.input_type) return StripOutcome::not_covered;
  if (op.function == table) return look_up_strip(first, arguments.table, strip);
  if (op.function == rescale) {
    if (is_plain_rescale(op) && arguments.has_one_scale)
      return rescale_strip(op, strip) ? StripOutcome::done : StripOutcome::require_failed;
    return WideRescale::covers(op) ? rescale_lanes(op, strip) : StripOutcome::not_covered;
  }
  const bool takes_scale = op.function == to_scaled || op.function == from_scaled;
  if (second != (takes_scale ? Type::fp8_ue8m0 : first)) return StripOutcome::not_covered;
  if (is_float(first)) return run_float_step(op, strip);
  if (!is_float(op.output_type)) return run_integer_step(op, strip);
  return op.function == cast ? cast_from_integer(op, strip) : StripOutcome::not_covered;
}

/// A failed REQUIRE gives false, or throws.
bool run_step(const ElementOp& op, const StepArguments& arguments, const StripOperands& strip) {
  const StripOutcome outcome = run_vector_step(op, arguments, strip);
  if (outcome != StripOutcome::not_covered) return outcome == StripOutcome::done;
  // Any other step is evaluated one element at a time.
  const auto& [first, second, third] = arguments.types;
  for (int64_t index = 0; index < strip.count; ++index) {
    const Scalar value = scalar_of(first, strip.a[index]);
    const Scalar result = arguments.table != nullptr
                              ? look_up(op, value, arguments.table)
                              : evaluate(op, value, scalar_of(second, strip.b[index]),
                                         scalar_of(third, strip.c[index]));
    strip.result[index] = static_cast<int32_t>(result.integer);
  }
  return true;
}

/// Steps through a shape in row-major order, a part of a row at a time.
class RowCursor {
 public:
  explicit RowCursor(const Dims& shape) : rows_(shape), length_(shape.back()) {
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

/// The sums of a product of int16 are wider than a word. They have a kernel where they are the one
/// such input, and only the first step takes them, to rescale them.
bool starts_from_wide_sums(const ChainCommand& chain) {
  const ChainStep& first = chain.steps[0];
  const size_t sums = first.arguments[0];
  const auto is_wide = [](const ChainInput& input) { return !fits_word(input.type); };
  if (first.op.input_type != Type::int48 || !WideRescale::covers(first.op)) return false;
  if (chain.inputs[sums].type != Type::int48 || std::ranges::count_if(chain.inputs, is_wide) != 1)
    return false;
  int64_t uses = 0;
  for (const ChainStep& step : chain.steps) {
    for (int place = 0; place < argument_count(step.op.function); ++place)
      uses += step.arguments[place] == sums ? 1 : 0;
  }
  return uses == 1 && chain.inputs[sums].kind == ChainInput::Kind::strided;
}

/// The next `count` values of each strided input. Those of int48 go to `wide_sums`.
void read_inputs(const ChainCommand& chain, const uint8_t* sram, RowCursor& reader, int64_t count,
                 Strip* strips, int64_t* wide_sums) {
  reader.take(count, [&](int64_t done, int64_t size) {
    for (size_t number = 0; number < chain.inputs.size(); ++number) {
      const ChainInput& input = chain.inputs[number];
      if (input.kind != ChainInput::Kind::strided) continue;
      const uint8_t* const first = sram + input.address + reader.offset(input.strides);
      if (input.type == Type::int48) {
        load_elements<int64_t>(first, input.strides.back(), size, wide_sums + done);
      } else {
        load_run(input.type, first, input.strides.back(), size, strips[number].values + done);
      }
    }
  });
  for (size_t number = 0; number < chain.inputs.size(); ++number) {
    const ChainInput& input = chain.inputs[number];
    if (input.kind == ChainInput::Kind::strided && is_float(input.type))
      decode_floats(input.type, strips[number].values, count);
  }
}

}  // namespace

/// A chain runs step by step over strips of values.
bool run_chain(const ChainCommand& chain, uint8_t* sram) {
  thread_local std::array<Strip, ChainCommand::kMaxInputs + ChainCommand::kMaxSteps> strips;
  thread_local std::array<int64_t, kStrip> wide_sums;
  if (chain.shape.empty()) return false;
  const bool has_wide_sums = starts_from_wide_sums(chain);
  const int64_t total = chain.shape.product();
  const size_t inputs = chain.inputs.size();
  std::array<StepArguments, ChainCommand::kMaxSteps> arguments;
  for (size_t number = 0; number < chain.steps.size(); ++number) {
    if (!fits_word(chain.steps[number].op.output_type)) return false;
    arguments[number] = arguments_of(chain, chain.steps[number], sram);
  }
  for (size_t number = 0; number < inputs; ++number) {
    if (!fits_word(chain.inputs[number].type) && !has_wide_sums) return false;
    std::fill_n(strips[number].values, std::min(total, kStrip),
                static_cast<int32_t>(chain.inputs[number].immediate.integer));
  }
  const Type output_type = chain.steps.back().op.output_type;
  RowCursor reader(chain.shape);
  RowCursor writer(chain.shape);
  for (int64_t first = 0; first < total; first += kStrip) {
    const int64_t count = std::min(kStrip, total - first);
    read_inputs(chain, sram, reader, count, strips.data(), wide_sums.data());
    int32_t* result = nullptr;
    for (size_t number = 0; number < chain.steps.size(); ++number) {
      const ChainStep& step = chain.steps[number];
      const auto argument = [&](int place) { return strips[argument_of(step, place)].values; };
      result = strips[inputs + number].values;
      const StripOperands operands{
          .a = argument(0), .b = argument(1), .c = argument(2), .result = result, .count = count};
      const bool has_run = number == 0 && has_wide_sums
                               ? rescale_wide_sums(step.op, wide_sums.data(), operands)
                               : run_step(step.op, arguments[number], operands);
      if (!has_run) return false;
    }
    if (is_float(output_type)) encode_floats(output_type, result, count);
    writer.take(count, [&](int64_t done, int64_t size) {
      store_run(output_type, result + done, size,
                sram + chain.output_address + writer.offset(chain.output_strides),
                chain.output_strides.back());
    });
  }
  return true;
}
#endif
}  // namespace tosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tosim {

bool run_chain_tuned(const ChainCommand& chain, uint8_t* sram) {
  return run_or_decline(TOSIM_DISPATCH(run_chain), chain, sram);
}

}  // namespace tosim
#endif
