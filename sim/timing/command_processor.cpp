#include "sim/timing/command_processor.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "model/base/spelling.h"
#include "model/isa/encoding.h"

namespace tosim {

CommandProcessor::CommandProcessor(Context& context, StreamHost& host, Receiver& interconnect,
                                   const Program& program, int64_t loop_limit)
    : context_(context),
      host_(host),
      interconnect_(interconnect),
      program_(program),
      loop_limit_(loop_limit),
      span_{.unit = static_cast<int32_t>(context.recorder.statistics().units.size() - 2),
            .operation = "issue",
            .stall = Stall::launch} {
  context.agenda.schedule(context.config.command_processor.launch_cycles, *this);
}

double CommandProcessor::fraction_done() const {
  const double in_stream = static_cast<double>(offset_) /
                           static_cast<double>(std::max<int64_t>(1, program_.stream.size()));
  return program_.inferences > 2
             ? static_cast<double>(inferences_) / static_cast<double>(program_.inferences)
             : in_stream;
}

void CommandProcessor::book(std::optional<Stall> state) {
  if (state == span_.stall) return;
  span_.end_cycle = context_.agenda.now();
  context_.recorder.add_span(span_);
  span_.start_cycle = span_.end_cycle;
  span_.stall = state;
}

void CommandProcessor::retry() {
  if (!std::exchange(is_due_, true)) context_.agenda.schedule(context_.agenda.now(), *this);
}

void CommandProcessor::notice(const Unit& unit, bool is_done) {
  if (is_done) --unfinished_;
  if (&unit == awaited_ || unfinished_ == 0) retry();
}

void CommandProcessor::read_dram(int64_t address, int64_t bytes, int64_t end_offset) {
  Fetch& fetch = fetches_.emplace_back(Fetch{end_offset, false});
  Burst& burst = context_.new_burst();
  burst = {burst.id,
           span_.unit,
           layer_,
           1,
           this,
           &fetch.counts,
           landed_count_ + std::ssize(fetches_) - 1,
           bytes,
           {kDram, address}};
  context_.recorder.statistics().fetch_bytes += bytes;
  interconnect_.receive({&burst});
}

void CommandProcessor::fetch_ahead(int64_t needed_offset) {
  const int64_t burst_bytes = context_.config.dma.burst_bytes;
  const int64_t wanted = std::min(
      program_.stream.size(),
      std::max(needed_offset, offset_ + context_.config.command_processor.fetch_buffer_bytes));
  while (asked_offset_ < wanted) {
    const int64_t address = program_.stream_address + asked_offset_;
    const int64_t bytes =
        std::min(program_.stream.size() - asked_offset_, burst_bytes - address % burst_bytes);
    asked_offset_ += bytes;
    read_dram(address, bytes, asked_offset_);
  }
}

void CommandProcessor::land(Burst& burst) {
  fetches_[burst.ticket - landed_count_].has_arrived = true;
  context_.recorder.add_counts(span_.unit, burst.layer, *burst.counts);
  for (; !fetches_.empty() && fetches_.front().has_arrived; ++landed_count_) {
    arrived_offset_ = fetches_.front().end_offset;
    fetches_.pop_front();
  }
  if (span_.stall != Stall::queue_full) retry();
}

void CommandProcessor::wake(int32_t /*reason*/, int32_t /*detail*/) {
  is_due_ = false;
  awaited_ = nullptr;
  if (end_cycle_) return;
  if (offset_ == program_.stream.size()) {
    book(Stall::barrier);
    if (unfinished_ > 0 || !fetches_.empty()) return;
    book(std::nullopt);
    end_cycle_ = context_.agenda.now();
    context_.recorder.statistics().inferences = std::max<int64_t>(1, inferences_);
    return;
  }
  const std::optional<Stall> stall = try_issue();
  book(stall);
  if (stall) return;
  Statistics& statistics = context_.recorder.statistics();
  statistics.units[span_.unit].commands = ++statistics.commands;
  is_due_ = true;
  context_.agenda.schedule(context_.agenda.now() + context_.config.command_processor.issue_cycles,
                           *this);
}

std::optional<Stall> CommandProcessor::try_issue() {
  if (!next_) {
    end_offset_ = offset_;
    next_ = std::make_unique<Issued>(
        Issued{index_, decode_command(program_.stream.span(), end_offset_)});
    if (program_.layers.empty()) next_->command.layer = 0;
    host_.admit(*next_);
    layer_ = next_->command.layer;
    fetch_ahead(end_offset_);
  }
  if (arrived_offset_ < end_offset_) return Stall::fetch;
  const Operation& operation = next_->command.operation;
  if (std::holds_alternative<BranchCommand>(operation) ||
      std::holds_alternative<RepeatCommand>(operation))
    return run_control();
  Unit& unit = host_.unit(next_->command.queue);
  if (unit.is_full()) {
    awaited_ = &unit;
    return Stall::queue_full;
  }
  unit.push(std::move(next_),
            context_.agenda.now() + context_.config.command_processor.issue_cycles);
  ++unfinished_;
  ++index_;
  offset_ = end_offset_;
  return std::nullopt;
}

std::optional<Stall> CommandProcessor::run_control() {
  if (unfinished_ > 0 || !fetches_.empty())
    return has_asked_condition_ ? Stall::fetch : Stall::barrier;
  const auto* branch = std::get_if<BranchCommand>(&next_->command.operation);
  const bool is_conditional = branch != nullptr && branch->when == BranchCommand::When::if_false;
  if (is_conditional && !std::exchange(has_asked_condition_, true)) {
    read_dram(branch->condition_address, 1, arrived_offset_);
    return Stall::fetch;
  }
  has_asked_condition_ = false;
  const int64_t index = index_++;
  offset_ = end_offset_;
  host_.clear_semaphores();
  context_.recorder.pass_barrier(context_.agenda.now());
  if (branch == nullptr) {
    const auto& repeat = std::get<RepeatCommand>(next_->command.operation);
    if (++inferences_ > program_.inferences)
      fail(Failure::fault, "command {} ends inference {}, but the program has {}", index,
           inferences_, program_.inferences);
    if (inferences_ == 1)
      context_.recorder.statistics().first_inference_cycles =
          context_.agenda.now() + context_.config.command_processor.issue_cycles;
    loop_counts_.clear();
    repeats_ = (repeats_ + 1) % repeat.count;
    if (repeats_ > 0) jump(repeat.target);
  } else if (is_conditional ? !host_.read_condition(branch->condition_address)
                            : branch->when == BranchCommand::When::always) {
    if (branch->target.offset < offset_ && ++loop_counts_[index] > loop_limit_) {
      fail(Failure::bad_input,
           "the WHILE_LOOP at layer {} has not ended at the limit of {} iterations; --loop-limit "
           "raises it",
           quote(context_.recorder.layer(layer_).name), loop_limit_);
    }
    jump(branch->target);
  }
  next_.reset();
  return std::nullopt;
}

void CommandProcessor::jump(const JumpTarget& target) {
  if (target.offset < 0 || target.offset > program_.stream.size())
    fail(Failure::fault, "command {} jumps outside the stream", index_ - 1);
  index_ = target.command;
  offset_ = asked_offset_ = arrived_offset_ = target.offset;
}

}  // namespace tosim
