// Division by a size from the config, such as a burst's or a word's. Such sizes are nearly always
// powers of two, and then a shift takes the place of the host's slow division.
#pragma once

#include <bit>
#include <cstdint>

namespace tosim {

class Divisor {
 public:
  /// `value` is positive.
  explicit Divisor(int64_t value)
      : value_(value),
        is_power_of_two_(std::has_single_bit(static_cast<uint64_t>(value))),
        shift_(std::countr_zero(static_cast<uint64_t>(value))) {}

  int64_t value() const { return value_; }
  bool is_power_of_two() const { return is_power_of_two_; }
  /// Of a power of two.
  int shift() const { return shift_; }
  /// These take numbers that are not negative.
  int64_t quotient(int64_t number) const {
    return is_power_of_two_ ? number >> shift_ : number / value_;
  }
  int64_t remainder(int64_t number) const {
    return is_power_of_two_ ? number & (value_ - 1) : number % value_;
  }
  int64_t rounded_up(int64_t number) const { return quotient(number + value_ - 1); }
  /// How many aligned blocks of this size some bytes touch.
  int64_t blocks(int64_t address, int64_t bytes) const {
    return quotient(address + bytes - 1) - quotient(address) + 1;
  }

 private:
  int64_t value_;
  bool is_power_of_two_;
  int shift_;
};

}  // namespace tosim
