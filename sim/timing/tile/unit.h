// What every unit of a tile has: an in-order queue of commands, and the books of its cycles.
//
// A unit takes commands from its queue only while no command occupies it. A wait leaves the queue
// when its semaphore has reached the count. A signal leaves at once, and is sent when the commands
// before it have retired. Other work occupies the unit, is released, and retires some time later,
// but never before an earlier command. So one command's latency overlaps the next ones.
#pragma once

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>

#include "sim/books/transfer_books.h"
#include "sim/timing/context.h"
#include "sim/timing/control/ports.h"
#include "sim/timing/datapath.h"
#include "sim/timing/transfer.h"

namespace tosim {

/// What a tile's units are joined to. All must outlive them.
struct TilePorts {
  CommandSource& command_processor;
  SemaphorePort& semaphores;
  Target& interconnect;
  Datapath& datapath;
};

class Unit : private Waiter {
 public:
  Unit(Context& context, const TilePorts& ports, Queue queue);

  /// As CommandSink::offer(). The unit sees a command `issue_cycles` after it has entered the
  /// queue.
  bool offer(std::unique_ptr<Issued> issued);

  /// For the report of a deadlock: the wait at which it stands, and the command that has found no
  /// room in its queue. Either may be null.
  const Issued* blocking_wait() const;
  const Issued* held_back() const { return held_back_.get(); }

  /// Books the cycles since it last had a command at work or stood at a wait.
  void book_until(int64_t cycle);

 protected:
  /// A command from its start until it retires.
  struct Job {
    std::unique_ptr<Issued> issued;
    std::string_view operation;  ///< As traces name it.
    Account account;
    ChainWork* work = nullptr;  ///< What the critical path knows of it.
    std::optional<TransferBooks> transfer;
    int64_t start_cycle = 0;
    int64_t release_cycle = 0;
    Stall tail_stall = Stall::drain;  ///< What it waits for between its release and its retiring.
    int64_t unfinished_parts = 1;     ///< Itself, and each of its chunks that is in flight.
    int64_t following_signals = 0;
  };

  struct StallCycles {
    Stall cause = Stall::drain;
    int64_t cycles = 0;
  };

  /// The job occupies the unit until release().
  virtual void start(Job& job) = 0;
  /// Frees the unit of its newest job, of whose cycles these were stalls.
  void release(std::initializer_list<StallCycles> stalls);
  /// Retires the jobs that this leaves with nothing unfinished.
  void finish_part(Job& job);

  Job& newest_job() { return jobs_.back(); }

  Context& context_;
  TilePorts ports_;
  Queue queue_;
  int32_t number_;  ///< An index into Statistics::units.

 private:
  enum class State : uint8_t {
    empty,      ///< Its queue is, though earlier jobs may still be retiring.
    expecting,  ///< It cannot see the queue's first command yet.
    at_wait,
    occupied,
  };
  struct QueuedCommand {
    std::unique_ptr<Issued> issued;
    int64_t visible_cycle = 0;
  };

  bool is_full() const;
  void enqueue(std::unique_ptr<Issued> issued);
  std::unique_ptr<Issued> dequeue();
  void note_depth();
  void look_for_room();
  void admit_held_back();

  void see_command();
  void take_commands();
  void take_wait(const WaitCommand& wait);
  void take_signal();
  void take_work();
  void semaphore_reached() override;
  void leave_wait();
  void retire(const Job& job);
  void report_finished(const Issued& issued);

  State state_ = State::empty;
  std::deque<QueuedCommand> commands_;
  std::unique_ptr<Issued> held_back_;
  bool will_admit_ = false;  // Whether a call of admit_held_back() is in the event queue.
  std::deque<Job> jobs_;     // Those that have not retired, oldest first.

  int64_t booked_cycle_ = 0;
  Span tail_;  // The newest job's stall after its release. It ends when the last job retires.
};

}  // namespace tosim
