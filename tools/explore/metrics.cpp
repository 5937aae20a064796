#include "tools/explore/metrics.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <vector>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/base/text_table.h"
#include "model/stats/energy.h"
#include "model/stats/token_figures.h"

namespace tosim {
namespace {

constexpr auto kMetrics = std::to_array<Metric>({
    {"cycles", "Cycles", &Figures::cycles},
    {"energy_pj", "Energy (pJ)", &Figures::energy_pj},
    {"area_mm2", "Area (mm²)", &Figures::area_mm2},
    {"latency_ms", "Latency (ms)", &Figures::latency_ms},
    {"power_mw", "Power (mW)", &Figures::power_mw},
    {"mac_utilization", "MAC utilisation (0 to 1)", &Figures::mac_utilization, true},
    {"dram_bytes", "DRAM traffic (bytes)", &Figures::dram_bytes},
    {"tokens_per_second", "Tokens a second", &Figures::tokens_per_second, true, true},
    {"time_to_first_token_ms", "Time to first token (ms)", &Figures::time_to_first_token_ms, false,
     true},
    {"joules_per_token", "Energy a token (J)", &Figures::joules_per_token, false, true},
    {"kv_cache_bytes", "KV cache (bytes)", &Figures::kv_cache_bytes, false, true},
});

}  // namespace

Figures figures_of(const Statistics& statistics) {
  const TokenFigures tokens = statistics.decoder ? token_figures(statistics) : TokenFigures{};
  return {static_cast<double>(statistics.cycles),
          estimate_energy(statistics).total_pj(),
          estimate_area(statistics.config).total_mm2(),
          statistics.milliseconds(),
          1e3 * estimate_watts(statistics),
          statistics.mac_utilization,
          static_cast<double>(statistics.counts.dram_bytes()),
          tokens.tokens_per_second,
          tokens.time_to_first_token_ms,
          tokens.joules_per_token,
          static_cast<double>(statistics.decoder.value_or(DecoderFacts{}).cache_bytes)};
}

std::span<const Metric> metrics() { return kMetrics; }

const Metric& metric_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Metric& metric : kMetrics) {
    if (metric.name == fold_name(name)) return metric;
    names.push_back(metric.name);
  }
  fail(Failure::bad_input, "{} is not a metric; they are {}", quote(name), fmt::join(names, ", "));
}

std::string exact_text(double value) {
  return value == std::floor(value) && std::abs(value) < 1e18 ? fmt::format("{:.0f}", value)
                                                              : fmt::format("{}", value);
}

std::string rounded_text(double value) {
  if (value >= 1e18) return fmt::format("{:.3g}", value);
  return value >= 999.5 ? with_commas(std::llround(value)) : fmt::format("{:.3g}", value);
}

}  // namespace tosim
