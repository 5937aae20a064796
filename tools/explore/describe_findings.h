// A sweep's findings for people: the front and the best design, or else what stood in the way and
// which design came nearest.
#pragma once

#include <string>

#include "tools/explore/findings.h"

namespace tosim {

std::string describe_findings(const Sweep& sweep, const Findings& findings);

/// One line: its keys, and its objectives or its status.
std::string describe_design(const Sweep& sweep, const Design& design);

}  // namespace tosim
