#include "sim/timing/unit.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

namespace tosim {

Unit::Unit(Context& context, UnitHost& host, Queue queue)
    : context_(context),
      host_(host),
      queue_(queue),
      number_(queue.tile * static_cast<int32_t>(kFirstDmaUnit + context.config.dma.channels) +
              queue.unit) {
  last_work_.producer_unit = number_;
}

void Unit::push(std::unique_ptr<Issued> issued, int64_t visible_cycle) {
  waiting_.push_back({std::move(issued), visible_cycle});
  if (is_occupied_ || is_blocked_ || std::exchange(will_look_, true)) return;
  context_.agenda.schedule(visible_cycle, *this, look);
}

void Unit::clear_semaphore() {
  count_ = 0;
  ++epoch_;
  signals_on_their_way_.clear();
}

void Unit::book_until(int64_t cycle) {
  Span stall = tail_;
  stall.start_cycle = booked_cycle_;
  stall.end_cycle = jobs_.empty() ? std::min(cycle, tail_.end_cycle) : cycle;
  context_.recorder.add_span(stall);
  booked_cycle_ = cycle;
}

void Unit::wake(int32_t reason, int32_t detail) {
  if (reason == look) {
    will_look_ = false;
    take_commands();
  } else if (reason != count_up) {
    resume(reason, detail);
  } else if (detail == epoch_) {
    ++count_;
    last_signal_ = signals_on_their_way_.front();
    signals_on_their_way_.pop_front();
    std::erase_if(waiters_, [&](Unit* waiter) {
      if (std::get<WaitCommand>(waiter->blocked_at()->command.operation).count > count_)
        return false;
      context_.agenda.schedule(context_.agenda.now(), *waiter, look);
      return true;
    });
  }
}

bool Unit::pass_wait(const Issued& issued, const WaitCommand& wait) {
  Unit& producer = host_.unit(wait.producer);
  const int64_t now = context_.agenda.now();
  if (producer.count_ < wait.count) {
    book_until(now);
    is_blocked_ = true;
    producer.waiters_.push_back(this);
    return false;
  }
  if (std::exchange(is_blocked_, false) && now > booked_cycle_) {
    const int32_t source = wait.producer.unit;
    const Stall cause = source == kMacUnit      ? Stall::wait_mac
                        : source == kVectorUnit ? Stall::wait_vector
                                                : Stall::wait_dma;
    context_.recorder.add_span({number_, issued.command.layer, issued.index, "wait", cause,
                                std::exchange(booked_cycle_, now), now});
    Wakeup wakeup = producer.last_signal_;
    wakeup.consumer_unit = number_;
    wakeup.wake_cycle = now;
    context_.recorder.add_wakeup(wakeup);
  }
  return true;
}

void Unit::send_signal() {
  const int64_t now = context_.agenda.now();
  signals_on_their_way_.emplace_back(last_work_).signal_cycle = now;
  context_.agenda.schedule(now + context_.config.command_processor.semaphore_latency_cycles, *this,
                           count_up, epoch_);
}

void Unit::take_commands() {
  const int64_t now = context_.agenda.now();
  while (!is_occupied_ && !waiting_.empty()) {
    if (waiting_.front().visible_cycle > now) {
      if (!std::exchange(will_look_, true))
        context_.agenda.schedule(waiting_.front().visible_cycle, *this, look);
      return;
    }
    const Operation& operation = waiting_.front().issued->command.operation;
    const auto* wait = std::get_if<WaitCommand>(&operation);
    if (wait != nullptr && !pass_wait(*waiting_.front().issued, *wait)) return;
    std::unique_ptr<Issued> issued = std::move(waiting_.front().issued);
    waiting_.pop_front();
    if (std::holds_alternative<SignalCommand>(operation)) {
      jobs_.empty() ? send_signal() : static_cast<void>(++jobs_.back().signals);
    } else if (wait == nullptr) {
      book_until(now);
      is_occupied_ = true;
      ++context_.recorder.statistics().units[number_].commands;
      context_.recorder.start_command(issued->index, issued->command.layer, now);
      host_.execute(*issued);
      start(jobs_.emplace_back(Job{std::move(issued), now}));
    }
    host_.notice(*this, !is_occupied_);
  }
}

void Unit::release(Stall cause, int64_t stall_cycles) {
  Job& job = jobs_.back();
  const int64_t now = booked_cycle_ = job.release_cycle = context_.agenda.now();
  Span span{number_,      job.issued->command.layer, job.issued->index, job.operation,
            std::nullopt, job.start_cycle,           now - stall_cycles};
  context_.recorder.add_span(span);
  span.stall = cause;
  span.start_cycle = std::exchange(span.end_cycle, now);
  context_.recorder.add_span(span);
  tail_ = span;
  tail_.stall = job.tail_stall;
  is_occupied_ = false;
  if (!will_look_) take_commands();
}

void Unit::advance_job(Job& job) {
  --job.pending;
  const int64_t now = context_.agenda.now();
  while (!jobs_.empty() && jobs_.front().pending == 0) {
    const Job& done = jobs_.front();
    const int32_t layer = done.issued->command.layer;
    context_.recorder.add_counts(number_, layer, done.counts);
    context_.recorder.retire_command(done.issued->index,
                                     {layer, queue_.unit, done.start_cycle,
                                      queue_.unit < kFirstDmaUnit ? done.release_cycle : now},
                                     now);
    last_work_.producer_command = done.issued->index;
    last_work_.producer_cycle = done.start_cycle;
    for (int64_t signal = 0; signal < done.signals; ++signal) send_signal();
    tail_.end_cycle = now;
    jobs_.pop_front();
    ++retired_count_;
    host_.notice(*this, true);
  }
}

}  // namespace tosim
