#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "model/config/config.h"
#include "model/isa/command.h"
#include "sim/timing/divisor.h"

namespace tosim {

/// How many accesses each bank gets.
struct BankLoad {
  std::vector<float> accesses;
  int64_t words = 0;

  void clear() {
    accesses.clear();
    words = 0;
  }
};

/// Finds the distinct words that runs of bytes touch, and their banks.
class WordCounter {
 public:
  explicit WordCounter(const Config::Sram& sram);

  /// Calls `visit(bank)` for each word from `word` up to `end`.
  template <typename Visit>
  [[gnu::always_inline]] void for_each_bank(int64_t word, int64_t end, const Visit& visit) const {
    for (; word < end; ++word) {
      const int64_t unit = interleave_.quotient(word);
      visit(banks_.remainder(skew_ ? unit + banks_.quotient(unit) : unit));
    }
  }
  const Divisor& word_bytes() const { return word_bytes_; }
  const Divisor& round_words() const { return round_words_; }
  int64_t interleave_words() const { return interleave_.value(); }

  void add_run(int64_t address, int64_t bytes) {
    const int64_t first = word_bytes_.quotient(address);
    const int64_t end = word_bytes_.quotient(address + bytes - 1) + 1;
    if (!runs_.empty() && first >= runs_.back().first && first <= runs_.back().second) {
      runs_.back().second = std::max(runs_.back().second, end);
    } else {
      runs_.emplace_back(first, end);
    }
  }
  /// `count` elements of `bytes` each, `stride` apart.
  void add_elements(int64_t address, int64_t count, int64_t stride, int64_t bytes);
  /// Adds the words of one operand's runs to `load`, and starts on the next operand.
  void count_into(BankLoad& load);

 private:
  Divisor word_bytes_;
  Divisor interleave_;
  Divisor banks_;
  Divisor round_words_;
  bool skew_;
  std::vector<std::pair<int64_t, int64_t>> runs_;  // First and end words.
};

/// When each bank of a tile is next free. Accesses are served oldest first.
class SramBanks {
 public:
  explicit SramBanks(const Config::Sram& sram)
      : words_(sram),
        access_cycles_(1 / static_cast<double>(sram.ports)),
        free_cycle_(sram.banks) {}

  WordCounter& words() { return words_; }

  /// Both queue accesses in cycle `now`, and return the cycle in which they are done.
  int64_t access_run(int64_t now, int64_t address, int64_t bytes) {
    const int64_t word = words_.word_bytes().quotient(address);
    const int64_t end = words_.word_bytes().quotient(address + bytes - 1) + 1;
    const auto start = static_cast<double>(now);
    return whole_cycle(end - word < words_.round_words().value() ? access_each(start, word, end)
                                                                 : access_rounds(start, word, end));
  }
  int64_t access(int64_t now, std::span<const float> accesses);

 private:
  /// Rounds up, but not for the dust that sums of fractions gather.
  static int64_t whole_cycle(double cycle) { return static_cast<int64_t>(cycle + 0.9999); }

  double access_each(double start, int64_t word, int64_t end) {
    double done = start;
    words_.for_each_bank(word, end,
                         [&, free = free_cycle_.data(), cycles = access_cycles_](int64_t bank) {
                           done = std::max(done, free[bank] = std::max(free[bank], start) + cycles);
                         });
    return done;
  }
  double access_rounds(double start, int64_t word, int64_t end);

  WordCounter words_;
  double access_cycles_;
  std::vector<double> free_cycle_;
};

}  // namespace tosim
