#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <variant>

#include "sim/timing/steps.h"

namespace tosim {
namespace {

constexpr int64_t kStepCycles = 64;

Interval part_of(int64_t things, int64_t parts, int64_t index) {
  const auto edge = [&](int64_t part) {
    return things / parts * part + things % parts * part / parts;
  };
  return {edge(index), edge(index + 1) - edge(index)};
}

class VectorSteps final : public Steps {
 public:
  VectorSteps(const Config& config, const Operation& operation, const VectorWork& work,
              WordCounter& words)
      : sram_(config.sram),
        operation_(operation),
        work_(work),
        words_(words),
        cycles_(work.cycles(config)) {
    const int64_t wanted = ceil_div(cycles_, kStepCycles);
    output_parts_ = std::min(wanted, ceil_div(work.outputs, config.vector.lanes));
    const bool reduces = std::holds_alternative<ReduceCommand>(operation) ||
                         std::holds_alternative<PoolCommand>(operation);
    term_parts_ = reduces ? std::clamp<int64_t>(work.terms, 1, ceil_div(wanted, output_parts_)) : 1;
  }

  bool next(Step& step) override {
    if (step_ == output_parts_ * term_parts_) return false;
    step.cycles = part_of(cycles_, output_parts_ * term_parts_, step_).size;
    const int64_t part = step_ / term_parts_;
    const int64_t term_part = step_ % term_parts_;
    Loads& loads = loads_[Sample(part, output_parts_).slot * Sample::kSlots +
                          Sample(term_part, term_parts_).slot];
    if (is_exact_ || loads.read.words == 0) {
      loads.read.clear();
      loads.written.clear();
      const Piece piece{part_of(work_.outputs, output_parts_, part),
                        part_of(work_.terms, term_parts_, term_part), loads};
      std::visit([&](const auto& command) { count(command, piece); }, operation_);
    }
    step.add(loads.read, 1, false);
    step.add(loads.written, 1, true);
    if (step_++ == 0) step.add(tables_, 1, false);
    is_exact_ = is_exact_ || step.strains(sram_);
    return true;
  }

 private:
  struct Loads {
    BankLoad read;
    BankLoad written;
  };
  struct Piece {
    Interval outputs;
    Interval terms;
    Loads& loads;
  };

  void count_strided(int64_t address, const Dims& shape, const Dims& strides, Interval range,
                     Type type, BankLoad& load) {
    add_strided(words_, address, shape, strides, range, size_bytes(type));
    words_.count_into(load);
  }

  /// Whether the piece writes the outputs.
  bool count_state(Carry carry, int64_t address, const Piece& piece) {
    constexpr int64_t kBytes = sizeof(ReduceState);
    const auto count = [&](BankLoad& load) {
      words_.add_run(address + piece.outputs.begin * kBytes, piece.outputs.size * kBytes);
      words_.count_into(load);
    };
    if (!carry.first && piece.terms.begin == 0) count(piece.loads.read);
    if (!carry.last && piece.terms.end() == work_.terms) count(piece.loads.written);
    return carry.last && piece.terms.end() == work_.terms;
  }

  /// Calls `visit(positions, channels)` for rectangles that make up some outputs.
  template <typename Visit>
  static void for_each_rectangle(Interval outputs, int64_t channels, const Visit& visit) {
    while (outputs.size > 0) {
      const int64_t first = outputs.begin % channels;
      const int64_t width = std::min(outputs.size, channels - first);
      const int64_t height = width == channels ? outputs.size / channels : 1;
      visit(Interval{outputs.begin / channels, height}, Interval{first, width});
      outputs = {outputs.begin + height * width, outputs.size - height * width};
    }
  }

  void count(const ChainCommand& chain, const Piece& piece) {
    for (const ChainInput& input : chain.inputs) {
      if (input.kind == ChainInput::Kind::strided) {
        count_strided(input.address, chain.shape, input.strides, piece.outputs, input.type,
                      piece.loads.read);
      } else if (input.kind == ChainInput::Kind::table && step_ == 0) {
        words_.add_run(input.address, table_entries(input.type) * size_bytes(input.type));
        words_.count_into(tables_);
      }
    }
    count_strided(chain.output_address, chain.shape, chain.output_strides, piece.outputs,
                  chain.steps.back().op.output_type, piece.loads.written);
  }

  void count(const ReduceCommand& reduce, const Piece& piece) {
    const int64_t bytes = size_bytes(reduce.op.input_type);
    const int64_t first = reduce.input_address + piece.terms.begin * reduce.length_stride;
    const int64_t run = reduce.length_stride == bytes ? piece.terms.size : 1;
    for (int64_t term = 0; term < piece.terms.size; term += run) {
      add_strided(words_, first + term * reduce.length_stride, reduce.shape, reduce.input_strides,
                  piece.outputs, run * bytes);
    }
    words_.count_into(piece.loads.read);
    if (!count_state(reduce.carry, reduce.state_address, piece)) return;
    count_strided(reduce.output_address, reduce.shape, reduce.output_strides, piece.outputs,
                  reduce.op.output_type, piece.loads.written);
  }

  void count(const PoolCommand& pool, const Piece& piece) {
    const Window& window = pool.window;
    for_each_rectangle(piece.outputs, window.channels, [&](Interval positions, Interval channels) {
      add_window_inputs(words_, window, positions, piece.terms, channels, channels, channels,
                        size_bytes(pool.op.input_type));
    });
    words_.count_into(piece.loads.read);
    if (!count_state(pool.carry, pool.state_address, piece)) return;
    const auto& [z, y, x] = window.axes;
    count_strided(window.output_address, {z.outputs, y.outputs, x.outputs, window.channels},
                  {z.output_stride, y.output_stride, x.output_stride, window.output_channel_stride},
                  piece.outputs, pool.op.output_type, piece.loads.written);
  }

  void count(const ResizeCommand& resize, const Piece& piece) {
    const auto offsets = [&](const ResizeScale& scale, const ResizeAxis& axis, int64_t output) {
      const ResizeTaps taps = resize_taps(scale, axis.output_origin + output);
      const int64_t nearest = 2 * taps.distance >= scale.numerator ? taps.high : taps.low;
      return std::array{
          ((resize.op.bilinear ? taps.low : nearest) - axis.input_origin) * axis.input_stride,
          ((resize.op.bilinear ? taps.high : nearest) - axis.input_origin) * axis.input_stride};
    };
    for_each_rectangle(piece.outputs, resize.channels, [&](Interval pixels, Interval channels) {
      for (int64_t pixel = pixels.begin; pixel < pixels.end(); ++pixel) {
        for (const int64_t row : offsets(resize.op.y, resize.y, pixel / resize.x.outputs)) {
          for (const int64_t column : offsets(resize.op.x, resize.x, pixel % resize.x.outputs)) {
            words_.add_elements(
                resize.input_address + row + column + channels.begin * resize.input_channel_stride,
                channels.size, resize.input_channel_stride, size_bytes(resize.op.input_type));
          }
        }
      }
    });
    words_.count_into(piece.loads.read);
    count_strided(resize.output_address, {resize.y.outputs, resize.x.outputs, resize.channels},
                  {resize.y.output_stride, resize.x.output_stride, resize.output_channel_stride},
                  piece.outputs, resize.op.output_type, piece.loads.written);
  }

  void count(const auto& /*not_for_this_unit*/, const Piece& /*piece*/) {}

  const Config::Sram& sram_;
  const Operation& operation_;
  VectorWork work_;
  WordCounter& words_;
  int64_t cycles_;
  int64_t output_parts_;
  int64_t term_parts_;
  int64_t step_ = 0;
  bool is_exact_ = false;
  BankLoad tables_;
  std::array<Loads, Sample::kSlots * Sample::kSlots> loads_;
};

}  // namespace

std::unique_ptr<Steps> vector_steps(const Config& config, const Operation& operation,
                                    const VectorWork& work, WordCounter& words) {
  return std::make_unique<VectorSteps>(config, operation, work, words);
}

}  // namespace tosim
