// TOSA leaves a result open where a REQUIRE fails, and tosim then stops. On request it goes on,
// with the results that docs/verification.md states. Like a rounding mode, that choice is the
// thread's, since every part that computes a value must follow it alike.
#pragma once

#include "model/base/error.h"

namespace tosim {

/// While one lives, its thread goes on past failed REQUIREs.
class PastRequires {
 public:
  PastRequires();
  PastRequires(const PastRequires&) = delete;
  PastRequires& operator=(const PastRequires&) = delete;
  ~PastRequires();
};

bool goes_past_requires();

/// Throws Failure::unpredictable, unless the thread goes on.
template <typename... Values>
void report_unpredictable(fmt::format_string<Values...> format, Values&&... values) {
  if (!goes_past_requires())
    fail_formatted(Failure::unpredictable, format, fmt::make_format_args(values...));
}

}  // namespace tosim
