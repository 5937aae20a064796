#include "sim/timing/sram_banks.h"

namespace tosim {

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
    const int64_t begin = std::max(word, first);
    word = std::max(begin, end);
    for_each_bank(begin, word,
                  [accesses = load.accesses.data()](int64_t bank) { ++accesses[bank]; });
    load.words += word - begin;
  }
  runs_.clear();
}

/// Whole rounds of the banks give each of them the same number of accesses.
double SramBanks::access_rounds(double start, int64_t word, int64_t end) {
  const Divisor& round = words_.round_words();
  const int64_t first = round.rounded_up(word);
  const int64_t rounds = round.quotient(end) - first;
  if (rounds == 0) return access_each(start, word, end);
  const double cycles = static_cast<double>(rounds * words_.interleave_words()) * access_cycles_;
  double done = start;
  for (double& free : free_cycle_) {
    free = std::max(free, start) + cycles;
    done = std::max(done, free);
  }
  return std::max({done, access_each(start, word, first * round.value()),
                   access_each(start, (first + rounds) * round.value(), end)});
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
