#include "frontends/workloads/workloads.h"
#include "model/config/config_keys.h"
#include "test/fuzz/fuzzing.h"

namespace tosim {
namespace {

constexpr int kMostQuickTiles = 16;
/// The refreshes are simulated one by one, so a DRAM that waits for milliseconds takes long.
constexpr double kLongestQuickNs = 10'000;

bool is_quick(const Config& config) {
  const auto is_long = [&](const ConfigKey& key) {
    return key.name.ends_with("_ns") && key.get(config) > kLongestQuickNs;
  };
  return config.tiles <= kMostQuickTiles && std::ranges::none_of(config_keys(), is_long);
}

}  // namespace
}  // namespace tosim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  return survive([&] {
    const Config config = parse_config(text_of(data, size), "config");
    ensure(parse_config(config_to_yaml(config), "echo") == config, "a config reads back");
    if (is_quick(config))
      run_if_small({.graph = make_workload("builtin:gemm,m=5,k=7,n=3").graph}, config);
  });
}
