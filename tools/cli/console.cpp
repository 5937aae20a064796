#include "tools/cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "model/base/error.h"

namespace tosim::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDraw{400};
constexpr std::chrono::milliseconds kRedraw{100};
constexpr int kBarWidth = 24;

/// Names come from users' files, and must not reach the terminal as escape sequences.
bool write_text(std::FILE* stream, std::string text) {
  const auto is_control = [](unsigned char c) {
    return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f;
  };
  std::replace_if(text.begin(), text.end(), is_control, '?');
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

std::string time_left(double seconds) {
  if (seconds < 100) return fmt::format(", {:.0f} s left", seconds);
  if (seconds < 6000) return fmt::format(", {:.0f} min left", seconds / 60);
  return fmt::format(", {:.1f} h left", seconds / 3600);
}

}  // namespace

void print(std::string_view text) {
  if (!write_text(stdout, std::string(text))) {
    fail(Failure::bad_input, "cannot write to standard output: {}", std::strerror(errno));
  }
}

void print_note(const std::string& note) { write_text(stderr, "tosim: note: " + note + "\n"); }

void print_news(const std::string& line) { write_text(stderr, line + "\n"); }

void print_error(const std::string& message) {
  write_text(stderr, "tosim: error: " + message + "\n");
}

ProgressLine::ProgressLine()
    : on_terminal_(isatty(STDERR_FILENO) != 0), next_draw_(Clock::now() + kFirstDraw) {}

ProgressLine::~ProgressLine() { clear(); }

void ProgressLine::update(std::string_view label, double done) {
  if (!on_terminal_) return;
  const Clock::time_point now = Clock::now();
  if (label != label_) {
    label_ = label;
    label_start_ = now;
  }
  if (now < next_draw_) return;
  next_draw_ = now + kRedraw;

  done = std::clamp(done, 0.0, 1.0);
  const double seconds = std::chrono::duration<double>(now - label_start_).count();
  const bool can_predict = done > 0.01 && seconds > 1;
  const std::string bar(static_cast<size_t>(done * kBarWidth), '#');
  std::fputs("\r", stderr);
  write_text(stderr, fmt::format("{} [{:<{}}] {:3.0f}%{}", label, bar, kBarWidth, 100 * done,
                                 can_predict ? time_left(seconds * (1 - done) / done) : ""));
  std::fputs("\x1b[K", stderr);
  shown_ = true;
}

void ProgressLine::clear() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
  shown_ = false;
}

}  // namespace tosim::cli
