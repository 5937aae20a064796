#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sim/timing/burst.h"

namespace tosim {

/// A command with its place in the stream.
struct Issued {
  int64_t index = 0;
  Command command;
};

class Unit;

/// What a unit needs from the rest of the NPU.
class UnitHost {
 public:
  virtual ~UnitHost() = default;
  virtual Unit& unit(Queue queue) = 0;
  /// Applies the command's effect on memory.
  virtual void execute(const Issued& issued) = 0;
  virtual void read_sram(int32_t tile, int64_t address, std::span<uint8_t> bytes) = 0;
  /// A command has left a queue; `is_done` once it has also retired.
  virtual void notice(const Unit& unit, bool is_done) = 0;
};

/// A queue, its semaphore, and the books of its cycles. Subclasses do the work.
class Unit : protected Sleeper {
 public:
  Unit(Context& context, UnitHost& host, Queue queue);

  bool is_full() const {
    return std::ssize(waiting_) >= context_.config.command_processor.queue_depth;
  }
  /// Takes a command, which the unit sees from `visible_cycle`.
  void push(std::unique_ptr<Issued> issued, int64_t visible_cycle);
  void clear_semaphore();
  /// The wait that holds the queue up, if any.
  const Issued* blocked_at() const { return is_blocked_ ? waiting_.front().issued.get() : nullptr; }
  int64_t signal_count() const { return count_; }
  /// Books the cycles since it last did anything.
  void book_until(int64_t cycle);

 protected:
  /// A command from its start until it retires.
  struct Job {
    std::unique_ptr<Issued> issued;
    int64_t start_cycle = 0;
    int64_t release_cycle = -1;  ///< When it stopped occupying the unit.
    EventCounts counts;
    std::string_view operation;
    Stall tail_stall = Stall::drain;  ///< What holds it up after that.
    int64_t pending = 1;              ///< It can retire when this is 0.
    int64_t signals = 0;              ///< That follow it.
  };
  enum Reason : int32_t { look, count_up, first_own_reason };

  virtual void start(Job& job) = 0;
  virtual void resume(int32_t reason, int32_t detail) = 0;

  /// Ends the newest job's occupation of the unit, of which so many cycles were a stall.
  void release(Stall cause, int64_t stall_cycles);
  /// Counts down the job's `pending`.
  void advance_job(Job& job);

  Context& context_;
  UnitHost& host_;
  Queue queue_;
  int32_t number_;        ///< An index into Statistics::units.
  std::deque<Job> jobs_;  ///< Those that have not retired, oldest first.
  int64_t retired_count_ = 0;

 private:
  struct Waiting {
    std::unique_ptr<Issued> issued;
    int64_t visible_cycle;
  };

  void wake(int32_t reason, int32_t detail) final;
  void take_commands();
  bool pass_wait(const Issued& issued, const WaitCommand& wait);
  void send_signal();

  std::deque<Waiting> waiting_;
  bool is_occupied_ = false;
  bool is_blocked_ = false;
  bool will_look_ = false;
  int64_t booked_cycle_ = 0;
  Span tail_;  // The stall of the newest job after its release; it ends when that retires.

  int64_t count_ = 0;
  int32_t epoch_ = 0;  // Signals on their way at a barrier must not count after it.
  std::vector<Unit*> waiters_;
  Wakeup last_work_;
  std::deque<Wakeup> signals_on_their_way_;
  Wakeup last_signal_;
};

}  // namespace tosim
