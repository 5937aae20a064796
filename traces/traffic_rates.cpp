#include "traces/traffic_rates.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "model/base/rounding.h"
#include "model/config/memories.h"

namespace tosim {
namespace {

constexpr double kNoPeak = std::numeric_limits<double>::infinity();

struct TrafficField {
  std::string_view name;
  int64_t TrafficSample::*bytes = nullptr;
};

/// The kinds of traffic that share one peak.
struct SharedPort {
  double peak_bytes_per_cycle = kNoPeak;
  std::vector<TrafficField> fields;
};

SharedPort dram_port(const Statistics& statistics) {
  SharedPort port{.fields = {{"dram.read", &TrafficSample::dram_read_bytes},
                             {"dram.write", &TrafficSample::dram_write_bytes}}};
  // A platform's own memory has whatever rate the platform gives it.
  if (statistics.config.dram.model != DramModel::external)
    port.peak_bytes_per_cycle = statistics.dram.peak_bytes_per_cycle;
  return port;
}

std::vector<SharedPort> ports_of(const Statistics& run) {
  std::vector<SharedPort> ports = {dram_port(run)};
  const auto add = [&](std::string_view name, int64_t TrafficSample::*bytes, double peak) {
    ports.push_back({.peak_bytes_per_cycle = peak, .fields = {{name, bytes}}});
  };
  add("interconnect", &TrafficSample::link_bytes, run.interconnect.peak_bytes_per_cycle);
  add("sram", &TrafficSample::sram_bytes, run.sram.peak_bytes_per_cycle);
  if (has_l2(run.config)) add("l2", &TrafficSample::l2_bytes, run.l2.peak_bytes_per_cycle);
  if (times_flash(run.config))
    add("flash", &TrafficSample::flash_bytes, run.flash.peak_bytes_per_cycle);
  if (run.config.interconnect.topology != Topology::crossbar)
    add("hops", &TrafficSample::hop_bytes, kNoPeak);
  if (run.config.dma.weight_compression) add("decoders", &TrafficSample::decoded_bytes, kNoPeak);
  return ports;
}

/// Passes a port's bytes sample by sample, and holds back those that do not fit.
class PortBacklog {
 public:
  PortBacklog(const SharedPort& port, int64_t samples)
      : port_(port), waiting_bytes_(port.fields.size()) {
    for (const TrafficField& field : port.fields)
      rates_.push_back({.name = field.name, .bytes_per_cycle = std::vector<double>(samples)});
  }

  void add(const TrafficSample& sample) {
    for (size_t field = 0; field < rates_.size(); ++field)
      waiting_bytes_[field] += static_cast<double>(sample.*port_.fields[field].bytes);
  }

  /// Fills the room that a sample has left, with the same share of each field's backlog.
  void pass(int64_t sample, double cycles) {
    double free_rate = port_.peak_bytes_per_cycle;
    for (const TrafficRates& rates : rates_) free_rate -= rates.bytes_per_cycle[sample];
    const double waiting_bytes = std::reduce(waiting_bytes_.begin(), waiting_bytes_.end());
    if (waiting_bytes <= 0) return;
    const double share = std::clamp(free_rate * cycles / waiting_bytes, 0.0, 1.0);
    for (size_t field = 0; field < rates_.size(); ++field) {
      const double bytes = share * waiting_bytes_[field];
      rates_[field].bytes_per_cycle[sample] += bytes / cycles;
      waiting_bytes_[field] -= bytes;
    }
  }

  const std::vector<TrafficRates>& rates() const { return rates_; }

 private:
  const SharedPort& port_;
  std::vector<double> waiting_bytes_;
  std::vector<TrafficRates> rates_;
};

}  // namespace

std::vector<TrafficRates> traffic_rates(const Statistics& statistics, const Events& events) {
  const int64_t cycles = statistics.simulated_cycles();
  const int64_t samples =
      std::min<int64_t>(std::ssize(events.traffic), ceil_div(cycles, events.sample_cycles));
  const auto cycles_of = [&](int64_t sample) {
    return static_cast<double>(
        std::min(events.sample_cycles, cycles - sample * events.sample_cycles));
  };
  std::vector<TrafficRates> all;
  for (const SharedPort& port : ports_of(statistics)) {
    PortBacklog backlog(port, samples);
    for (int64_t sample = 0; sample < samples; ++sample) {
      backlog.add(events.traffic[sample]);
      backlog.pass(sample, cycles_of(sample));
    }
    // What is still waiting when the run ends was booked late, not early.
    for (int64_t sample = samples - 1; sample >= 0; --sample)
      backlog.pass(sample, cycles_of(sample));
    all.insert(all.end(), backlog.rates().begin(), backlog.rates().end());
  }
  return all;
}

}  // namespace tosim
