#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <string>

namespace tosim {

class Worker;

/// Jobs in forked processes, since SystemC has one kernel in a process and a job may crash. A
/// worker is started when a job finds none free, and takes one job after another.
class WorkerPool {
 public:
  /// Runs in a worker, which sees the caller's memory as it was when that worker started.
  using Work = std::function<std::string(const std::string& request)>;
  /// A job whose worker has died has no result, and `text` says how it ended.
  using OnResult = std::function<void(int64_t job, bool has_result, const std::string& text)>;

  /// With 0 workers, there is one on each core.
  WorkerPool(int64_t workers, Work work);
  ~WorkerPool();

  bool has_room() const { return busy_count() < most_workers_; }
  bool is_idle() const { return busy_count() == 0; }
  void give(int64_t job, const std::string& request);
  /// Reports the jobs that have ended. If it may, it waits a twentieth of a second for one.
  void collect(const OnResult& on_result, bool may_wait = true);

 private:
  int64_t busy_count() const;

  int64_t most_workers_;
  Work work_;
  std::list<Worker> workers_;
};

/// Numbered jobs for a pool.
struct Jobs {
  int64_t count = 0;
  int64_t workers = 0;  ///< 0 for one on each core.
  /// Runs in a worker, which takes one job after another.
  std::function<std::string(int64_t job)> work;
  /// These two run in the caller, and may throw, which stops the workers.
  WorkerPool::OnResult on_result;
  std::function<void()> on_tick = [] {};  ///< At least ten times a second.
};

void run_jobs(const Jobs& jobs);

}  // namespace tosim
