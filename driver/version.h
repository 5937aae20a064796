#pragma once

namespace tosim {

/// "major.minor.patch"
const char* version();

}  // namespace tosim
