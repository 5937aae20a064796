#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace tosim {

/// Why work stopped. The values are the program's exit codes.
enum class Failure {
  unpredictable = 1,  ///< A REQUIRE of the TOSA specification does not hold.
  illegal = 2,        ///< An ERROR_IF of the TOSA specification holds.
  mismatch = 3,       ///< A check found a difference.
  bad_input = 4,      ///< Bad usage, file or config; an unsupported feature; a limit exceeded.
  fault = 5,          ///< A hazard, deadlock or bad address in a program, or a bug in tosim.
};

/// The one exception that tosim throws. Its message says what is wrong, where, and what is right.
class Error : public std::runtime_error {
 public:
  Error(Failure failure, const std::string& message)
      : std::runtime_error(message), failure_(failure) {}
  Failure failure() const { return failure_; }

 private:
  Failure failure_;
};

[[noreturn]] void fail_formatted(Failure failure, fmt::string_view format, fmt::format_args values);

template <typename... Values>
[[noreturn]] void fail(Failure failure, fmt::format_string<Values...> format, Values&&... values) {
  fail_formatted(failure, format, fmt::make_format_args(values...));
}

/// Reports a bug in tosim unless `invariant` holds.
inline void ensure(bool invariant, const char* claim) {
  if (!invariant) fail(Failure::fault, "internal error: expected that {}", claim);
}

}  // namespace tosim
