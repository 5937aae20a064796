#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace tosim::cli {

/// Writes to standard output. A failure to write is an Error, so it cannot pass for success.
/// Here and below, control characters other than tabs and line ends are shown as '?'.
void print(std::string_view text);

/// Writes "tosim: note: ..." to standard error.
void print_note(const std::string& note);

/// Writes a line of progress to standard error.
void print_news(const std::string& line);

/// Writes "tosim: error: ..." to standard error.
void print_error(const std::string& message);

/// One line on standard error that is rewritten as work goes on, and erased at the end. It shows
/// only on a terminal, and only once the work has taken long enough to notice.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Shows `label`, a bar and the time left; `done` runs from 0 to 1. It is cheap to call often.
  void update(std::string_view label, double done);
  /// Erases the line, so that something else can be printed.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool shown_ = false;
  std::string label_;
  Clock::time_point label_start_;
  Clock::time_point next_draw_;
};

}  // namespace tosim::cli
