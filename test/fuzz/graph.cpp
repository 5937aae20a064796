#include "test/fuzz/fuzzing.h"
#include "tosa/file/read_graph.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  return survive([&] {
    run_if_small({.graph = read_graph(bytes_of(data, size), "graph")},
                 {.tiles = 2, .sram = {.size_bytes = 4096}});
  });
}
