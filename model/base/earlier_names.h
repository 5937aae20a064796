#pragma once

#include <map>
#include <string>

namespace tosim {

/// From the name that the first release gave a tensor, to the one that it has now.
using EarlierNames = std::map<std::string, std::string>;

}  // namespace tosim
