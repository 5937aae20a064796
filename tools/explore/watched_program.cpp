#include "tools/explore/watched_program.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "model/base/error.h"

namespace tosim {
namespace {

constexpr std::array kEndingSignals = {SIGINT, SIGTERM, SIGHUP};

/// As under nohup.
bool is_ignored(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

/// Gives the process, or -1.
pid_t spawn(std::vector<std::string>& words, int output, const sigset_t& mask) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, output, stream);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  pid_t process = -1;
  const int error =
      posix_spawnp(&process, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? process : -1;
}

}  // namespace

WatchedProgram::WatchedProgram(std::vector<std::string> words) {
  sigemptyset(&held_);
  for (const int signal : kEndingSignals) {
    if (!is_ignored(signal)) sigaddset(&held_, signal);
  }
  sigprocmask(SIG_BLOCK, &held_, &earlier_mask_);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  process_ = spawn(words, ends[1], earlier_mask_);
  close(ends[1]);
  pipe_ = ends[0];
}

WatchedProgram::~WatchedProgram() {
  stop();
  if (pipe_ >= 0) close(pipe_);
}

bool WatchedProgram::read_more() {
  constexpr int kMomentMilliseconds = 100;
  pollfd wanted{.fd = pipe_, .events = POLLIN};
  if (poll(&wanted, 1, kMomentMilliseconds) <= 0) return true;
  std::array<char, 4096> buffer{};
  const ssize_t count = read(pipe_, buffer.data(), buffer.size());
  if (count > 0) output_.append(buffer.data(), count);
  return count > 0;
}

bool WatchedProgram::wait_for_success() {
  int status = 0;
  const bool has_ended = waitpid(std::exchange(process_, -1), &status, 0) > 0;
  return has_ended && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool WatchedProgram::is_interrupted() const {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(kEndingSignals, [&](int signal) {
    return sigismember(&held_, signal) == 1 && sigismember(&pending, signal) == 1;
  });
}

void WatchedProgram::end_by_interrupt() {
  stop();
  fail(Failure::bad_input, "interrupted");  // Only if the process was started with it blocked.
}

void WatchedProgram::stop() {
  if (process_ > 0) {
    kill(-process_, SIGKILL);
    waitpid(std::exchange(process_, -1), nullptr, 0);
  }
  sigprocmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

}  // namespace tosim
