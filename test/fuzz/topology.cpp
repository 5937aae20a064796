#include "frontends/topology/topology.h"
#include "test/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  return survive([&] {
    if (is_topology(bytes_of(data, size)))
      run_if_small({.graph = read_topology(bytes_of(data, size), "topology")}, {});
  });
}
