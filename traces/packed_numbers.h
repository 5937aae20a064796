// A column of integers as short text, which page/run/packed_numbers.js reads back. Most of a
// timeline's numbers take one or two characters so, and a browser reads them faster than JSON.
//
// A number's sign moves to its lowest bit, and it is written five bits at a time from there. Each
// group is a character from '?' on, plus 32 if it is the last. The one backslash among those
// characters is all that JSON has to escape.
#pragma once

#include <cstdint>
#include <string>

namespace tosim {

class PackedNumbers {
 public:
  void add(int64_t number) {
    uint64_t bits =
        number < 0 ? 2 * static_cast<uint64_t>(-number) - 1 : 2 * static_cast<uint64_t>(number);
    for (; bits >= kBase; bits /= kBase) text_ += static_cast<char>(kFirstDigit + bits % kBase);
    text_ += static_cast<char>(kFirstDigit + kBase + bits);
  }

  /// Adds the difference from the number that this was last given, which is shorter if they are
  /// close.
  void add_difference(int64_t number) {
    add(number - previous_);
    previous_ = number;
  }

  const std::string& text() const { return text_; }

 private:
  static constexpr uint64_t kBase = 32;
  static constexpr uint64_t kFirstDigit = '?';

  std::string text_;
  int64_t previous_ = 0;
};

}  // namespace tosim
