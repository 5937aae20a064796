#include "compiler/compile.h"

#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/fuse/fuse.h"
#include "compiler/graph/clean_up.h"
#include "compiler/judge.h"
#include "compiler/layer_records.h"
#include "compiler/lower/lower.h"
#include "compiler/map/alternatives.h"
#include "compiler/map/lower_bounds.h"
#include "compiler/map/plan.h"
#include "compiler/map/tile_order.h"
#include "compiler/place/placer.h"
#include "compiler/repeats.h"
#include "compiler/schedule/schedule.h"
#include "compiler/sync/timeline.h"
#include "model/config/config_keys.h"
#include "model/isa/disassembly.h"
#include "tosa/graph/describe_graph.h"
#include "tosa/graph/reshaped_names.h"
#include "tosa/graph/structure.h"
#include "tosa/reference/input_domains.h"

namespace tosim {
namespace {

/// A plan that takes at most so many times the cycles that any must take is not challenged, unless
/// it has so few tasks that another costs little to make.
constexpr double kGoodEnoughSlowdown = 1.04;
constexpr int64_t kMostCheapTasks = 4000;

void dump(const CompileOptions& options, std::string_view pass, const Graph& graph) {
  if (!options.on_pass) return;
  check_structure(graph);
  options.on_pass(pass, describe_graph(graph));
}

void dump(const CompileOptions& options, std::string_view pass, const Network& network) {
  if (!options.on_pass) return;
  verify(network);
  options.on_pass(pass, to_text(network));
}

/// Step 1: simplifies the graph.
Graph clean_up(Graph graph, const CompilerSettings& settings, const CompileOptions& options) {
  if (settings.fold_constants) {
    fold_constants(graph);
    dump(options, "fold constants", graph);
  }
  if (settings.remove_repeats) {
    remove_repeats(graph);
    dump(options, "remove repeats", graph);
  }
  if (settings.fold_padding) {
    fold_padding(graph);
    dump(options, "fold padding", graph);
  }
  if (settings.optimize) {
    remove_dead_operators(graph);
    dump(options, "remove dead operators", graph);
  }
  if (settings.alias_layouts) {
    nest_concats(graph);
    dump(options, "nest concats", graph);
  }
  return graph;
}

/// Step 2: turns operators into layers, and joins layers.
Network lower_and_fuse(const Graph& graph, const Config& config, const CompileOptions& options) {
  Network network = lower(graph, config);
  dump(options, "lower", network);
  if (config.compiler.fuse_elementwise) {
    reduce_bytes(network);
    dump(options, "reduce bytes", network);
    sum_rows_first(network);
    dump(options, "sum rows first", network);
    fuse_elementwise(network, config);
    dump(options, "fuse elementwise", network);
    tabulate_chains(network, config);
    dump(options, "tabulate chains", network);
  }
  if (config.compiler.alias_layouts) {
    scatter_in_place(network);
    dump(options, "scatter in place", network);
    share_weights(network);
    dump(options, "share weights", network);
    join_in_place(network);
    dump(options, "join in place", network);
    forward_moves(network);
    dump(options, "forward moves", network);
  }
  vectorize_moves(network);
  dump(options, "vectorize moves", network);
  if (config.compiler.keep_on_chip) {
    stage_inputs(network, config);
    dump(options, "stage inputs", network);
  }
  if (config.compiler.overlap_layers) {
    hoist_products(network, config);
    dump(options, "hoist products", network);
  }
  if (config.compiler.overlap_layers && config.compiler.stripes) {
    group_attention(network, config);
    dump(options, "group attention", network);
  }
  if (config.dma.weight_compression) {
    choose_compression(network);
    dump(options, "choose compression", network);
  }
  settle_layer_names(network, graph);
  mark_timing_slice(network);
  dump(options, "mark timing slice", network);
  return network;
}

/// Step 3: orders the blocks of a plan that was made as if the NPU were `assumed`, finds memory for
/// them on the real NPU, and predicts when each command runs.
std::unique_ptr<Candidate> make_candidate(std::shared_ptr<const Network> network, Config config,
                                          const Config& assumed, Plan plan,
                                          const CompileOptions& options) {
  const std::vector<int32_t> records = number_records(*network);
  const int64_t record_count = records.empty() ? 1 : records.back() + 1;
  config.compiler = assumed.compiler;

  plan.tiles = order_tiles(config, assumed.tiles);
  plan.unplanned_bytes = config.sram.size_bytes - assumed.sram.size_bytes;
  Schedule schedule = make_schedule(*network, plan);
  PlacedNetwork placement = place(*network, plan, schedule, config, records, options.inferences);
  Timeline timeline = predict_timeline(placement.tasks, config, record_count);
  std::vector<int64_t> repeats;
  if (!options.repeats.empty()) {
    repeats.resize(record_count);
    for (size_t layer = 0; layer < records.size(); ++layer)
      repeats[records[layer]] = repeats_of(network->layers[layer].name, options.repeats);
  }

  return std::make_unique<Candidate>(Candidate{.network = std::move(network),
                                               .assumed = assumed,
                                               .plan = std::move(plan),
                                               .schedule = std::move(schedule),
                                               .placement = std::move(placement),
                                               .timeline = std::move(timeline),
                                               .repeats = std::move(repeats)});
}

/// Whether steps 1 and 2 go by the same settings.
bool is_lowered_alike(const Config& a, const Config& b) {
  const auto settings = [](const Config& config) {
    const CompilerSettings& compiler = config.compiler;
    return std::array{compiler.fold_padding,        compiler.alias_layouts,
                      compiler.fuse_elementwise,    compiler.split_reductions,
                      compiler.keep_on_chip,        compiler.overlap_layers,
                      config.dma.weight_compression};
  };
  return a.tiles == b.tiles && settings(a) == settings(b);
}

/// Takes the steps again for an alternative, as far as it differs from the best so far. Gives null
/// if it would come to the same, cannot win, or cannot be done.
std::unique_ptr<Candidate> make_alternative(const Graph& graph, const Config& config,
                                            const Config& assumed, const Candidate& best,
                                            const CompileOptions& options) {
  try {
    std::shared_ptr<const Network> network = best.network;
    if (!is_lowered_alike(assumed, best.assumed)) {
      const Graph clean_graph = clean_up(graph, assumed.compiler, {});
      network = std::make_shared<Network>(lower_and_fuse(clean_graph, assumed, {}));
      const bool plans_alike =
          assumed.tiles == best.assumed.tiles &&
          assumed.compiler.keep_on_chip == best.assumed.compiler.keep_on_chip &&
          assumed.compiler.overlap_layers == best.assumed.compiler.overlap_layers &&
          assumed.dma == best.assumed.dma;
      if (plans_alike && network->layers.size() == best.network->layers.size()) return nullptr;
    }
    Plan plan = make_plan(*network, assumed, PinnedMappings(""), *options.known_mappings);
    if (least_plan_cycles(*network, plan, options.inferences, options.repeats) >
        static_cast<double>(whole_graph_cycles(best)))
      return nullptr;
    return make_candidate(network, config, assumed, std::move(plan), options);
  } catch (const Error& error) {
    if (error.failure() != Failure::bad_input) throw;
    return nullptr;  // It is past a limit.
  }
}

int64_t task_count(const Candidate& candidate) {
  return std::ssize(candidate.placement.tasks.tasks);
}

bool is_good_enough(const Candidate& candidate, double least_cycles) {
  return task_count(candidate) > kMostCheapTasks &&
         static_cast<double>(best_known_cycles(candidate)) <= kGoodEnoughSlowdown * least_cycles;
}

PinnedMappings read_pins(const Graph& graph, const CompileOptions& options) {
  if (options.mappings_path.empty()) return PinnedMappings("");
  EarlierNames earlier = options.earlier_names;
  const std::map<std::string, std::string> reshaped = reshaped_names(graph);
  for (auto& [then, now] : earlier) {
    if (reshaped.contains(now)) now = reshaped.at(now);
  }
  return PinnedMappings(options.mappings_path, earlier);
}

/// Pins are for the NPU as it is.
bool searches(const Config& config, const CompileOptions& options) {
  return config.compiler.search_mappings && options.mappings_path.empty();
}

/// Step 4: lets alternatives challenge the first candidate. The earliest of the fastest wins.
std::unique_ptr<Candidate> fastest_candidate(const Graph& graph, const Config& config,
                                             std::unique_ptr<Candidate> best,
                                             const CompileOptions& options) {
  Judge::Timer timer;
  if (options.time_layers && config.compiler.time_candidates) {
    timer = [&](Candidate& candidate) {
      return options.time_layers(emit_program(graph, config, candidate, options.inferences));
    };
  }
  Judge judge(config, timer);
  judge.confirm(*best);
  if (!searches(config, options)) return best;

  const double roofline =
      roofline_cycles(*best->network, best->assumed) * static_cast<double>(options.inferences);
  const PlanScore first{.slowdown = static_cast<double>(best_known_cycles(*best)) / roofline,
                        .task_count = task_count(*best)};
  const double least_cycles = least_network_cycles(*best->network, config, options.inferences);
  std::unique_ptr<Candidate> proven;  // The last that was timed and then lost.
  const auto challenge = [&](const Config& assumed) -> std::optional<PlanScore> {
    if (is_good_enough(*best, least_cycles)) return std::nullopt;
    auto candidate = make_alternative(graph, config, assumed, *best, options);
    if (!candidate) return std::nullopt;
    const PlanScore score{.slowdown = judge.slowdown(*candidate, *best),
                          .task_count = task_count(*candidate)};
    if (score.slowdown >= 1) return score;
    if (!best->timed_cycles.empty()) proven = std::move(best);
    best = std::move(candidate);
    return score;
  };
  try_alternatives(config, best->assumed.tiles, first, challenge);

  // A winner by its prediction alone may yet prove slower.
  judge.confirm(*best);
  if (proven && whole_graph_cycles(*proven) < whole_graph_cycles(*best)) return proven;
  return best;
}

/// The config that the passes go by: run-time keys have their defaults, and `compiler.optimize`
/// being off has turned every other `compiler.*` switch off.
Config config_for_passes(const Config& config) {
  Config planning = planning_config(config);
  if (config.compiler.optimize) return planning;
  for (const ConfigKey& key : config_keys()) {
    if (key.section() == "compiler") key.set(planning, 0);
  }
  return planning;
}

}  // namespace

Program compile(const Graph& graph, const Config& config, CompileOptions options) {
  KnownMappings own_mappings;
  if (options.known_mappings == nullptr) options.known_mappings = &own_mappings;
  Config planning = config_for_passes(config);
  // Seeded weights say nothing of how trained ones compress, and would all have to be made.
  if (options.decoder) planning.dma.weight_compression = false;
  const Graph clean_graph = clean_up(graph, planning.compiler, options);
  auto network = std::make_shared<Network>(lower_and_fuse(clean_graph, planning, options));
  Config assumed = planning;
  if (searches(planning, options)) assumed.tiles = first_tile_count(*network, planning);
  if (assumed.tiles < planning.tiles) *network = lower_and_fuse(clean_graph, assumed, {});
  const PinnedMappings pinned = read_pins(clean_graph, options);
  pinned.check_names(*network);
  Plan plan = make_plan(*network, assumed, pinned, *options.known_mappings);
  auto candidate = make_candidate(std::move(network), planning, assumed, std::move(plan), options);
  candidate = fastest_candidate(graph, planning, std::move(candidate), options);

  Program program = emit_program(graph, config, *candidate, options.inferences);
  program.decoder = options.decoder;
  check_memory_sizes(program, count_repeats(*candidate->network, options.repeats, program));
  const std::vector<InputDomain> domains = input_domains(graph);
  for (size_t number = 0; number < domains.size(); ++number)
    program.inputs[number].domain = domains[number];
  if (options.on_pass) {
    options.on_pass("map", to_text(*candidate->network, candidate->plan));
    options.on_pass("schedule", to_text(*candidate->network, candidate->schedule));
    options.on_pass("emit", disassemble(program));
  }
  return program;
}

}  // namespace tosim
