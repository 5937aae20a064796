#include "sim/timing/control/command_processor.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "model/base/spelling.h"
#include "model/config/processor_groups.h"
#include "model/cost/cost.h"
#include "model/isa/encoding.h"

namespace tosim {

CommandProcessor::CommandProcessor(Context& context, StreamHost& host, Target& memory,
                                   const Launch& launch)
    : context_(context),
      host_(host),
      launch_(launch),
      fetch_(context, memory, launch.stream, [this] { proceed_in_this_cycle(); }),
      semaphores_(context) {
  for (int32_t group = 0; group < group_processor_count(context.config); ++group)
    groups_.emplace_back(context, *this, tiles_, group);
  const int64_t launch_cycle = context.config.command_processor.launch_cycles;
  context.schedule<&CommandProcessor::proceed>(launch_cycle, *this);
}

CommandSource& CommandProcessor::source_for(int32_t tile) {
  if (groups_.empty()) return *this;
  return groups_[processor_of(context_.config, tile)];
}

double CommandProcessor::fraction_done() const {
  // Up to two inferences lie one after the other in the stream; more go round a repeat.
  if (launch_.most_inferences > 2)
    return static_cast<double>(inferences_) / static_cast<double>(launch_.most_inferences);
  const int64_t stream_bytes = std::max<int64_t>(1, launch_.stream.size_bytes);
  return static_cast<double>(next_offset_) / static_cast<double>(stream_bytes);
}

std::optional<Stall> CommandProcessor::stall_in(State state) {
  switch (state) {
    case State::launching:
      return Stall::launch;
    case State::awaiting_command:
    case State::awaiting_condition:
      return Stall::fetch;
    case State::awaiting_room:
      return Stall::queue_full;
    case State::draining:
      return Stall::barrier;
    case State::issuing:
    case State::ended:
      break;
  }
  return std::nullopt;
}

void CommandProcessor::enter(State state) {
  const std::optional<Stall> stall = stall_in(state_);
  state_ = state;
  if (stall_in(state) == stall) return;
  context_.recorder.add_span({.unit = command_processor_number(context_.config),
                              .operation = "issue",
                              .stall = stall,
                              .start_cycle = stall_start_cycle_,
                              .end_cycle = context_.now()});
  if (stall && context_.now() > stall_start_cycle_) note_on_chain(*stall);
  stall_start_cycle_ = context_.now();
  served_before_stall_ = served_cycles();
}

int64_t CommandProcessor::served_cycles() const {
  const Space memory = timed_memory(context_.config, program_space(context_.config));
  return context_.recorder.served_cycles(memory, context_.now());
}

/// The stall ends now.
void CommandProcessor::note_on_chain(Stall stall) {
  const Config& config = context_.config;
  ChainLog& chain = context_.recorder.chain();
  const int32_t unit = command_processor_number(config);
  const int64_t now = context_.now();
  if (stall == Stall::barrier) chain.add_draining(unit, stall_start_cycle_, now);
  if (stall == Stall::queue_full)
    chain.add_handover(unit, {.cycle = now, .source_unit = offered_unit_, .source_cycle = now});
  if (stall != Stall::fetch) return;
  const auto served = static_cast<float>(served_cycles() - served_before_stall_);
  const auto unserved = static_cast<float>(now - stall_start_cycle_) - served;
  chain.add_work(unit) = {.start_cycle = stall_start_cycle_,
                          .release_cycle = now,
                          .retire_cycle = now,
                          .resource = resource_of(timed_memory(config, program_space(config))),
                          .is_transfer = true,
                          .served_until_release = served,
                          .trips = {.latency = unserved, .memory = served}};
}

void CommandProcessor::command_accepted() {
  ++unfinished_commands_;
  ++next_index_;
  next_offset_ = next_end_;
  count_issue(groups_.empty() ? context_.config.command_processor.issue_cycles : 0);
}

void CommandProcessor::command_finished(const Issued& /*issued*/) {
  --unfinished_commands_;
  if (unfinished_commands_ == 0) proceed_in_this_cycle();
}

void CommandProcessor::proceed_in_this_cycle() {
  if (will_proceed_ || state_ == State::awaiting_room || state_ == State::ended) return;
  will_proceed_ = true;
  context_.schedule<&CommandProcessor::proceed>(context_.now(), *this);
}

void CommandProcessor::proceed() {
  will_proceed_ = false;
  if (next_offset_ == launch_.stream.size_bytes) return finish_stream();
  if (!next_) {
    if (!decode_next()) return enter(State::awaiting_command);
    const Config& config = context_.config;
    const int64_t further_cycles =
        issue_cycles(config, next_end_ - next_offset_) - config.command_processor.issue_cycles;
    if (further_cycles > 0 && groups_.empty()) return stay_busy_for(further_cycles);
  }

  const Operation& operation = next_->command.operation;
  if (const auto* branch = std::get_if<BranchCommand>(&operation)) return run_branch(*branch);
  if (const auto* repeat = std::get_if<RepeatCommand>(&operation)) return run_repeat(*repeat);
  issue_to_tile();
}

/// Returns whether the command's bytes have arrived. Its first word tells how many there are.
bool CommandProcessor::decode_next() {
  const std::span<const uint8_t> stream = fetch_.stream();
  const auto lacks_bytes = [&] {
    return fetch_.arrived_offset() < std::min(next_end_, std::ssize(stream));
  };
  next_end_ = next_offset_ + kCommandWordBytes;
  if (!lacks_bytes()) next_end_ = next_offset_ + encoded_bytes(stream, next_offset_);
  if (lacks_bytes()) {
    fetch_.fetch_ahead(next_offset_, next_end_, host_.layer_at(next_offset_));
    return false;
  }

  int64_t offset = next_offset_;
  // Unlike make_unique(), this decodes the command in its place, and does not copy it there.
  next_.reset(new Issued{// NOLINT(modernize-make-unique)
                         .index = next_index_,
                         .command = decode_command(stream, offset),
                         .encoding = stream.subspan(next_offset_, next_end_ - next_offset_)});
  host_.admit(*next_);
  fetch_.fetch_ahead(next_offset_, next_end_, next_->command.layer);
  return true;
}

void CommandProcessor::issue_to_tile() {
  const int32_t tile = next_->command.queue.tile;
  CommandSink& sink =
      groups_.empty() ? *tiles_[tile] : groups_[processor_of(context_.config, tile)];
  offered_unit_ = groups_.empty() ? unit_number(context_.config, next_->command.queue)
                                  : issuer_number(context_.config, tile);
  if (sink.offer(std::move(next_))) {
    command_accepted();
  } else {
    enter(State::awaiting_room);
  }
}

void CommandProcessor::run_branch(const BranchCommand& branch) {
  const int32_t layer = next_->command.layer;
  const bool has_asked = state_ == State::awaiting_condition;
  if (!is_drained()) return enter(has_asked ? State::awaiting_condition : State::draining);

  bool jumps = branch.when == BranchCommand::When::always;
  if (branch.when == BranchCommand::When::if_false) {
    if (!has_asked) {
      fetch_.fetch_condition(branch.condition_address, layer);
      return enter(State::awaiting_condition);
    }
    jumps = !fetch_.condition();
  }
  if (!jumps) return pass_barrier(std::nullopt);

  const bool goes_back = branch.target.offset < next_end_;
  if (goes_back && ++backward_jumps_[next_index_] > launch_.loop_limit) {
    fail(Failure::bad_input,
         "the WHILE_LOOP at layer {} has not ended at the limit of {} iterations; --loop-limit "
         "raises it",
         quote(context_.recorder.layer(layer).name), launch_.loop_limit);
  }
  pass_barrier(branch.target);
}

void CommandProcessor::run_repeat(const RepeatCommand& repeat) {
  if (!is_drained()) return enter(State::draining);
  ++inferences_;
  if (inferences_ > launch_.most_inferences) {
    fail(Failure::fault, "command {} ends inference {}, but the program has {}", next_index_,
         inferences_, launch_.most_inferences);
  }
  if (inferences_ == 1) {
    context_.recorder.statistics().first_inference_cycles =
        context_.now() + context_.config.command_processor.issue_cycles;
  }
  backward_jumps_.clear();
  repeats_ = (repeats_ + 1) % repeat.count;
  pass_barrier(repeats_ > 0 ? std::optional(repeat.target) : std::nullopt);
}

void CommandProcessor::finish_stream() {
  enter(State::draining);
  if (!is_drained()) return;
  enter(State::ended);
  for (GroupProcessor& group : groups_) group.book();
  end_cycle_ = context_.now();
  context_.recorder.statistics().inferences = std::max<int64_t>(1, inferences_);
}

void CommandProcessor::pass_barrier(const std::optional<JumpTarget>& target) {
  semaphores_.clear();
  enter(State::issuing);
  context_.recorder.pass_barrier(context_.now());
  if (target) {
    if (target->offset < 0 || target->offset > launch_.stream.size_bytes)
      fail(Failure::fault, "command {} jumps outside the stream", next_index_);
    next_index_ = target->command;
    next_offset_ = target->offset;
    fetch_.restart_at(target->offset);
  } else {
    ++next_index_;
    next_offset_ = next_end_;
  }
  next_.reset();
  count_issue(context_.config.command_processor.issue_cycles);
}

void CommandProcessor::count_issue(int64_t cycles) {
  Statistics& statistics = context_.recorder.statistics();
  ++statistics.commands;
  ++statistics.units[command_processor_number(context_.config)].commands;
  stay_busy_for(cycles);
}

void CommandProcessor::stay_busy_for(int64_t cycles) {
  enter(State::issuing);
  will_proceed_ = true;
  context_.schedule<&CommandProcessor::proceed>(context_.now() + cycles, *this);
}

}  // namespace tosim
