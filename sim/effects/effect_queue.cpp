#include "sim/effects/effect_queue.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace tosim {
namespace {

/// Waking a thread costs more than most commands, so they are handed over in batches.
constexpr size_t kBatchCommands = 32;
constexpr size_t kMostBatches = 64;

using Batch = std::vector<std::pair<int64_t, Command>>;

}  // namespace

class EffectQueue::State {
 public:
  State(Executor& executor, std::function<void()> while_waiting)
      : executor_(executor), while_waiting_(std::move(while_waiting)) {}

  double fraction_applied() const { return (applied_ + 1) / (given_ + 1); }

  void push(int64_t index, const Command& command) {
    filling_.reserve(kBatchCommands);
    filling_.emplace_back(index, command);
    if (filling_.size() < kBatchCommands) return;
    const std::unique_lock lock = wait_for_fewer_than(kMostBatches);
    batches_.push_back(std::exchange(filling_, {}));
    ++given_;
    changed_.notify_all();
    if (!worker_.joinable())
      worker_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  }

  void drain() {
    const std::unique_lock lock = wait_for_fewer_than(1);
    for (const auto& [index, command] : std::exchange(filling_, {}))
      executor_.execute(index, command);
  }

 private:
  std::unique_lock<std::mutex> wait_for_fewer_than(size_t batches) {
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, std::chrono::milliseconds(50),
                              [&] { return failure_ || batches_.size() < batches; }))
      while_waiting_();
    if (failure_) std::rethrow_exception(failure_);
    return lock;
  }

  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!failure_ && changed_.wait(lock, stop, [&] { return !batches_.empty(); })) {
      const Batch& batch = batches_.front();
      std::exception_ptr failure;
      lock.unlock();
      try {
        for (const auto& [index, command] : batch) {
          if (stop.stop_requested()) return;
          executor_.execute(index, command);
        }
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      failure_ = failure;
      batches_.pop_front();
      applied_ += 1;
      changed_.notify_all();
    }
  }

  Executor& executor_;
  std::function<void()> while_waiting_;
  double given_ = 0;  // Both count batches.
  std::atomic<double> applied_ = 0;
  Batch filling_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Batch> batches_;  // The first stays until it has been applied.
  std::exception_ptr failure_;
  std::jthread worker_;  // Last, so that it ends before the rest goes.
};

EffectQueue::EffectQueue(Executor& executor, std::function<void()> while_waiting)
    : state_(std::make_unique<State>(executor, std::move(while_waiting))) {}
EffectQueue::~EffectQueue() = default;

void EffectQueue::push(int64_t index, const Command& command) { state_->push(index, command); }
void EffectQueue::drain() { state_->drain(); }
double EffectQueue::fraction_applied() const { return state_->fraction_applied(); }

}  // namespace tosim
