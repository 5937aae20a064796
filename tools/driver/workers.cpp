#include "tools/driver/workers.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "model/base/cores.h"
#include "model/base/error.h"

namespace tosim {
namespace {

bool receive(int socket, void* data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = read(socket, static_cast<char*>(data) + done, size - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

bool receive_text(int socket, std::string& text) {
  size_t size = 0;
  if (!receive(socket, &size, sizeof size)) return false;
  text.resize(size);
  return receive(socket, text.data(), size);
}

/// A failure shows at the other end, or at the next receive, as a closed socket.
void send_text(int socket, const std::string& text) {
  const size_t size = text.size();
  const std::string message = std::string(reinterpret_cast<const char*>(&size), sizeof size) + text;
  for (size_t done = 0; done < message.size();) {
    const ssize_t count = send(socket, &message[done], message.size() - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    done += std::max<ssize_t>(count, 0);
  }
}

[[noreturn]] void serve(int socket, const WorkerPool::Work& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_IGN);  // The caller decides what an interrupt means.
  try {
    for (std::string request; receive_text(socket, request);) send_text(socket, work(request));
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

class Worker {
 public:
  explicit Worker(const WorkerPool::Work& work) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) process_ = fork();
    if (process_ < 0)
      fail(Failure::bad_input, "cannot start a worker process: {}", std::strerror(errno));
    if (process_ == 0) {
      close(ends[0]);
      serve(ends[1], work);
    }
    close(ends[1]);
    socket = ends[0];
  }
  Worker(const Worker&) = delete;
  ~Worker() {
    close(socket);
    if (process_ > 0) kill(process_, SIGKILL);
    reap();
  }

  /// Gives the result, or else how the worker ended.
  bool take(std::string& text) {
    if (receive_text(socket, text)) return true;
    const int status = reap();
    text = WIFSIGNALED(status) ? fmt::format("crashed: {}", strsignal(WTERMSIG(status)))
                               : "crashed: out of memory, or an internal error";
    return false;
  }

  int socket = -1;
  std::optional<int64_t> job;

 private:
  int reap() {
    int status = 0;
    if (process_ > 0) waitpid(std::exchange(process_, -1), &status, 0);
    return status;
  }

  pid_t process_ = -1;
};

WorkerPool::WorkerPool(int64_t workers, Work work)
    : most_workers_(workers > 0 ? workers : usable_cores()), work_(std::move(work)) {}

WorkerPool::~WorkerPool() = default;

int64_t WorkerPool::busy_count() const {
  return std::ranges::count_if(workers_, [](const Worker& each) { return each.job.has_value(); });
}

void WorkerPool::give(int64_t job, const std::string& request) {
  const auto free = std::ranges::find_if(workers_, [](const Worker& each) { return !each.job; });
  Worker& worker = free != workers_.end() ? *free : workers_.emplace_back(work_);
  worker.job = job;
  send_text(worker.socket, request);
}

void WorkerPool::collect(const OnResult& on_result, bool may_wait) {
  constexpr int kTickMilliseconds = 50;
  std::vector<pollfd> sockets;
  for (const Worker& worker : workers_) sockets.push_back({.fd = worker.socket, .events = POLLIN});
  if (poll(sockets.data(), sockets.size(), may_wait ? kTickMilliseconds : 0) <= 0) return;
  auto next = workers_.begin();
  for (const pollfd& socket : sockets) {
    const auto worker = next++;
    if (socket.revents == 0) continue;
    std::string text;
    const bool has_result = worker->take(text);
    const std::optional<int64_t> job = std::exchange(worker->job, std::nullopt);
    if (!has_result) workers_.erase(worker);
    if (job) on_result(*job, has_result, text);
  }
}

void run_jobs(const Jobs& jobs) {
  WorkerPool pool(jobs.workers,
                  [&](const std::string& request) { return jobs.work(std::stoll(request)); });
  for (int64_t next = 0; next < jobs.count || !pool.is_idle(); jobs.on_tick()) {
    for (; next < jobs.count && pool.has_room(); ++next) pool.give(next, std::to_string(next));
    pool.collect(jobs.on_result);
  }
}

}  // namespace tosim
