// A sweep's report.html: one page that holds its findings as JSON, and the script that shows them.
#pragma once

#include <string>

#include "tools/explore/findings.h"

namespace tosim {

std::string sweep_report(const Sweep& sweep, const Findings& findings);

}  // namespace tosim
