#pragma once

#include <string>
#include <string_view>

#include "model/stats/events.h"
#include "model/stats/statistics.h"

namespace tosim {

/// An HTML page about one run, which needs no other file. `model` is the name for its title.
std::string run_report(std::string_view model, const Statistics& statistics, const Events& events);

}  // namespace tosim
