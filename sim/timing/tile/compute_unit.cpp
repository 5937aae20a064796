#include "sim/timing/tile/compute_unit.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "model/isa/disassembly.h"
#include "sim/books/array_books.h"
#include "sim/timing/tile/vector_steps.h"

namespace tosim {

void ComputeUnit::start(Job& job) {
  const Config& config = context_.config;
  job.operation = mnemonic(job.issued->command.operation);
  context_.recorder.load(job.account.layer).tiles.insert(queue_.tile);
  conflict_cycles_ = 0;
  step_.read_words = 0;
  step_.written_words = 0;

  int64_t setup_cycles = 0;
  if (queue_.unit == kMacUnit) {
    start_on_array(job);
    setup_cycles = config.mac_array.setup_cycles;
  } else {
    start_on_lanes(job);
    setup_cycles = config.vector.setup_cycles;
  }
  context_.schedule<&ComputeUnit::start_next_step>(job.start_cycle + setup_cycles, *this);
}

void ComputeUnit::start_on_array(Job& job) {
  const Config& config = context_.config;
  const Operation& operation = job.issued->command.operation;
  const auto* mac = std::get_if<MacCommand>(&operation);
  const MacWork work = mac != nullptr ? mac_work(config, *mac)
                                      : mac_work(config, std::get<FourierCommand>(operation));
  require_cell_type(config, mac != nullptr ? multiplied_type(*mac) : Type::fp32, "the program");
  const Folds folds(config, work);
  const Cost cost = mac_cost(config, work);
  steps_ = array_steps(operation, folds, words_, samples_);
  latency_cycles_ = cost.latency_cycles;
  output_stall_cycles_ = folds.totals().output_stall_cycles;
  book_array_command(operation, folds, cost.busy_cycles, job.account, context_.recorder);
}

void ComputeUnit::start_on_lanes(Job& job) {
  const Operation& operation = job.issued->command.operation;
  const VectorWork work = vector_work(context_.config, operation);
  const Cost cost = vector_cost(context_.config, work);
  steps_ = vector_steps(context_.config, operation, work, words_);
  latency_cycles_ = cost.latency_cycles;
  job.account.counts.vector_steps = work.outputs * work.terms * work.steps;
  job.account.counts.vector_cycles = cost.busy_cycles;
  job.account.counts.shuffled_elements = work.shuffled_elements;
  context_.recorder.load(job.account.layer).vector_cycles += cost.busy_cycles;
}

void ComputeUnit::start_next_step() {
  const double words_before = step_.read_words + step_.written_words;
  step_.accesses.assign(context_.config.sram.banks, 0);
  if (!steps_->next(step_)) return end_last_step();

  const int64_t now = context_.now();
  const int64_t unhindered_end = now + step_.cycles;
  const int64_t end_cycle = std::max(unhindered_end, banks_.access(now, step_.accesses));
  conflict_cycles_ += end_cycle - unhindered_end;
  if (context_.recorder.records_events()) {
    const double words = step_.read_words + step_.written_words - words_before;
    context_.recorder.add_traffic(now, &TrafficSample::sram_bytes, bytes_in(words));
  }
  context_.schedule<&ComputeUnit::start_next_step>(end_cycle, *this);
}

void ComputeUnit::end_last_step() {
  Job& job = newest_job();
  job.account.counts.sram_read_bytes = bytes_in(step_.read_words);
  job.account.counts.sram_write_bytes = bytes_in(step_.written_words);
  context_.recorder.load(job.account.layer).conflict_cycles += conflict_cycles_;
  job.work->resource = queue_.unit == kMacUnit ? Resource::mac_array : Resource::vector;
  job.work->conflict_cycles = static_cast<float>(conflict_cycles_);
  context_.schedule<&ComputeUnit::drain>(context_.now() + latency_cycles_, *this, job);
  release({{.cause = Stall::output_stage, .cycles = output_stall_cycles_},
           {.cause = Stall::sram_conflict, .cycles = conflict_cycles_}});
}

int64_t ComputeUnit::bytes_in(double words) const {
  return std::llrint(words) * context_.config.sram.bank_width_bytes;
}

}  // namespace tosim
