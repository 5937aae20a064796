#include "compiler/map/alternatives.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "compiler/map/lower_bounds.h"
#include "model/config/memories.h"
#include "model/cost/folds.h"
#include "model/isa/weight_format.h"

namespace tosim {
namespace {

/// The tasks of all plans together, for a first plan at the roofline. That is about one plan of
/// ResNet-50. The budget grows with the square of the distance from there, up to a limit.
constexpr double kLeastTaskBudget = 4000;
constexpr double kMostTaskBudget = 100'000;

/// On a banked DRAM the estimates are least sure. There the budget also pays for plans with fewer
/// tiles, less bandwidth and less SRAM, which can have somewhat more tasks than the first.
constexpr int64_t kLeastBankedPlans = 5;

/// A plan may be this much slower than the best, and still be followed by one for even fewer or
/// more tiles. A tuned value: a tiny layer can be slower on two tiles than on four, and yet fastest
/// on one.
constexpr double kTolerableTileSlowdown = 1.1;

/// The first plan is for at least this many tiles, if there are as many. Beyond that, it is for
/// twice as many only where the roofline, with the commands, is then this many times shorter.
constexpr int64_t kFewTiles = 4;
constexpr double kLeastRooflineGain = 1.15;

/// Arrays that can only just take the weights as fast as they come make the memory wait.
constexpr double kLoadingMargin = 2;

/// About how many commands a tile that takes part in a layer needs for it, waits and signals too.
constexpr int64_t kCommandsPerTileAndLayer = 12;

/// Less bandwidth or SRAM than this is not assumed.
constexpr double kLeastDramBytesPerCycle = 1;
constexpr int64_t kLeastSramBytes = 32 << 10;

// Each of these takes something away, and says whether that was possible.

bool fewer_tiles(Config& config) {
  config.tiles = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(config.tiles - 1)));
  return config.tiles > 0;
}

bool halve_bandwidth(Config& config) {
  config.dram.bytes_per_cycle /= 2;
  return config.dram.bytes_per_cycle >= kLeastDramBytesPerCycle;
}

bool halve_sram(Config& config) {
  config.sram.size_bytes /= 2;
  // With less SRAM assumed, an operand that has to be loaded whole might be streamed.
  const bool may_stream = config.compiler.stream_inputs && config.compiler.stream_weights;
  return may_stream && config.sram.size_bytes >= kLeastSramBytes;
}

bool drop_l2(Config& config) { return std::exchange(config.l2.size_bytes, 0) > 0; }

bool drop_compression(Config& config) {
  return std::exchange(config.dma.weight_compression, false);
}

template <bool CompilerSettings::*kSwitch>
bool turn_off(Config& config) {
  return std::exchange(config.compiler.*kSwitch, false);
}

/// Those that help most often come first.
constexpr std::array kAlternatives = {&halve_bandwidth,
                                      &halve_sram,
                                      &turn_off<&CompilerSettings::alias_layouts>,
                                      &turn_off<&CompilerSettings::stripes>,
                                      &turn_off<&CompilerSettings::multicast>,
                                      &turn_off<&CompilerSettings::overlap_layers>,
                                      &turn_off<&CompilerSettings::split_reductions>,
                                      &turn_off<&CompilerSettings::keep_on_chip>,
                                      &turn_off<&CompilerSettings::fold_padding>,
                                      &turn_off<&CompilerSettings::double_buffer>,
                                      &turn_off<&CompilerSettings::fuse_elementwise>,
                                      &drop_l2,
                                      &drop_compression};

double task_budget(const Config& config, const PlanScore& first) {
  const int64_t least_plans = config.dram.model == DramModel::banked ? kLeastBankedPlans : 1;
  const double budget =
      std::max({kLeastTaskBudget * first.slowdown * first.slowdown,
                static_cast<double>(least_plans * first.task_count), kLeastTaskBudget});
  return std::min(budget, kMostTaskBudget);
}

/// About what it takes to give every tile a part of every layer. Even with a processor for each
/// group, all commands come in one stream.
double issuing_cycles(const Network& network, const Config& config) {
  const int64_t commands = std::ssize(network.layers) * kCommandsPerTileAndLayer * config.tiles;
  return static_cast<double>(commands * config.command_processor.issue_cycles);
}

/// Every weight must shift into an array, however few pixels it meets.
double weight_loading_cycles(const Network& network, const Config& config) {
  double weights = 0;
  for (const Layer& layer : network.layers) {
    const auto* mac = layer.as<MacKernel>();
    if (mac == nullptr) continue;
    const int64_t records = distinct_element_count(layer.inputs[1].view);
    weights += static_cast<double>(records * weight_format(mac->command).record_weights);
  }
  const Config::MacArray& array = config.mac_array;
  return weights / static_cast<double>(config.tiles * array.cols * array.load_rows_per_cycle);
}

}  // namespace

double roofline_cycles(const Network& network, const Config& config) {
  double cycles = 1;
  for (const Layer& layer : network.layers) {
    double memory_cycles = 0;
    Layer::for_each_view(layer, [&](const View& view, bool writes) {
      const Storage& storage = network.storages[view.storage];
      if (storage.kind == Storage::Kind::working && (writes || !storage.given)) return;
      const Space memory = storage.kind == Storage::Kind::constant ? program_space(config) : kDram;
      const auto bytes = static_cast<double>(distinct_element_count(view) * storage.element_bytes);
      memory_cycles += bytes / shared_memory(config, memory).bytes_per_cycle;
    });
    cycles += std::max(peak_cycles(layer, config), memory_cycles);
  }
  return cycles;
}

int64_t first_tile_count(const Network& network, const Config& config) {
  const auto cycles_on = [&](int64_t tiles) {
    Config assumed = config;
    assumed.tiles = tiles;
    const double work = std::max(roofline_cycles(network, assumed),
                                 kLoadingMargin * weight_loading_cycles(network, assumed));
    return work + issuing_cycles(network, assumed);
  };
  for (int64_t tiles = kFewTiles; tiles < config.tiles; tiles *= 2) {
    if (cycles_on(tiles) < kLeastRooflineGain * cycles_on(2 * tiles)) return tiles;
  }
  return config.tiles;
}

void try_alternatives(
    const Config& config, int64_t first_tiles, const PlanScore& first,
    const std::function<std::optional<PlanScore>(const Config& assumed)>& try_plan) {
  Config best_assumed = config;
  best_assumed.tiles = first_tiles;
  int64_t best_tasks = first.task_count;
  int64_t spent_tasks = first.task_count;
  const auto follow = [&](const auto& change, double slowdown_limit, double budget) {
    Config assumed = best_assumed;
    // The next plan is expected to have as many tasks as the best.
    while (change(assumed) && static_cast<double>(spent_tasks + best_tasks) <= budget) {
      const std::optional<PlanScore> score = try_plan(assumed);
      if (!score) return;
      spent_tasks += score->task_count;
      const bool goes_on = score->slowdown < slowdown_limit;  // Not without any work.
      if (!goes_on) return;
      if (score->slowdown < 1) {
        best_tasks = score->task_count;
        best_assumed = assumed;
      }
    }
  };

  const double budget = task_budget(config, first);
  const auto more_tiles = [&](Config& assumed) {
    const int64_t fewer = std::exchange(assumed.tiles, std::min(config.tiles, 2 * assumed.tiles));
    return assumed.tiles > fewer;
  };
  follow(more_tiles, kTolerableTileSlowdown, kMostTaskBudget);
  if (best_assumed.tiles == first_tiles)
    follow(fewer_tiles, kTolerableTileSlowdown, first_tiles > kFewTiles ? kMostTaskBudget : budget);
  for (const auto take_away : kAlternatives) follow(take_away, 1, budget);
}

}  // namespace tosim
