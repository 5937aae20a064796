// Feeds the tiles' queues from the command stream, and runs branches and repeats itself.
//
// Commands issue in stream order, one every `issue_cycles`, once their bytes have arrived and their
// queue has room. It knows a command only from those bytes, and a long one first takes further
// cycles to decode. A branch, a repeat and the end of the stream are barriers: they wait until
// every command is finished and no fetch is in flight.
//
// Where groups of tiles have processors of their own, it leaves decoding and issuing to those.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "sim/timing/control/fetch_unit.h"
#include "sim/timing/control/group_processor.h"
#include "sim/timing/control/semaphores.h"

namespace tosim {

/// What the command processor needs beyond its ports.
class StreamHost {
 public:
  virtual ~StreamHost() = default;
  /// Checks a command that is about to issue, and settles which layer the books charge for it.
  virtual void admit(Issued& issued) = 0;
  /// For the books alone: the layer of a command that has not arrived yet.
  virtual int32_t layer_at(int64_t offset) const = 0;
};

/// What a run is started with.
struct Launch {
  StreamPlace stream;
  int64_t most_inferences = 1;
  int64_t loop_limit = 0;  ///< How often one branch may go back in an inference.
};

class CommandProcessor final : public CommandSource {
 public:
  CommandProcessor(Context& context, StreamHost& host, Target& memory, const Launch& launch);

  /// Call it for each tile in turn, before the first event.
  void connect_tile(CommandSink& queues) { tiles_.push_back(&queues); }
  /// The processor that issues to a tile.
  CommandSource& source_for(int32_t tile);
  Semaphores& semaphores() { return semaphores_; }
  const Semaphores& semaphores() const { return semaphores_; }

  void command_accepted() override;
  void command_finished(const Issued& issued) override;

  /// When the last command was finished; none until then.
  std::optional<int64_t> end_cycle() const { return end_cycle_; }
  /// The branch or repeat at which it stands, if any.
  const Issued* next() const { return next_.get(); }
  double fraction_done() const;

 private:
  enum class State : uint8_t {
    launching,
    issuing,
    awaiting_command,    ///< Its bytes have not arrived.
    awaiting_room,       ///< Its queue is full.
    draining,            ///< At a barrier.
    awaiting_condition,  ///< At a branch, whose byte has not arrived.
    ended,
  };

  static std::optional<Stall> stall_in(State state);
  void enter(State state);
  void note_on_chain(Stall stall);
  int64_t served_cycles() const;
  bool is_drained() const { return unfinished_commands_ == 0 && !fetch_.is_reading(); }

  void proceed();
  void proceed_in_this_cycle();
  bool decode_next();
  void issue_to_tile();
  void run_branch(const BranchCommand& branch);
  void run_repeat(const RepeatCommand& repeat);
  void finish_stream();
  /// Both count the next command as issued, and go on after it or at `target`.
  void pass_barrier(const std::optional<JumpTarget>& target);
  void count_issue(int64_t cycles);
  void stay_busy_for(int64_t cycles);

  Context& context_;
  StreamHost& host_;
  Launch launch_;
  FetchUnit fetch_;
  Semaphores semaphores_;
  std::vector<CommandSink*> tiles_;
  std::deque<GroupProcessor> groups_;

  State state_ = State::launching;
  int64_t stall_start_cycle_ = 0;    // Since when it has been busy, or stalled for the same cause.
  int64_t served_before_stall_ = 0;  // For how long the stream's memory had served by then.
  int32_t offered_unit_ = 0;         // Whom it last offered a command.
  bool will_proceed_ = true;         // Whether a call of proceed() is in the event queue.
  std::optional<int64_t> end_cycle_;

  int64_t next_index_ = 0;  // Of the next command, and where it starts and ends in the stream.
  int64_t next_offset_ = 0;
  int64_t next_end_ = 0;
  std::unique_ptr<Issued> next_;  // Null until it has been decoded.

  int64_t unfinished_commands_ = 0;
  std::map<int64_t, int64_t> backward_jumps_;  // Of each branch, in this inference.
  int64_t repeats_ = 0;                        // Of the repeat command that it is inside.
  int64_t inferences_ = 0;
};

}  // namespace tosim
