#include <algorithm>
#include <array>
#include <cmath>

#include "model/config/field.h"

namespace tosim {
namespace {

constexpr double kMhzPerGhz = 1e3;

}  // namespace

void follow_clock(Config& config) {
  constexpr double kProductError = 1e-9;  // That rounding up must overlook.
  constexpr double kMostCycles = 1e15;    // Far out of range, and still a whole number.
  const double ghz = config.clock_mhz / kMhzPerGhz;
  DramSettings& dram = config.dram;
  if (dram.gb_per_s) dram.bytes_per_cycle = *dram.gb_per_s / ghz;
  if (dram.latency_ns)
    dram.latency_cycles =
        std::llround(std::ceil(std::min(*dram.latency_ns * ghz, kMostCycles) - kProductError));
}

namespace fields {
namespace {

using enum KeyClass;

constexpr auto kDramModels = std::to_array<std::string_view>({"simple", "banked", "external"});

// Setting either key of a pair displaces the other.

constexpr Field<double> kBytesPerCycle{
    .name = "dram.bytes_per_cycle",
    .get = [](const Config& config) { return config.dram.bytes_per_cycle; },
    .set =
        [](Config& config, double to) {
          config.dram.bytes_per_cycle = to;
          config.dram.gb_per_s.reset();
        }};

constexpr Field<double> kGbPerSecond{
    .name = "dram.gb_per_s",
    .get =
        [](const Config& config) {
          return config.dram.gb_per_s.value_or(config.dram.bytes_per_cycle * config.clock_mhz /
                                               kMhzPerGhz);
        },
    .set =
        [](Config& config, double to) {
          config.dram.gb_per_s = to;
          follow_clock(config);
        }};

constexpr Field<int64_t> kLatencyCycles{
    .name = "dram.latency_cycles",
    .get = [](const Config& config) { return static_cast<double>(config.dram.latency_cycles); },
    .set =
        [](Config& config, double to) {
          config.dram.latency_cycles = static_cast<int64_t>(to);
          config.dram.latency_ns.reset();
        }};

constexpr Field<double> kLatencyNs{
    .name = "dram.latency_ns",
    .get =
        [](const Config& config) {
          const auto cycles = static_cast<double>(config.dram.latency_cycles);
          return config.dram.latency_ns.value_or(cycles * kMhzPerGhz / config.clock_mhz);
        },
    .set =
        [](Config& config, double to) {
          config.dram.latency_ns = to;
          follow_clock(config);
        }};

constexpr ConfigKey one_of_pair(ConfigKey key, bool (*was_set_last)(const Config&)) {
  key.was_set_last = was_set_last;
  return key;
}

constexpr auto kKeys = std::to_array<ConfigKey>({
    key(FIELD(dram.model), planning, kDramModels,
        "Bandwidth and latency alone; with channels, rows and refresh; or a platform's memory."),
    one_of_pair(key(kBytesPerCycle, planning, 0.01, 1e9, "The peak bandwidth, over all channels."),
                [](const Config& config) { return !config.dram.gb_per_s; }),
    one_of_pair(key(kGbPerSecond, planning, 1e-6, 1e9,
                    "The same in GB/s, whatever the clock. Of the two, the one set last counts."),
                [](const Config& config) { return config.dram.gb_per_s.has_value(); }),
    one_of_pair(key(kLatencyCycles, planning, 0, kLongestDelay,
                    "The DRAM's latency for each burst. The banked model adds the device's own."),
                [](const Config& config) { return !config.dram.latency_ns; }),
    one_of_pair(key(kLatencyNs, planning, 0, kLongestDelay,
                    "The same in nanoseconds. Of the two, the one set last counts."),
                [](const Config& config) { return config.dram.latency_ns.has_value(); }),
    key(NAMED_FIELD("dram.size", dram.size_bytes), planning, 0, 1024 * kGiB,
        "A program that needs more DRAM is refused; 0 for no limit."),
    key(FIELD(dram.access_bytes), planning, 1, 4096,
        "The DRAM moves whole, aligned blocks of this size."),
    key(FIELD(dram.channels), planning, 1, 1024, "Banked: channels, which share the peak equally."),
    key(FIELD(dram.banks), planning, 1, 1024, "Banked: banks in each channel."),
    key(FIELD(dram.row_bytes), planning, 1, kMiB, "Banked: a row of one bank."),
    key(FIELD(dram.interleave_bytes), planning, 1, kGiB,
        "Banked: consecutive bytes that lie in one channel."),
    key(FIELD(dram.cas_ns), planning, 0, kLongestDelay,
        "Banked: tCL, from a column command to its data."),
    key(FIELD(dram.activate_ns), planning, 0, kLongestDelay,
        "Banked: tRCD, from opening a row to a column command."),
    key(FIELD(dram.precharge_ns), planning, 0, kLongestDelay, "Banked: tRP, closing a row."),
    key(FIELD(dram.row_active_ns), planning, 0, kLongestDelay,
        "Banked: tRAS, the least time that a row stays open."),
    key(FIELD(dram.turnaround_ns), planning, 0, kLongestDelay,
        "Banked: tWTR_S, from a write's data to a read command."),
    key(FIELD(dram.refresh_interval_ns), planning, 0, kLongestDelay,
        "Banked: tREFI; 0 for no refresh."),
    key(FIELD(dram.refresh_ns), planning, 0, kLongestDelay,
        "Banked: tRFC, for which a channel is unavailable."),
    key(FIELD(dram.queue_depth), planning, 1, 4096,
        "Banked: blocks that the controller holds, and can reorder, for each channel."),
    key(FIELD(dram.write_cas_ns), planning, 0, kLongestDelay,
        "Banked: tCWL, from a write command to its data."),
    key(FIELD(dram.read_to_write_ns), planning, 0, kLongestDelay,
        "Banked: the bus's rest between a read's data and a write's."),
    key(FIELD(dram.read_to_precharge_ns), planning, 0, kLongestDelay,
        "Banked: tRTP, from a read command to closing its row."),
    key(FIELD(dram.write_recovery_ns), planning, 0, kLongestDelay,
        "Banked: tWR, from a write's data to closing its row."),
    key(FIELD(dram.activate_to_activate_ns), planning, 0, kLongestDelay,
        "Banked: tRRD_S, between opening any two rows of a channel."),
    key(FIELD(dram.four_activate_window_ns), planning, 0, kLongestDelay,
        "Banked: tFAW, in which a channel opens at most four rows."),
    key(FIELD(dram.bank_groups), planning, 1, 1024,
        "Banked: groups that a channel's banks form. With 1, the three keys below do not count."),
    key(FIELD(dram.group_column_ns), planning, 0, kLongestDelay,
        "Banked: tCCD_L, between two column commands in one group."),
    key(FIELD(dram.group_activate_ns), planning, 0, kLongestDelay,
        "Banked: tRRD_L, between opening two rows in one group."),
    key(FIELD(dram.group_turnaround_ns), planning, 0, kLongestDelay,
        "Banked: tWTR_L, from a write's data to a read command in its group."),
});

}  // namespace

std::span<const ConfigKey> dram_keys() { return kKeys; }

}  // namespace fields
}  // namespace tosim
