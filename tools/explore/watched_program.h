// Another program, whose output is read while it runs. For as long as it is watched, a signal that
// would end this process is held back, so that the caller can first undo what the program began.
// The program has a process group of its own, and so does not get a terminal's Ctrl-C.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <string>
#include <vector>

namespace tosim {

class WatchedProgram {
 public:
  /// Finds the program on the PATH, and uses no shell.
  explicit WatchedProgram(std::vector<std::string> words);
  WatchedProgram(const WatchedProgram&) = delete;
  /// Kills the program if it still runs.
  ~WatchedProgram();

  bool has_started() const { return process_ > 0; }
  /// Waits a moment for output. False once the program has closed it.
  bool read_more();
  /// Both of its streams.
  const std::string& output() const { return output_; }
  bool wait_for_success();

  bool is_interrupted() const;
  /// Kills the program, and lets the signal that was held back end this process.
  [[noreturn]] void end_by_interrupt();

 private:
  void stop();

  sigset_t held_{};
  sigset_t earlier_mask_{};
  pid_t process_ = -1;
  int pipe_ = -1;
  std::string output_;
};

}  // namespace tosim
