#include "sim/timing/sram_banks.h"

namespace tosim {
namespace {

/// Rounds up, but not for the dust that sums of fractions gather.
int64_t whole_cycle(double cycle) { return static_cast<int64_t>(cycle + 0.9999); }

}  // namespace

WordCounter::WordCounter(const Config::Sram& sram)
    : word_bytes_(sram.bank_width_bytes),
      interleave_(sram.interleave_words),
      banks_(sram.banks),
      round_words_(sram.banks * sram.interleave_words),
      skew_(sram.skew) {}

void WordCounter::add_elements(int64_t address, int64_t count, int64_t stride, int64_t bytes) {
  if (stride < 0) address += (count - 1) * stride;
  stride = std::abs(stride);
  if (stride <= std::max(bytes, word_bytes_.value()))
    return add_run(address, (count - 1) * stride + bytes);
  for (int64_t index = 0; index < count; ++index) add_run(address + index * stride, bytes);
}

void WordCounter::count_into(BankLoad& load) {
  load.accesses.resize(banks_.value());
  if (!std::is_sorted(runs_.begin(), runs_.end())) std::sort(runs_.begin(), runs_.end());
  int64_t word = 0;
  for (const auto& [first, end] : runs_) {
    for (word = std::max(word, first); word < end; ++word, ++load.words)
      ++load.accesses[bank_of(word)];
  }
  runs_.clear();
}

int64_t SramBanks::access_run(int64_t now, int64_t address, int64_t bytes) {
  const auto start = static_cast<double>(now);
  double done = start;
  const int64_t last = words_.word_bytes().quotient(address + bytes - 1);
  int64_t word = words_.word_bytes().quotient(address);
  // Whole rounds of the banks give each of them the same number of accesses.
  const Divisor& round = words_.round_words();
  if (const int64_t first = round.rounded_up(word), end = round.quotient(last + 1); end > first) {
    const double cycles =
        static_cast<double>((end - first) * words_.interleave_words()) * access_cycles_;
    for (double& free : free_cycle_) {
      free = std::max(free, start) + cycles;
      done = std::max(done, free);
    }
    const int64_t width = words_.word_bytes().value() * round.value();
    const int64_t before =
        first * width > address ? access_run(now, address, first * width - address) : 0;
    const int64_t after = address + bytes > end * width
                              ? access_run(now, end * width, address + bytes - end * width)
                              : 0;
    return std::max({before, after, whole_cycle(done)});
  }
  for (; word <= last; ++word) {
    double& free = free_cycle_[words_.bank_of(word)];
    free = std::max(free, start) + access_cycles_;
    done = std::max(done, free);
  }
  return whole_cycle(done);
}

int64_t SramBanks::access(int64_t now, std::span<const float> accesses) {
  const auto start = static_cast<double>(now);
  double done = start;
  for (size_t bank = 0; bank < accesses.size(); ++bank) {
    double& free = free_cycle_[bank];
    free = std::max(free, start) + accesses[bank] * access_cycles_;
    done = std::max(done, accesses[bank] > 0 ? free : 0);
  }
  return whole_cycle(done);
}

}  // namespace tosim
