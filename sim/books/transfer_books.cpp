#include "sim/books/transfer_books.h"

#include <algorithm>

namespace tosim {

TransferBooks::TransferBooks(Recorder& recorder, std::optional<Space> memory, int64_t now)
    : recorder_(&recorder) {
  if (!memory) return;
  memory_ = timed_memory(recorder.statistics().config, *memory);
  served_before_ = recorder.served_cycles(*memory_, now);
}

float TransferBooks::served_cycles(int64_t now) const {
  if (!memory_) return 0;
  return static_cast<float>(recorder_->served_cycles(*memory_, now) - served_before_);
}

void TransferBooks::release(ChainWork& work, int64_t busy_cycles, int64_t now) const {
  const int64_t setup_cycles = recorder_->statistics().config.dma.setup_cycles;
  work.is_transfer = true;
  work.resource = memory_ ? resource_of(*memory_) : Resource::interconnect;
  work.setup_cycles = static_cast<float>(setup_cycles);
  work.issuing_cycles = static_cast<float>(busy_cycles - setup_cycles);
  work.served_until_release = served_cycles(now);
}

void TransferBooks::retire(ChainWork& work, const Account& account, int64_t now) const {
  constexpr int64_t kCrossings = 2;  // There and back.
  const Config& config = recorder_->statistics().config;
  const int64_t memory_latency = memory_ ? shared_memory(config, *memory_).latency_cycles : 0;
  const int64_t empty_trip_cycles =
      memory_latency + kCrossings * config.interconnect.latency_cycles + config.sram.latency_cycles;
  const auto at_least_0 = [](int64_t cycles) { return std::max<int64_t>(0, cycles); };
  const int64_t latency = std::min(trip_cycles_, trips_ * empty_trip_cycles);
  const int64_t memory = at_least_0(account.memory_cycles - trips_ * memory_latency);
  const int64_t sram = at_least_0(sram_cycles_ - trips_ * config.sram.latency_cycles);
  const int64_t links = at_least_0(trip_cycles_ - latency - memory - sram);
  work.empty_trip_cycles = static_cast<float>(empty_trip_cycles);
  work.served_until_retiring = served_cycles(now);
  work.trips = {.latency = static_cast<float>(latency),
                .memory = static_cast<float>(memory),
                .sram = static_cast<float>(sram),
                .links = static_cast<float>(links)};
}

}  // namespace tosim
