#include "sim/effects/computations.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "sim/effects/command_parts.h"

namespace tosim {
namespace {

/// Handing a computation to another core costs about as much as this many of its terms.
constexpr int64_t kLeastSharedTerms = 20'000;
/// Waking a thread takes longer than most computations, so it sleeps only after it has found no
/// work for this long.
constexpr std::chrono::microseconds kPollingTime(300);
/// The others sleep at once, so that a host of many cores does not spend them all on waiting.
constexpr int64_t kMostPollingWorkers = 3;

template <typename Condition>
void poll_for(const Condition& is_met) {
  if (is_met()) return;
  const auto deadline = std::chrono::steady_clock::now() + kPollingTime;
  while (!is_met() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

struct Computation {
  int64_t number = 0;  // In the order of their starts.
  int64_t index = 0;
  Command command;
  std::vector<Command> parts;  // Empty if it is not cut.
  int64_t taken_parts = 0;
  int64_t applied_parts = 0;
  Computation* next_of_unit = nullptr;
  std::exception_ptr failure;
  std::atomic<bool> is_done = false;

  int64_t part_count() const { return std::max<int64_t>(1, std::ssize(parts)); }
};

}  // namespace

class Computations::State {
 public:
  State(Executor& executor, int64_t tiles, int64_t threads)
      : executor_(executor),
        threads_(threads),
        most_parts_(threads / tiles),
        units_(tiles * kFirstDmaUnit) {}

  ~State() {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
    work_came_.notify_all();
  }

  void start(int64_t index, const Command& command) {
    executor_.sram(command.queue.tile);  // It is mapped on its first use.
    std::deque<Computation>& unit = unit_of(command.queue);
    Computation* const previous = unit.empty() ? nullptr : &unit.back();
    Computation& computation = unit.emplace_back();
    computation.number = started_++;
    computation.index = index;
    const bool may_begin = previous == nullptr || previous->is_done;
    if (may_begin && (threads_ == 1 || term_count(command) < kLeastSharedTerms)) {
      computation.failure = try_to_apply(index, command);
      computation.is_done = true;
      return;
    }
    computation.command = command;
    computation.parts = cut_into_parts(command, most_parts_);
    const std::scoped_lock lock(mutex_);
    if (idle_workers_ < std::ssize(ready_) + computation.part_count()) add_worker();
    if (previous != nullptr && !previous->is_done) {
      previous->next_of_unit = &computation;
    } else {
      make_ready(computation);
    }
  }

  void finish(Queue queue) {
    std::deque<Computation>& unit = unit_of(queue);
    help_until(unit.front().is_done);
    if (unit.front().failure) throw_earliest_failure();
    unit.pop_front();
  }

 private:
  std::deque<Computation>& unit_of(Queue queue) {
    return units_[queue.tile * kFirstDmaUnit + queue.unit];
  }

  std::exception_ptr try_to_apply(int64_t index, const Command& command) {
    try {
      executor_.apply(index, command);
    } catch (...) {
      return std::current_exception();
    }
    return nullptr;
  }

  /// These two need the lock.
  void add_worker() {
    if (std::ssize(workers_) + 1 >= threads_) return;
    try {
      workers_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      threads_ = std::ssize(workers_) + 1;  // The host allows no more, and these will do.
    }
  }
  void make_ready(Computation& computation) {
    ready_.push_back(&computation);
    has_ready_ = true;
    for (int64_t part = 0; part < computation.part_count(); ++part) work_came_.notify_one();
  }

  void work() {
    const auto has_news = [this] { return is_stopping_ || has_ready_; };
    std::unique_lock lock(mutex_);
    while (true) {
      ++idle_workers_;
      if (!has_news() && polling_workers_ < kMostPollingWorkers) {
        ++polling_workers_;
        lock.unlock();
        poll_for(has_news);
        lock.lock();
        --polling_workers_;
      }
      work_came_.wait(lock, has_news);
      --idle_workers_;
      if (is_stopping_) return;
      apply_next_part(lock);
    }
  }

  void help_until(const std::atomic<bool>& is_over) {
    const auto has_news = [&] { return is_over || has_ready_; };
    while (!is_over) {
      poll_for(has_news);
      if (is_over) return;
      std::unique_lock lock(mutex_);
      one_finished_.wait(lock, has_news);
      if (!is_over) apply_next_part(lock);
    }
  }

  void apply_next_part(std::unique_lock<std::mutex>& lock) {
    Computation& computation = *ready_.front();
    const int64_t part = computation.taken_parts++;
    if (computation.taken_parts == computation.part_count()) ready_.pop_front();
    has_ready_ = !ready_.empty();

    lock.unlock();
    const Command& command =
        computation.parts.empty() ? computation.command : computation.parts[part];
    const std::exception_ptr failure = try_to_apply(computation.index, command);
    lock.lock();

    if (failure) computation.failure = failure;
    ++computation.applied_parts;
    if (computation.applied_parts < computation.part_count()) return;
    if (computation.next_of_unit != nullptr) make_ready(*computation.next_of_unit);
    computation.is_done = true;  // It may be gone from here on.
    one_finished_.notify_one();
  }

  [[noreturn]] void throw_earliest_failure() {
    const Computation* earliest = nullptr;
    for (const std::deque<Computation>& unit : units_) {
      for (const Computation& computation : unit) {
        help_until(computation.is_done);
        if (computation.failure && (earliest == nullptr || computation.number < earliest->number))
          earliest = &computation;
      }
    }
    ensure(earliest != nullptr, "a computation has failed");
    // Only the whole command can name the first element that fails.
    if (!earliest->parts.empty()) executor_.apply(earliest->index, earliest->command);
    std::rethrow_exception(earliest->failure);
  }

  Executor& executor_;
  int64_t threads_;
  int64_t most_parts_;
  int64_t started_ = 0;
  std::vector<std::deque<Computation>> units_;  // Those that have not been finished, oldest first.

  std::mutex mutex_;
  std::condition_variable work_came_;     // For the workers.
  std::condition_variable one_finished_;  // For the caller's thread.
  int64_t idle_workers_ = 0;
  int64_t polling_workers_ = 0;
  std::deque<Computation*> ready_;  // Those with a part that a thread may take.
  std::atomic<bool> has_ready_ = false;
  std::atomic<bool> is_stopping_ = false;
  std::vector<std::jthread> workers_;  // Last, so that they end before the rest goes.
};

Computations::Computations(Executor& executor, int64_t tiles, int64_t threads)
    : state_(std::make_unique<State>(executor, tiles, threads)) {}
Computations::~Computations() = default;

void Computations::start(int64_t index, const Command& command) { state_->start(index, command); }
void Computations::finish(Queue queue) { state_->finish(queue); }

}  // namespace tosim
