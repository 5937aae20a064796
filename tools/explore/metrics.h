#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include "model/stats/statistics.h"

namespace tosim {

/// What a sweep keeps of a run's statistics.
struct Figures {
  double cycles = 0;
  double energy_pj = 0;
  double area_mm2 = 0;
  double latency_ms = 0;
  double power_mw = 0;
  double mac_utilization = 0;
  double dram_bytes = 0;
  /// These are 0 unless the model is a language model.
  double tokens_per_second = 0;
  double time_to_first_token_ms = 0;
  double joules_per_token = 0;
  double kv_cache_bytes = 0;

  bool operator==(const Figures&) const = default;
};

Figures figures_of(const Statistics& statistics);

/// A figure by name: a column of results.csv, which can be an objective or have a constraint.
struct Metric {
  std::string_view name;
  std::string_view title;  ///< With its unit.
  double Figures::*member = nullptr;
  bool more_is_better = false;
  bool is_of_tokens = false;  ///< Only a language model has it.

  bool is_in(const Figures& figures) const {
    return !is_of_tokens || figures.tokens_per_second > 0;
  }
  bool is_area() const { return member == &Figures::area_mm2; }
  double of(const Figures& figures) const { return figures.*member; }
  /// The figure with the sign that makes less better.
  double cost_of(const Figures& figures) const { return of(figures) * (more_is_better ? -1 : 1); }
};

std::span<const Metric> metrics();

/// An unknown name is Failure::bad_input, and lists the metrics.
const Metric& metric_named(std::string_view name);

/// The shortest text that reads back as `value`, and without an exponent for a whole number.
std::string exact_text(double value);

/// For people: "12,346" or "1.23".
std::string rounded_text(double value);

}  // namespace tosim
