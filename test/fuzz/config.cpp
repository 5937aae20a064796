#include "frontends/workloads/workloads.h"
#include "test/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  return survive([&] {
    const Config config = parse_config(text_of(data, size), "config");
    ensure(parse_config(config_to_yaml(config), "echo") == config, "a config reads back");
    if (config.tiles <= 16)
      run_if_small({.graph = make_workload("builtin:gemm,m=5,k=7,n=3").graph}, config);
  });
}
