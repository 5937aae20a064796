#include "tools/explore/what_if.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "model/base/text_table.h"
#include "model/config/config_keys.h"
#include "model/stats/energy.h"
#include "tools/driver/run.h"
#include "tools/driver/workers.h"

namespace tosim {
namespace {

constexpr std::array kMainKeys = {"tiles",
                                  "mac_array.rows",
                                  "mac_array.cols",
                                  "accumulator.size",
                                  "sram.size",
                                  "sram.banks",
                                  "vector.lanes",
                                  "dma.channels",
                                  "interconnect.link_bytes_per_cycle",
                                  "dram.bytes_per_cycle"};

/// More of a resource is twice its width, or half its delay.
struct Doubling {
  const char* key = nullptr;
  bool is_delay = false;
};

/// The main resources, and the bottleneck if it is none of those.
std::vector<Doubling> doublings_for(const Statistics& base) {
  std::vector<Doubling> doublings;
  for (const char* key : kMainKeys) doublings.push_back({.key = key});
  const Resource bottleneck = base.critical_path.bottleneck();
  if (bottleneck == Resource::l2) doublings.push_back({.key = "l2.bytes_per_cycle"});
  if (bottleneck == Resource::flash) doublings.push_back({.key = "flash.bytes_per_cycle"});
  if (bottleneck == Resource::latency)
    doublings.push_back({.key = "dram.latency_cycles", .is_delay = true});
  if (bottleneck == Resource::command_processor) {
    doublings.push_back({.key = "command_processor.decode_bytes_per_cycle"});
    if (base.config.command_processor.issue_cycles > 1)
      doublings.push_back({.key = "command_processor.issue_cycles", .is_delay = true});
  }
  return doublings;
}

Config doubled(Config config, const Doubling& doubling) {
  const ConfigKey& key = config_key(doubling.key);
  const double value = key.get(config);
  key.set(config, doubling.is_delay ? std::floor(value / 2) : 2 * value);
  return config;
}

/// Per cent of speed for each square millimetre.
double merit(const WhatIf& result) {
  return result.cycles == 0 ? -INFINITY
                            : 100 * (result.speedup - 1) / std::max(result.added_area_mm2, 1e-3);
}

}  // namespace

std::vector<WhatIf> what_if(const Model& model, const Statistics& base,
                            std::span<const Tensor> inputs, const CompileOptions& options,
                            int64_t loop_limit) {
  graph_of(model, "--what-if");
  const std::vector<Doubling> doublings = doublings_for(base);
  std::vector<WhatIf> results(doublings.size());
  const auto work = [&](int64_t job) -> std::string {
    try {
      const Config config = doubled(base.config, doublings[job]);
      check_config(config);
      const Program program = (base.extrapolated_cycles > 0 ? program_for_timing : program_for)(
          model, config, {options.inferences, options.mappings_path});
      return std::to_string(
          simulate(program, config, inputs, {.timing_only = true, .loop_limit = loop_limit})
              .statistics.cycles);
    } catch (const Error& error) {
      return std::string("refused: ") + error.what();
    }
  };
  run_jobs({std::ssize(results), 0, work,
            [&](int64_t job, bool /*has_result*/, const std::string& text) {
              const Config config = doubled(base.config, doublings[job]);
              WhatIf& result = results[job] = {doublings[job].key,
                                               config_value_text(config, doublings[job].key), text};
              if (std::from_chars(text.data(), text.data() + text.size(), result.cycles).ec !=
                  std::errc())
                return;
              result.status = "ok";
              result.speedup = static_cast<double>(base.cycles) /
                               static_cast<double>(std::max<int64_t>(1, result.cycles));
              result.added_area_mm2 =
                  estimate_area(config).total_mm2() - estimate_area(base.config).total_mm2();
            }});
  std::stable_sort(results.begin(), results.end(),
                   [](const WhatIf& a, const WhatIf& b) { return merit(a) > merit(b); });
  return results;
}

std::string describe_what_if(std::span<const WhatIf> results) {
  std::vector<TextRow> rows = {
      {"What if doubled", "To", "Cycles", "Speed", "Area, mm2", "Speed per mm2"}};
  for (const WhatIf& result : results) {
    rows.push_back(result.status != "ok"
                       ? TextRow{result.key, result.value, result.status}
                       : TextRow{result.key, result.value, with_commas(result.cycles),
                                 fmt::format("{:+.1f}%", 100 * (result.speedup - 1)),
                                 fmt::format("{:+.3f}", result.added_area_mm2),
                                 fmt::format("{:+.1f}%", merit(result))});
  }
  return text_table(rows, "<>") +
         "A delay is halved. The area includes the DRAM's interface, but not the DRAM itself.\n";
}

}  // namespace tosim
