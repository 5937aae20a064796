#include "sim/timing/tile/unit.h"

#include <algorithm>
#include <utility>
#include <variant>

namespace tosim {
namespace {

Stall stall_waiting_for(Queue producer) {
  if (producer.unit == kMacUnit) return Stall::wait_mac;
  if (producer.unit == kVectorUnit) return Stall::wait_vector;
  return Stall::wait_dma;
}

}  // namespace

Unit::Unit(Context& context, const TilePorts& ports, Queue queue)
    : context_(context),
      ports_(ports),
      queue_(queue),
      number_(unit_number(context.config, queue)) {}

// The queue.

bool Unit::offer(std::unique_ptr<Issued> issued) {
  if (is_full()) {
    held_back_ = std::move(issued);
    return false;
  }
  enqueue(std::move(issued));
  return true;
}

bool Unit::is_full() const {
  return std::ssize(commands_) >= context_.config.command_processor.queue_depth;
}

void Unit::enqueue(std::unique_ptr<Issued> issued) {
  const int64_t visible_cycle = context_.now() + context_.config.command_processor.issue_cycles;
  commands_.push_back({.issued = std::move(issued), .visible_cycle = visible_cycle});
  note_depth();
  if (state_ != State::empty) return;
  state_ = State::expecting;
  context_.schedule<&Unit::see_command>(visible_cycle, *this);
}

std::unique_ptr<Issued> Unit::dequeue() {
  std::unique_ptr<Issued> issued = std::move(commands_.front().issued);
  commands_.pop_front();
  note_depth();
  return issued;
}

void Unit::note_depth() {
  context_.recorder.note_queue_depth(
      {.unit = number_, .cycle = context_.now(), .level = std::ssize(commands_)});
}

void Unit::look_for_room() {
  if (!held_back_ || will_admit_) return;
  will_admit_ = true;
  context_.schedule<&Unit::admit_held_back>(context_.now(), *this);
}

void Unit::admit_held_back() {
  will_admit_ = false;
  if (is_full()) return;
  enqueue(std::move(held_back_));
  ports_.command_processor.command_accepted();
}

// Taking commands from it.

void Unit::see_command() {
  const int64_t now = context_.now();
  const int32_t issuer = issuer_number(context_.config, queue_.tile);
  context_.recorder.chain().add_handover(
      number_, {.cycle = now, .source_unit = issuer, .source_cycle = now});
  take_commands();
}

void Unit::take_commands() {
  state_ = State::empty;
  while (state_ == State::empty && !commands_.empty()) {
    const QueuedCommand& first = commands_.front();
    const Operation& operation = first.issued->command.operation;
    if (first.visible_cycle > context_.now()) {
      state_ = State::expecting;
      context_.schedule<&Unit::see_command>(first.visible_cycle, *this);
    } else if (const auto* wait = std::get_if<WaitCommand>(&operation)) {
      take_wait(*wait);
    } else if (std::holds_alternative<SignalCommand>(operation)) {
      take_signal();
    } else {
      take_work();
    }
  }
}

void Unit::take_wait(const WaitCommand& wait) {
  if (ports_.semaphores.wait(wait, *this)) return report_finished(*dequeue());
  book_until(context_.now());
  state_ = State::at_wait;
}

void Unit::semaphore_reached() { context_.schedule<&Unit::leave_wait>(context_.now(), *this); }

void Unit::leave_wait() {
  const std::unique_ptr<Issued> issued = dequeue();
  const Queue producer = std::get<WaitCommand>(issued->command.operation).producer;
  const int64_t now = context_.now();
  if (now > booked_cycle_) {
    context_.recorder.add_span({.unit = number_,
                                .layer = issued->command.layer,
                                .command = issued->index,
                                .operation = "wait",
                                .stall = stall_waiting_for(producer),
                                .start_cycle = booked_cycle_,
                                .end_cycle = now});
    const int32_t producer_unit = unit_number(context_.config, producer);
    context_.recorder.add_wakeup(producer_unit, number_, now);
    const int64_t signal_cycle = now - context_.config.command_processor.semaphore_latency_cycles;
    context_.recorder.chain().add_handover(number_, {.cycle = now,
                                                     .source_unit = producer_unit,
                                                     .source_cycle = signal_cycle,
                                                     .follows_retiring = true});
    booked_cycle_ = now;
  }
  report_finished(*issued);
  take_commands();
}

const Issued* Unit::blocking_wait() const {
  return state_ == State::at_wait ? commands_.front().issued.get() : nullptr;
}

void Unit::take_signal() {
  if (jobs_.empty()) {
    ports_.semaphores.signal(queue_);
  } else {
    ++jobs_.back().following_signals;
  }
  report_finished(*dequeue());
}

void Unit::take_work() {
  const int64_t now = context_.now();
  book_until(now);
  state_ = State::occupied;
  Job& job = jobs_.emplace_back();
  job.issued = dequeue();
  job.account = {.unit = number_, .layer = job.issued->command.layer};
  job.start_cycle = now;
  job.work = &context_.recorder.chain().add_work(number_);
  *job.work = {.command = job.issued->index, .start_cycle = now, .layer = job.account.layer};
  context_.recorder.start_command(job.issued->index, job.account, now);
  ports_.datapath.start(*job.issued);
  start(job);
  look_for_room();
}

// Ending them.

void Unit::release(std::initializer_list<StallCycles> stalls) {
  const int64_t now = context_.now();
  Job& job = jobs_.back();
  job.release_cycle = now;
  job.work->release_cycle = now;
  const auto span = [&](std::optional<Stall> stall, int64_t start_cycle, int64_t end_cycle) {
    return Span{.unit = number_,
                .layer = job.account.layer,
                .command = job.issued->index,
                .operation = job.operation,
                .stall = stall,
                .start_cycle = start_cycle,
                .end_cycle = end_cycle};
  };
  int64_t cycle = now;
  for (const StallCycles& stall : stalls) cycle -= stall.cycles;
  context_.recorder.add_span(span(std::nullopt, job.start_cycle, cycle));
  for (const StallCycles& stall : stalls) {
    context_.recorder.add_span(span(stall.cause, cycle, cycle + stall.cycles));
    cycle += stall.cycles;
  }
  tail_ = span(job.tail_stall, now, now);
  booked_cycle_ = now;
  take_commands();
}

void Unit::finish_part(Job& job) {
  --job.unfinished_parts;
  while (!jobs_.empty() && jobs_.front().unfinished_parts == 0) {
    retire(jobs_.front());
    jobs_.pop_front();
  }
}

void Unit::retire(const Job& job) {
  const int64_t now = context_.now();
  if (job.transfer) job.transfer->retire(*job.work, job.account, now);
  context_.recorder.chain().retire(number_, *job.work, now);
  ports_.datapath.retire(*job.issued);
  // A transfer is at work until its bytes have landed, and a computation until its last step.
  const bool is_transfer = queue_.unit >= kFirstDmaUnit;
  const Activity activity{.layer = job.account.layer,
                          .unit = queue_.unit,
                          .start_cycle = job.start_cycle,
                          .end_cycle = is_transfer ? now : job.release_cycle};
  context_.recorder.retire_command(job.issued->index, job.account, activity, now);
  tail_.end_cycle = now;
  for (int64_t signal = 0; signal < job.following_signals; ++signal)
    ports_.semaphores.signal(queue_);
  report_finished(*job.issued);
}

void Unit::report_finished(const Issued& issued) {
  ports_.command_processor.command_finished(issued);
  look_for_room();
}

void Unit::book_until(int64_t cycle) {
  Span stall = tail_;
  stall.start_cycle = booked_cycle_;
  stall.end_cycle = jobs_.empty() ? std::max(booked_cycle_, tail_.end_cycle) : cycle;
  context_.recorder.add_span(stall);
  if (jobs_.empty()) context_.recorder.add_idle(number_, stall.end_cycle, cycle);
  booked_cycle_ = cycle;
}

}  // namespace tosim
