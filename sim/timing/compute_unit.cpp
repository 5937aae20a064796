#include "sim/timing/compute_unit.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "model/isa/disassembly.h"

namespace tosim {

Cost ComputeUnit::start_on_array(Job& job) {
  const Config& config = context_.config;
  const Command& command = job.issued->command;
  const auto* mac = std::get_if<MacCommand>(&command.operation);
  const auto* fourier = std::get_if<FourierCommand>(&command.operation);
  const MacWork work = mac != nullptr ? mac_work(config, *mac) : mac_work(config, *fourier);
  const Folds folds(config, work);
  steps_ = array_steps(command.operation, folds, banks_.words(), samples_);
  const Cost cost = mac_cost(config, work);

  const int64_t sums = work.positions * work.output_channels;
  const int64_t terms = sums * work.terms();
  const int64_t macs = fourier != nullptr && !fourier->transform.real_input ? 2 * terms : terms;
  const Type type = mac != nullptr ? mac->input_type : Type::fp32;
  EventCounts& counts = job.counts;
  (size_bytes(type) == 1 ? counts.int8_macs
   : !is_float(type)     ? counts.int16_macs
   : type == Type::fp32  ? counts.fp32_macs
                         : counts.fp16_macs) = macs;
  // Each fold reads and writes its sums, unless they stay in the cells.
  const int64_t sum_bytes =
      sums * work.sum_bytes *
      (folds.dataflow == Dataflow::output_stationary ? 1 : folds.rows.count());
  counts.accumulator_bytes = 2 * sum_bytes;
  LevelStatistics& level = context_.recorder.statistics().accumulator;
  level.read_bytes += sum_bytes;
  level.write_bytes += sum_bytes;

  const int64_t cells = config.mac_array.rows * config.mac_array.cols;
  const int64_t streaming_cycles =
      folds.columns.count() * folds.rows.count() * folds.passes.length * work.rate_cycles;
  UnusedMacSlots& unused = context_.recorder.layer(command.layer).unused_mac_slots;
  unused.data_type += terms * work.rate_cycles - macs;
  unused.shape += streaming_cycles * cells - terms * work.rate_cycles;
  unused.fill += (cost.busy_cycles - streaming_cycles) * cells;
  context_.recorder.load(command.layer).mac_cycles += cost.busy_cycles;
  return cost;
}

Cost ComputeUnit::start_on_lanes(Job& job) {
  const Command& command = job.issued->command;
  const VectorWork work = vector_work(context_.config, command.operation);
  steps_ = vector_steps(context_.config, command.operation, work, banks_.words());
  job.counts.vector_steps = work.outputs * work.terms * work.steps;
  const Cost cost = vector_cost(context_.config, work);
  context_.recorder.load(command.layer).vector_cycles += cost.busy_cycles;
  return cost;
}

void ComputeUnit::start(Job& job) {
  const bool is_array = queue_.unit == kMacUnit;
  job.operation = mnemonic(job.issued->command.operation);
  latency_cycles_ = (is_array ? start_on_array(job) : start_on_lanes(job)).latency_cycles;
  conflict_cycles_ = 0;
  context_.recorder.load(job.issued->command.layer).tiles.insert(queue_.tile);
  const Config& config = context_.config;
  context_.agenda.schedule(
      job.start_cycle + (is_array ? config.mac_array.setup_cycles : config.vector.setup_cycles),
      *this, step_ended);
}

void ComputeUnit::resume(int32_t reason, int32_t detail) {
  if (reason == drained) return advance_job(jobs_[(detail - retired_count_) & INT32_MAX]);
  const int64_t now = context_.agenda.now();
  Job& job = jobs_.back();
  step_.accesses.assign(context_.config.sram.banks, 0);
  const double words_before = step_.read_words + step_.written_words;
  const auto bytes = [&](double words) {
    return std::llrint(words) * context_.config.sram.bank_width_bytes;
  };
  if (steps_->next(step_)) {
    const int64_t end = std::max(now + step_.cycles, banks_.access(now, step_.accesses));
    conflict_cycles_ += end - now - step_.cycles;
    context_.recorder.add_traffic(now, &TrafficSample::sram_bytes,
                                  bytes(step_.read_words + step_.written_words - words_before));
    return context_.agenda.schedule(end, *this, step_ended);
  }
  job.counts.sram_read_bytes = bytes(std::exchange(step_.read_words, 0));
  job.counts.sram_write_bytes = bytes(std::exchange(step_.written_words, 0));
  context_.recorder.load(job.issued->command.layer).conflict_cycles += conflict_cycles_;
  context_.agenda.schedule(
      now + latency_cycles_, *this, drained,
      static_cast<int32_t>((retired_count_ + std::ssize(jobs_) - 1) & INT32_MAX));
  release(Stall::sram_conflict, conflict_cycles_);
}

}  // namespace tosim
