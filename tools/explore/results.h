// A sweep's results for spreadsheets. What was not simulated is empty, and a user's text stays
// text.
#pragma once

#include <span>
#include <string>

#include "tools/explore/designs.h"

namespace tosim {

/// results.csv: a row for each model and design, a model after another.
std::string results_csv(const Sweep& sweep, std::span<const Design> designs);

/// designs.csv: a row for each design.
std::string designs_csv(const Sweep& sweep, std::span<const Design> designs);

/// Those of tokens come last, and only if some model has them or the sweep asks for them.
std::span<const Metric> shown_metrics(const Sweep& sweep, std::span<const Design> designs);

}  // namespace tosim
