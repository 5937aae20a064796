#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>

#include "model/base/error.h"

namespace tosim {

/// Fails the test unless `action` throws `failure` with a message that has all the `words`.
void expect_failure(Failure failure, std::initializer_list<std::string_view> words,
                    const std::function<void()>& action);

}  // namespace tosim
