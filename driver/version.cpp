#include "driver/version.h"

namespace tosim {

const char* version() { return TOSIM_VERSION; }

}  // namespace tosim
