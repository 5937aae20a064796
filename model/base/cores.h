#pragma once

#include <sched.h>

#include <cstdint>

namespace tosim {

/// How many cores this process may run on.
inline int64_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace tosim
