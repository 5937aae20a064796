#pragma once

#include <bit>
#include <cstdint>

namespace tosim {

/// A positive number that addresses are divided by. It is nearly always a power of two.
class Divisor {
 public:
  explicit Divisor(int64_t value)
      : value_(value),
        shift_(std::has_single_bit(static_cast<uint64_t>(value))
                   ? std::countr_zero(static_cast<uint64_t>(value))
                   : -1) {}

  int64_t value() const { return value_; }
  /// These take numbers that are not negative.
  int64_t quotient(int64_t number) const {
    return shift_ >= 0 ? number >> shift_ : number / value_;
  }
  int64_t remainder(int64_t number) const {
    return shift_ >= 0 ? number & (value_ - 1) : number % value_;
  }
  int64_t rounded_up(int64_t number) const { return quotient(number + value_ - 1); }
  /// How many aligned blocks of this size some bytes touch.
  int64_t blocks(int64_t address, int64_t bytes) const {
    return quotient(address + bytes - 1) - quotient(address) + 1;
  }

 private:
  int64_t value_;
  int shift_;
};

}  // namespace tosim
