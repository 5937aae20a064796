#include "sim/timing/dram_banks.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tosim {

DramBanks::DramBanks(const Config& config, DramBankStatistics& statistics)
    : config_(config),
      statistics_(statistics),
      channels_(config.dram.channels, {std::vector<Bank>(config.dram.banks)}) {}

double DramBanks::cycles(double nanoseconds) const {
  return std::ceil(nanoseconds * config_.clock_mhz / 1e3 - 1e-9);
}

double DramBanks::refresh(Channel& channel, double arrival) {
  const double interval = cycles(config_.dram.refresh_interval_ns);
  if (interval <= 0) return arrival;
  const double ready = std::max(arrival, channel.free_cycle);
  const auto due = static_cast<int64_t>(ready / interval);
  if (std::exchange(channel.refreshes, due) == due) return arrival;
  const double end = std::max(channel.free_cycle, static_cast<double>(due) * interval) +
                     cycles(config_.dram.refresh_ns);
  for (Bank& bank : channel.banks) bank.open_row = -1;
  statistics_.refresh_cycles += std::llround(std::max(0.0, end - ready));
  return std::max(arrival, end);
}

double DramBanks::transfer(double arrival, int64_t address, int64_t bytes, bool writes) {
  const Config::Dram& dram = config_.dram;
  const int64_t stripe = address / dram.interleave_bytes;
  Channel& channel = channels_[stripe % dram.channels];
  const int64_t page =
      (stripe / dram.channels * dram.interleave_bytes + address % dram.interleave_bytes) /
      dram.row_bytes;
  Bank& bank = channel.banks[page % dram.banks];
  arrival = refresh(channel, arrival);
  double start = std::max(arrival, channel.free_cycle);
  const auto delay = [&](double until, int64_t& lost_cycles) {
    lost_cycles += std::llround(std::max(0.0, until - start));
    start = std::max(start, until);
  };
  if (channel.wrote_last == !writes)
    delay(channel.free_cycle + cycles(dram.turnaround_ns), statistics_.turnaround_cycles);
  if (const int64_t row = page / dram.banks; row == bank.open_row) {
    ++statistics_.row_hits;
  } else {
    ++statistics_.row_misses;
    double opens = std::max(arrival, bank.free_cycle);
    if (bank.open_row >= 0)
      opens = std::max(opens, bank.opened_cycle + cycles(dram.row_active_ns)) +
              cycles(dram.precharge_ns);
    bank = {row, opens};
    delay(opens + cycles(dram.activate_ns), statistics_.row_miss_cycles);
  }
  const int64_t blocks =
      (address + bytes - 1) / dram.access_bytes - address / dram.access_bytes + 1;
  channel.wrote_last = writes;
  return bank.free_cycle = channel.free_cycle =
             start +
             static_cast<double>(blocks * dram.access_bytes * dram.channels) / dram.bytes_per_cycle;
}

int64_t DramBanks::serve(int64_t now, int64_t address, int64_t bytes, bool writes) {
  const int64_t stripe_bytes = config_.dram.interleave_bytes;
  double end = 0;
  while (bytes > 0) {
    const int64_t piece = std::min(bytes, stripe_bytes - address % stripe_bytes);
    end = std::max(end, transfer(static_cast<double>(now), address, piece, writes));
    address += piece;
    bytes -= piece;
  }
  return std::llround(std::ceil(end - 1e-6) + cycles(config_.dram.cas_ns));
}

}  // namespace tosim
