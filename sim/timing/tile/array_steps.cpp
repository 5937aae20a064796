#include "sim/timing/tile/array_steps.h"

#include <algorithm>

#include "model/isa/weight_format.h"
#include "sim/timing/tile/array_operands.h"

namespace tosim {
namespace {

/// Some positions, terms or channels, and the slot under which their accesses are sampled.
struct SampledRange {
  Interval range;
  int64_t slot = 0;
};

/// The part of the product that a step works on, and its share of each operand's accesses there.
struct StepWork {
  SampledRange positions;
  SampledRange terms;
  SampledRange channels;
  float input_share = 1;
  float weight_share = 1;
  float output_share = 1;
  float parameter_share = 1;
};

SampledRange sampled_cut(const Cuts& cuts, int64_t index, int64_t count) {
  const Interval range = cuts.at(index);
  const bool ends_a_group = cuts.groups > 1 && range.size < cuts.piece;
  return {.range = range,
          .slot = ends_a_group ? sample_slots::kRagged : sample_slots::of(index, count)};
}

MacCommand without_addresses(MacCommand mac) {
  mac.window.input_address = 0;
  mac.window.output_address = 0;
  mac.weight_address = 0;
  if (mac.bias) mac.bias->address = 0;
  if (mac.input_scales) mac.input_scales->address = 0;
  if (mac.weight_scales) mac.weight_scales->address = 0;
  if (mac.rescale) {
    mac.rescale->multiplier.address = 0;
    mac.rescale->shift.address = 0;
  }
  return mac;
}

/// Empties the samples, unless they are those of a command of the same shape.
void prepare(ArraySamples& samples, const MacCommand* mac) {
  std::optional<MacCommand> command;
  if (mac != nullptr) command = without_addresses(*mac);
  if (command && command == samples.command) return;
  samples.command = command;
  for (auto* operand : {&samples.inputs, &samples.weights, &samples.outputs, &samples.parameters}) {
    for (BankLoad& load : *operand) load.clear();
  }
}

class ArraySteps final : public Steps {
 public:
  ArraySteps(const Operation& operation, const Folds& folds, WordCounter& words,
             ArraySamples& samples)
      : operands_(operation, words),
        folds_(folds),
        samples_(samples),
        step_vectors_(folds.config.mac_array.buffer_vectors),
        fold_counts_{folds.columns.count(), folds.passes.count(), folds.rows.count()} {
    prepare(samples, operands_.mac());
    start_fold();
  }

  bool next(ComputeStep& step) override {
    if (next_step_ == fold_.steps) {
      if (!advance(fold_index_, fold_counts_)) return false;
      start_fold();
    }
    step.cycles = cycles_of_next_step();
    add_accesses(work_of_next_step(), step);
    if (step.strains(folds_.config.sram)) {
      accuracy_ = StepAccuracy::exact;
      samples_.command.reset();
    }
    ++next_step_;
    return true;
  }

 private:
  /// The loops over the folds, outermost first.
  enum FoldLoop { kColumnLoop, kPassLoop, kRowLoop };

  struct Fold {
    SampledRange columns;
    Interval vectors;
    SampledRange rows;
    int64_t cycles = 0;
    int64_t steps = 0;
    bool ends_reduction = false;
  };

  void start_fold() {
    const int64_t row_fold = fold_index_[kRowLoop];
    fold_.columns =
        sampled_cut(folds_.columns, fold_index_[kColumnLoop], fold_counts_[kColumnLoop]);
    fold_.vectors = folds_.passes.at(fold_index_[kPassLoop]);
    fold_.rows = sampled_cut(folds_.rows, row_fold, fold_counts_[kRowLoop]);
    fold_.steps = ceil_div(fold_.vectors.size, step_vectors_);
    // An output-stationary fold streams all the terms; in the others, the rows hold them.
    const bool has_last_term =
        folds_.dataflow == Dataflow::output_stationary || row_fold == fold_counts_[kRowLoop] - 1;
    fold_.ends_reduction = has_last_term && operands_.ends_reduction();
    const FoldSize size{.rows = fold_.rows.range.size,
                        .columns = fold_.columns.range.size,
                        .vectors = fold_.vectors.size};
    fold_.cycles = folds_.cycles(size);
    if (fold_.ends_reduction) fold_.cycles += folds_.output_stall_cycles(size);
    next_step_ = 0;
  }

  int64_t cycles_of_next_step() const {
    if (fold_.steps == 1) return fold_.cycles;  // The usual case saves two divisions.
    return fold_.cycles * (next_step_ + 1) / fold_.steps - fold_.cycles * next_step_ / fold_.steps;
  }

  SampledRange vectors_of_next_step() const {
    const int64_t done = next_step_ * step_vectors_;
    const Interval range{.begin = fold_.vectors.begin + done,
                         .size = std::min(step_vectors_, fold_.vectors.size - done)};
    if (range.size == step_vectors_)
      return {.range = range, .slot = next_step_ % sample_slots::kRotating};
    const bool is_last_pass = fold_.vectors.end() == folds_.passes.length;
    return {.range = range, .slot = is_last_pass ? sample_slots::kLast : sample_slots::kRagged};
  }

  StepWork work_of_next_step() const {
    const SampledRange streamed = vectors_of_next_step();
    const float held_share = 1.0F / static_cast<float>(fold_.steps);
    if (folds_.dataflow == Dataflow::weight_stationary) {
      return {.positions = streamed,
              .terms = fold_.rows,
              .channels = fold_.columns,
              .weight_share = held_share,
              .parameter_share = held_share};
    }
    if (folds_.dataflow == Dataflow::input_stationary) {
      return {.positions = fold_.columns,
              .terms = fold_.rows,
              .channels = streamed,
              .input_share = held_share};
    }
    return {.positions = fold_.rows,
            .terms = streamed,
            .channels = fold_.columns,
            .output_share = held_share,
            .parameter_share = held_share};
  }

  /// The operand's sample for these slots, which `count(load)` works out where that is needed.
  template <typename Count>
  const BankLoad& sample(ArraySamples::OfOperand& operand, int64_t first_slot, int64_t second_slot,
                         const Count& count) {
    BankLoad& load = operand[first_slot * sample_slots::kCount + second_slot];
    if (accuracy_ == StepAccuracy::exact || load.words == 0) {
      load.clear();
      count(load);
    }
    return load;
  }

  const BankLoad& inputs_of(const StepWork& work) {
    const int64_t slot = folds_.work.depthwise ? work.channels.slot : work.terms.slot;
    return sample(samples_.inputs, work.positions.slot, slot, [&](BankLoad& load) {
      operands_.count_inputs(work.positions.range, work.terms.range, work.channels.range, load);
    });
  }

  const BankLoad& weights_of(const StepWork& work) {
    return sample(samples_.weights, work.terms.slot, work.channels.slot, [&](BankLoad& load) {
      operands_.count_weights(work.terms.range, work.channels.range, load);
    });
  }

  const BankLoad& outputs_of(const StepWork& work) {
    return sample(samples_.outputs, work.positions.slot, work.channels.slot, [&](BankLoad& load) {
      operands_.count_outputs(work.positions.range, work.channels.range, load);
    });
  }

  const BankLoad& parameters_of(const StepWork& work) {
    return sample(samples_.parameters, 0, work.channels.slot,
                  [&](BankLoad& load) { operands_.count_parameters(work.channels.range, load); });
  }

  void add_accesses(const StepWork& work, ComputeStep& step) {
    const bool is_mac = operands_.mac() != nullptr;
    if (folds_.work.terms() > 0) {
      step.add_reads(inputs_of(work), work.input_share);
      if (is_mac) step.add_reads(weights_of(work), work.weight_share);
    }
    if (fold_.ends_reduction) {
      step.add_writes(outputs_of(work), work.output_share);
      if (is_mac) step.add_reads(parameters_of(work), work.parameter_share);
    }
  }

  ArrayOperands operands_;
  Folds folds_;
  ArraySamples& samples_;
  int64_t step_vectors_;
  Dims fold_counts_;
  Dims fold_index_ = {0, 0, 0};
  Fold fold_;
  int64_t next_step_ = 0;  // Of the fold.
  StepAccuracy accuracy_ = StepAccuracy::sampled;
};

/// The steps of one product after another.
class BatchSteps final : public Steps {
 public:
  BatchSteps(const MacCommand& mac, const Folds& folds, WordCounter& words, ArraySamples& samples)
      : mac_(mac), folds_(folds), words_(words), samples_(samples) {}

  bool next(ComputeStep& step) override {
    while (!steps_ || !steps_->next(step)) {
      if (started_ == folds_.work.products) return false;
      product_ = product_of_batch(mac_, started_);
      ++started_;
      steps_.emplace(product_, folds_, words_, samples_);
    }
    return true;
  }

 private:
  const MacCommand& mac_;
  Folds folds_;
  WordCounter& words_;
  ArraySamples& samples_;
  int64_t started_ = 0;
  Operation product_;
  std::optional<ArraySteps> steps_;
};

}  // namespace

std::unique_ptr<Steps> array_steps(const Operation& operation, const Folds& folds,
                                   WordCounter& words, ArraySamples& samples) {
  if (folds.work.products > 1)
    return std::make_unique<BatchSteps>(std::get<MacCommand>(operation), folds, words, samples);
  return std::make_unique<ArraySteps>(operation, folds, words, samples);
}

}  // namespace tosim
