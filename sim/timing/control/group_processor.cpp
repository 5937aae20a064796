#include "sim/timing/control/group_processor.h"

#include <utility>

#include "model/cost/cost.h"

namespace tosim {

GroupProcessor::GroupProcessor(Context& context, CommandSource& fetcher,
                               const std::vector<CommandSink*>& tiles, int32_t group)
    : context_(context),
      fetcher_(fetcher),
      tiles_(tiles),
      unit_(group_processor_number(context.config, group)) {}

bool GroupProcessor::has_room_for(const Issued& issued) const {
  const int64_t room_bytes = context_.config.command_processor.fetch_buffer_bytes - buffered_bytes_;
  return buffer_.empty() || std::ssize(issued.encoding) <= room_bytes;
}

bool GroupProcessor::offer(std::unique_ptr<Issued> issued) {
  if (!has_room_for(*issued)) {
    held_back_ = std::move(issued);
    return false;
  }
  add(std::move(issued));
  if (state_ == State::idle) decode_next();
  return true;
}

void GroupProcessor::add(std::unique_ptr<Issued> issued) {
  buffered_bytes_ += std::ssize(issued->encoding);
  buffer_.push_back(std::move(issued));
}

void GroupProcessor::decode_next() {
  if (buffer_.empty()) return enter(State::idle);
  enter(State::issuing);
  const Config& config = context_.config;
  const int64_t further_cycles = issue_cycles(config, std::ssize(buffer_.front()->encoding)) -
                                 config.command_processor.issue_cycles;
  context_.schedule<&GroupProcessor::issue>(context_.now() + further_cycles, *this);
}

void GroupProcessor::issue() {
  std::unique_ptr<Issued> issued = std::move(buffer_.front());
  buffer_.pop_front();
  buffered_bytes_ -= std::ssize(issued->encoding);
  CommandSink& tile = *tiles_[issued->command.queue.tile];
  offered_unit_ = unit_number(context_.config, issued->command.queue);
  if (tile.offer(std::move(issued))) {
    command_accepted();
  } else {
    enter(State::awaiting_room);
  }
  if (!held_back_ || !has_room_for(*held_back_)) return;
  add(std::move(held_back_));
  fetcher_.command_accepted();
}

void GroupProcessor::command_accepted() {
  enter(State::issuing);
  ++context_.recorder.statistics().units[unit_].commands;
  const int64_t free_cycle = context_.now() + context_.config.command_processor.issue_cycles;
  context_.schedule<&GroupProcessor::decode_next>(free_cycle, *this);
}

void GroupProcessor::enter(State state) {
  if (state == state_) return;
  const int64_t now = context_.now();
  if (state_ != State::issuing && now > booked_cycle_) {
    const int32_t source =
        state_ == State::idle ? command_processor_number(context_.config) : offered_unit_;
    context_.recorder.chain().add_handover(
        unit_, {.cycle = now, .source_unit = source, .source_cycle = now});
  }
  book();
  state_ = state;
}

void GroupProcessor::book() {
  const int64_t now = context_.now();
  if (state_ == State::idle) {
    context_.recorder.add_idle(unit_, booked_cycle_, now);
  } else {
    Span span{.unit = unit_, .operation = "issue", .start_cycle = booked_cycle_, .end_cycle = now};
    if (state_ == State::awaiting_room) span.stall = Stall::queue_full;
    context_.recorder.add_span(span);
  }
  booked_cycle_ = now;
}

}  // namespace tosim
