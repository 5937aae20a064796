// The command processor of a group of tiles. The processor that fetches the stream then only hands
// each command on, which takes no time while the group's buffer of `fetch_buffer_bytes` has room.
//
// The group's commands are decoded and issued in order, by the rules of a single processor. So a
// full queue holds up its own group, and the others only once that group's buffer is full.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "sim/timing/context.h"
#include "sim/timing/control/ports.h"

namespace tosim {

class GroupProcessor final : public CommandSink, public CommandSource {
 public:
  /// `tiles` has those of all groups.
  GroupProcessor(Context& context, CommandSource& fetcher, const std::vector<CommandSink*>& tiles,
                 int32_t group);

  bool offer(std::unique_ptr<Issued> issued) override;
  void command_accepted() override;
  void command_finished(const Issued& issued) override { fetcher_.command_finished(issued); }

  /// Books its cycles up to now.
  void book();

 private:
  enum class State : uint8_t { idle, issuing, awaiting_room };

  bool has_room_for(const Issued& issued) const;
  void add(std::unique_ptr<Issued> issued);
  void enter(State state);
  void decode_next();
  void issue();

  Context& context_;
  CommandSource& fetcher_;
  const std::vector<CommandSink*>& tiles_;
  int32_t unit_;

  State state_ = State::idle;
  int64_t booked_cycle_ = 0;
  int32_t offered_unit_ = 0;  // Whom it last offered a command.
  std::deque<std::unique_ptr<Issued>> buffer_;
  int64_t buffered_bytes_ = 0;
  std::unique_ptr<Issued> held_back_;
};

}  // namespace tosim
