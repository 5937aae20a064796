#include <algorithm>
#include <array>
#include <memory>
#include <variant>

#include "sim/timing/steps.h"

namespace tosim {
namespace {

constexpr int64_t kStepVectors = 64;

/// A stretch of positions, terms or channels, and the slot under which its accesses are kept.
struct Piece {
  Interval range;
  int64_t slot = 0;
};

MacCommand without_addresses(MacCommand mac) {
  mac.window.input_address = mac.window.output_address = mac.weight_address = 0;
  if (mac.bias) mac.bias->address = 0;
  if (mac.rescale) mac.rescale->multiplier.address = mac.rescale->shift.address = 0;
  return mac;
}

class ArraySteps final : public Steps {
 public:
  ArraySteps(const Operation& operation, const Folds& folds, WordCounter& words,
             ArraySamples& samples)
      : mac_(std::get_if<MacCommand>(&operation)),
        fourier_(std::get_if<FourierCommand>(&operation)),
        folds_(folds),
        words_(words),
        counts_{folds.columns.count(), folds.passes.count(), folds.rows.count()},
        samples_(samples) {
    const std::optional<MacCommand> shape =
        mac_ == nullptr ? std::nullopt : std::optional(without_addresses(*mac_));
    if (std::exchange(samples.shape, shape) == shape && shape) return;
    samples.loads.resize(4 * kSlots * kSlots);
    for (BankLoad& load : samples.loads) load.clear();
  }

  bool next(Step& step) override {
    if (step_ == step_count_ && !start_fold()) return false;
    step.cycles = step_count_ == 1 ? fold_cycles_
                                   : fold_cycles_ * (step_ + 1) / step_count_ -
                                         fold_cycles_ * step_ / step_count_;
    const int64_t skipped = step_ * kStepVectors;
    const int64_t size = std::min(kStepVectors, pass_.size - skipped);
    // A short step has a slot of its own, and so has the short step of a short pass.
    const int64_t slot = size == kStepVectors                  ? step_ % Sample::kFirst
                         : pass_.end() == folds_.passes.length ? Sample::kFirst
                                                               : Sample::kSlots;
    const Piece streamed{{pass_.begin + skipped, size}, slot};
    const float held = 1.0F / static_cast<float>(step_count_);
    if (folds_.dataflow == Dataflow::weight_stationary) {
      touch(step, streamed, row_, column_, {1, held, 1, held});
    } else if (folds_.dataflow == Dataflow::input_stationary) {
      touch(step, column_, row_, streamed, {held, 1, 1, 1});
    } else {
      touch(step, row_, streamed, column_, {1, 1, held, held});
    }
    is_exact_ = is_exact_ || step.strains(folds_.config.sram);
    if (is_exact_) samples_.shape.reset();
    ++step_;
    return true;
  }

 private:
  enum Operand { input, weight, output, parameters };
  static constexpr int64_t kSlots = Sample::kSlots + 1;

  static Piece piece_of(const Cuts& cuts, int64_t index, int64_t count) {
    const Interval range = cuts.at(index);
    return {range, cuts.groups > 1 && range.size < cuts.piece ? Sample::kSlots
                                                              : Sample(index, count).slot};
  }

  bool start_fold() {
    if (step_count_ > 0 && !advance(fold_, counts_)) return false;
    column_ = piece_of(folds_.columns, fold_[0], counts_[0]);
    pass_ = folds_.passes.at(fold_[1]);
    row_ = piece_of(folds_.rows, fold_[2], counts_[2]);
    fold_cycles_ = folds_.cycles(row_.range.size, column_.range.size, pass_.size);
    step_ = 0;
    step_count_ = ceil_div(pass_.size, kStepVectors);
    finishes_ = (mac_ != nullptr ? mac_->carry : fourier_->carry).last &&
                (folds_.dataflow == Dataflow::output_stationary || fold_[2] == counts_[2] - 1);
    return true;
  }

  void touch(Step& step, const Piece& positions, const Piece& terms, const Piece& channels,
             const std::array<float, 4>& shares) {
    const auto add = [&](Operand operand, int64_t first_slot, int64_t second_slot,
                         const auto& count) {
      BankLoad& load = samples_.loads[(operand * kSlots + first_slot) * kSlots + second_slot];
      if (is_exact_ || load.words == 0) {
        load.clear();
        count(load);
      }
      step.add(load, shares[operand], operand == output);
    };
    if (folds_.work.terms() > 0) {
      add(input, positions.slot, folds_.work.depthwise ? channels.slot : terms.slot,
          [&](BankLoad& load) {
            count_inputs(positions.range, terms.range, channels.range, load);
          });
      if (mac_ != nullptr)
        add(weight, terms.slot, channels.slot,
            [&](BankLoad& load) { count_weights(terms.range, channels.range, load); });
    }
    if (!finishes_) return;
    add(output, positions.slot, channels.slot,
        [&](BankLoad& load) { count_outputs(positions.range, channels.range, load); });
    if (mac_ != nullptr)
      add(parameters, 0, channels.slot,
          [&](BankLoad& load) { count_parameters(channels.range, load); });
  }

  void count_plane(const Plane& plane, FourierPoint extent, Interval range, BankLoad& load) {
    add_strided(words_, plane.address, {extent.y, extent.x},
                {plane.row_stride, plane.column_stride}, range, size_bytes(Type::fp32));
    words_.count_into(load);
  }

  void count_inputs(Interval positions, Interval terms, Interval channels, BankLoad& load) {
    if (mac_ == nullptr) {
      if (!fourier_->transform.real_input)
        count_plane(fourier_->imaginary, fourier_->input_extent, terms, load);
      return count_plane(fourier_->real, fourier_->input_extent, terms, load);
    }
    const int64_t bytes = size_bytes(mac_->input_type);
    if (const int64_t multiplier = mac_->depth_multiplier; multiplier > 0) {
      const int64_t first = (mac_->depth_phase + channels.begin) / multiplier;
      const Interval used{first, (mac_->depth_phase + channels.end() - 1) / multiplier - first + 1};
      add_window_inputs(words_, mac_->window, positions, terms, used, used, used, bytes);
    } else {
      const int64_t depth = mac_->input_channels;
      const int64_t first = terms.begin / depth;
      const int64_t last = (terms.end() - 1) / depth;
      const int64_t skipped = terms.begin - first * depth;
      add_window_inputs(words_, mac_->window, positions, {first, last - first + 1},
                        {skipped, std::min(terms.size, depth - skipped)}, {0, depth},
                        {0, terms.end() - last * depth}, bytes);
    }
    words_.count_into(load);
  }

  void count_weights(Interval terms, Interval channels, BankLoad& load) {
    const auto& [z, y, x] = mac_->window.axes;
    const int64_t bytes = size_bytes(mac_->weight_type);
    const auto add = [&](int64_t offset, int64_t count, int64_t stride) {
      if (!mac_->packed_weights)
        return words_.add_elements(mac_->weight_address + offset * bytes, count, stride * bytes,
                                   bytes);
      for (int64_t index = 0; index < count; ++index)
        words_.add_run(mac_->weight_address + ((offset + index * stride) >> 1), 1);
    };
    const int64_t depth = mac_->input_channels;
    for (int64_t term = terms.begin; term < terms.end();) {
      const int64_t tap = term / depth;
      const int64_t count = std::min(terms.end(), (tap + 1) * depth) - term;
      const int64_t offset = tap / x.kernel / y.kernel * mac_->weight_kernel_strides[0] +
                             tap / x.kernel % y.kernel * mac_->weight_kernel_strides[1] +
                             tap % x.kernel * mac_->weight_kernel_strides[2] +
                             (term - tap * depth) * mac_->weight_input_stride +
                             channels.begin * mac_->weight_output_stride;
      if (std::abs(mac_->weight_output_stride) == 1) {
        for (int64_t index = 0; index < count; ++index)
          add(offset + index * mac_->weight_input_stride, channels.size,
              mac_->weight_output_stride);
      } else {
        for (int64_t index = 0; index < channels.size; ++index)
          add(offset + index * mac_->weight_output_stride, count, mac_->weight_input_stride);
      }
      term += count;
    }
    words_.count_into(load);
  }

  void count_outputs(Interval positions, Interval channels, BankLoad& load) {
    if (mac_ == nullptr)
      return count_plane(fourier_->output, fourier_->output_extent, channels, load);
    const Window& window = mac_->window;
    const auto& [z, y, x] = window.axes;
    add_strided(words_, window.output_address + channels.begin * window.output_channel_stride,
                {z.outputs, y.outputs, x.outputs, channels.size},
                {z.output_stride, y.output_stride, x.output_stride, window.output_channel_stride},
                {positions.begin * channels.size, positions.size * channels.size},
                size_bytes(mac_->output_type()));
    words_.count_into(load);
  }

  void count_parameters(Interval channels, BankLoad& load) {
    const auto count = [&](const ChannelValues& values) {
      words_.add_elements(values.address + channels.begin * values.stride, channels.size,
                          values.stride, size_bytes(values.type));
      words_.count_into(load);
    };
    if (mac_->bias) count(*mac_->bias);
    if (mac_->rescale) {
      count(mac_->rescale->multiplier);
      count(mac_->rescale->shift);
    }
  }

  const MacCommand* mac_;  // One of these two is null.
  const FourierCommand* fourier_;
  Folds folds_;
  WordCounter& words_;
  Dims counts_;
  Dims fold_ = {0, 0, 0};
  Piece column_;
  Interval pass_;
  Piece row_;
  int64_t fold_cycles_ = 0;
  bool finishes_ = false;
  bool is_exact_ = false;
  int64_t step_ = 0;
  int64_t step_count_ = 0;
  ArraySamples& samples_;
};

}  // namespace

std::unique_ptr<Steps> array_steps(const Operation& operation, const Folds& folds,
                                   WordCounter& words, ArraySamples& samples) {
  return std::make_unique<ArraySteps>(operation, folds, words, samples);
}

}  // namespace tosim
