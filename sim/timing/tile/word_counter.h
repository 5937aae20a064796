// Counts the SRAM accesses of one operand in one step. The operand passes through a buffer, so each
// distinct word is accessed once, however many elements or windows share it. Padding is not read.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/cost/folds.h"
#include "sim/timing/tile/bank_layout.h"

namespace tosim {

/// How many accesses each bank gets. They are floats because a step may take a share of them.
struct BankLoad {
  std::vector<float> accesses;
  int64_t words = 0;

  void clear() {
    accesses.clear();
    words = 0;
  }
};

/// The part of a window's inputs that one step reads. A step may start and end in the middle of a
/// kernel position, so the first and the last of those have channels of their own.
struct WindowReads {
  Interval positions;
  Interval kernel_positions;
  Interval first_channels;
  Interval middle_channels;
  Interval last_channels;
};

/// So many things, each `stride` bytes after the last.
struct Repeats {
  int64_t count = 1;
  int64_t stride = 0;
};

class WordCounter {
 public:
  explicit WordCounter(const BankLayout& layout) : layout_(layout) {}

  void add_run(int64_t address, int64_t bytes) {
    const int64_t first = layout_.word_bytes().quotient(address);
    const int64_t end = layout_.word_bytes().rounded_up(address + bytes);
    if (!runs_.empty() && first >= runs_.back().first && first <= runs_.back().end) {
      runs_.back().end = std::max(runs_.back().end, end);
    } else {
      runs_.push_back({.first = first, .end = end});
    }
  }
  /// `count` elements of `bytes` each, `stride` apart.
  void add_elements(int64_t address, int64_t count, int64_t stride, int64_t bytes);
  /// The same along two axes.
  void add_rows(int64_t address, const Repeats& rows, const Repeats& columns, int64_t bytes);
  /// The elements `range` of a strided array, counted in row-major order.
  void add_strided(int64_t address, const Dims& shape, const Dims& strides, Interval range,
                   int64_t bytes);
  void add_window_inputs(const Window& window, const WindowReads& reads, int64_t bytes);

  /// Adds the distinct words so far to `load`, and starts on the next operand.
  void count_into(BankLoad& load);

 private:
  struct WordRun {
    int64_t first = 0;
    int64_t end = 0;
  };

  void add_runs(int64_t address, int64_t count, int64_t stride, int64_t bytes);
  void add_kernel_position(const Window& window, Interval positions, int64_t kernel_position,
                           Interval channels, int64_t bytes);

  BankLayout layout_;
  std::vector<WordRun> runs_;
};

}  // namespace tosim
