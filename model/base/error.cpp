#include "model/base/error.h"

namespace tosim {

void fail_formatted(Failure failure, fmt::string_view format, fmt::format_args values) {
  throw Error(failure, fmt::vformat(format, values));
}

}  // namespace tosim
