#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "sim/timing/unit.h"

namespace tosim {

/// What the command processor needs from the rest of the NPU.
class StreamHost {
 public:
  virtual ~StreamHost() = default;
  virtual Unit& unit(Queue queue) = 0;
  /// Checks a command that is about to issue.
  virtual void admit(const Issued& issued) = 0;
  virtual bool read_condition(int64_t address) = 0;
  virtual void clear_semaphores() = 0;
};

/// Fetches the stream, feeds the queues, and runs branches and repeats itself.
class CommandProcessor final : private Sleeper, private Requester {
 public:
  CommandProcessor(Context& context, StreamHost& host, Receiver& interconnect,
                   const Program& program, int64_t loop_limit);

  /// A command has left the unit's queue, or is done with.
  void notice(const Unit& unit, bool is_done);

  /// When the last command had been issued and was done with; none until then.
  std::optional<int64_t> end_cycle() const { return end_cycle_; }
  /// The command that it cannot issue yet, if any.
  const Issued* next() const { return next_.get(); }
  double fraction_done() const;

 private:
  struct Fetch {
    int64_t end_offset;
    bool has_arrived;
    EventCounts counts;
  };

  void wake(int32_t reason, int32_t detail) override;
  void land(Burst& burst) override;
  void retry();
  void read_dram(int64_t address, int64_t bytes, int64_t end_offset);
  void fetch_ahead(int64_t needed_offset);
  std::optional<Stall> try_issue();
  std::optional<Stall> run_control();
  void jump(const JumpTarget& target);
  void book(std::optional<Stall> state);

  Context& context_;
  StreamHost& host_;
  Receiver& interconnect_;
  const Program& program_;
  int64_t loop_limit_;

  int64_t index_ = 0;  // Of the next command, and where it starts and ends in the stream.
  int64_t offset_ = 0;
  int64_t end_offset_ = 0;
  std::unique_ptr<Issued> next_;
  int32_t layer_ = 0;
  int64_t asked_offset_ = 0;
  int64_t arrived_offset_ = 0;
  std::deque<Fetch> fetches_;
  int64_t landed_count_ = 0;
  bool has_asked_condition_ = false;

  int64_t unfinished_ = 0;  // Commands in the units.
  const Unit* awaited_ = nullptr;
  bool is_due_ = true;  // Whether it is on the agenda.
  std::map<int64_t, int64_t> loop_counts_;
  int64_t repeats_ = 0;
  int64_t inferences_ = 0;
  Span span_;
  std::optional<int64_t> end_cycle_;
};

}  // namespace tosim
