#include "test/support/expect_failure.h"

#include <gtest/gtest.h>

namespace tosim {

void expect_failure(Failure failure, std::initializer_list<std::string_view> words,
                    const std::function<void()>& action) {
  try {
    action();
    ADD_FAILURE() << "nothing was thrown";
  } catch (const Error& error) {
    const std::string_view message = error.what();
    EXPECT_EQ(static_cast<int>(error.failure()), static_cast<int>(failure)) << message;
    for (const std::string_view word : words) {
      EXPECT_NE(message.find(word), std::string_view::npos) << word << " is not in: " << message;
    }
  }
}

}  // namespace tosim
