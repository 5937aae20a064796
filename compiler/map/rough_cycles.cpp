#include "compiler/map/rough_cycles.h"

#include "model/base/rounding.h"
#include "model/cost/cost.h"

namespace tosim {
namespace {

/// As if the terms filled the array's rows, and the channels its columns, fold after fold.
int64_t array_cycles(const Layer& layer, const MacCommand& command, const Config& config) {
  const int64_t pixels = product(layer.loops, 0, MacKernel::kOutputChannelLoop);
  const int64_t channels = layer.loops[MacKernel::kOutputChannelLoop];
  const int64_t terms = product(layer.loops, layer.parallel_loops, layer.loops.size());
  const int64_t folds =
      ceil_div(terms, config.mac_array.rows) * ceil_div(channels, config.mac_array.cols);
  return pixels * folds * mac_rate_cycles(config, multiplied_type(command));
}

int64_t cycles_on_one_tile(const Layer& layer, const Config& config) {
  if (const auto* mac = layer.as<MacKernel>()) return array_cycles(layer, mac->command, config);
  if (const auto* chain = layer.as<ChainKernel>())
    return chain_work(config, chain->steps, layer.loops.product()).cycles(config);
  if (const auto* reduce = layer.as<ReduceKernel>()) {
    const int64_t terms = layer.loops.back();
    const int64_t outputs = layer.loops.product() / terms;
    return reduction_work(config, reduce->op, outputs, terms, /*finishes=*/true).cycles(config);
  }
  return 0;
}

}  // namespace

int64_t rough_cycles(const Layer& layer, const Config& config) {
  return cycles_on_one_tile(layer, config) / config.tiles;
}

}  // namespace tosim
