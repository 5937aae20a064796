#include <string_view>

#include "test/fuzz/fuzzing.h"
#include "tools/explore/points.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  // A base that is a path would be opened, so the text may not name one outside an empty folder.
  if (text_of(data, size).find_first_of("/\\") != std::string_view::npos) return -1;
  return survive([&] {
    Sweep sweep = parse_sweep(text_of(data, size), "sweep", "no-such-folder");
    sweep.samples = 4;
    PointStream points(sweep);
    while (const std::optional<Point> point = points.next()) config_at(sweep, *point);
  });
}
