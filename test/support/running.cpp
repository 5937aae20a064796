#include "test/support/running.h"

#include <string>
#include <string_view>

#include "frontends/workloads/workloads.h"
#include "model/config/config_keys.h"
#include "model/isa/encoding.h"
#include "model/numeric/arithmetic.h"
#include "tools/driver/check_run.h"

namespace tosim {

Run run_checked(const Graph& graph, const Config& config, int64_t inferences) {
  const CompileOptions verifying{inferences, "",
                                 [](std::string_view /*pass*/, const std::string& /*text*/) {}};
  Run run = run_model({.graph = graph}, config, {verifying, {}, {.capture_tensors = true}});
  check_run(graph, run, limits::kDefaultLoopIterations);
  return run;
}

Graph workload_graph(std::string_view model) { return make_workload(model).graph; }

Config config_with(std::initializer_list<const char*> settings, Config config) {
  for (const char* setting : settings) apply_setting(config, setting);
  return config;
}

Statistics time_graph(const Graph& graph, const Config& config, int64_t inferences) {
  return run_model({.graph = graph}, config, {{inferences}, {}, {.timing_only = true}})
      .result.statistics;
}

Program program_of(const std::vector<Command>& commands, const Config& config) {
  constexpr int64_t kBytes = 1 << 16;
  return {.config = config,
          .stream = Bytes(encode_stream(commands)),
          .command_count = std::ssize(commands),
          .stream_address = kBytes,
          .inputs = {{{"memory", Type::int8, {kBytes}}}}};
}

std::vector<double> values_of(const Tensor& tensor) {
  std::vector<double> values(tensor.count());
  for (int64_t index = 0; index < tensor.count(); ++index)
    values[index] = number_of(tensor.type, tensor.at(index));
  return values;
}

}  // namespace tosim
