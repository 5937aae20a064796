// Which bank of a tile's SRAM holds a word. Groups of `interleave_words` words go to the banks in
// turn. With `skew`, each sweep of the banks starts one bank further on, which spreads strides that
// are powers of two.
#pragma once

#include <cstdint>

#include "model/config/config.h"
#include "sim/timing/divisor.h"

namespace tosim {

class BankLayout {
 public:
  explicit BankLayout(const Config::Sram& sram)
      : word_bytes_(sram.bank_width_bytes),
        interleave_words_(sram.interleave_words),
        banks_(sram.banks),
        sweep_words_(sram.banks * sram.interleave_words),
        is_skewed_(sram.skew),
        is_usual_(sram.skew && sram.interleave_words == 1 && banks_.is_power_of_two()) {}

  int64_t bank_of(int64_t word) const {
    if (is_usual_) return (word + (word >> banks_.shift())) & (banks_.value() - 1);
    const int64_t group = interleave_words_.quotient(word);
    return banks_.remainder(is_skewed_ ? group + banks_.quotient(group) : group);
  }

  const Divisor& word_bytes() const { return word_bytes_; }
  int64_t interleave_words() const { return interleave_words_.value(); }
  int64_t banks() const { return banks_.value(); }
  /// A sweep is one group of words in every bank.
  const Divisor& sweep_words() const { return sweep_words_; }

 private:
  Divisor word_bytes_;
  Divisor interleave_words_;
  Divisor banks_;
  Divisor sweep_words_;
  bool is_skewed_;
  bool is_usual_;  // It saves the host time to treat this layout apart.
};

}  // namespace tosim
