#pragma once

#include <cstdint>

#include "sim/timing/burst.h"
#include "sim/timing/sram_banks.h"

namespace tosim {

/// A tile's SRAM as the interconnect sees it.
class TileMemory final : public Receiver, private Sleeper {
 public:
  TileMemory(Context& context, Receiver& interconnect)
      : context_(context), interconnect_(interconnect), banks_(context.config.sram) {}

  SramBanks& banks() { return banks_; }

  void receive(Hop hop) override {
    const Burst& burst = *hop.burst;
    const int64_t now = context_.agenda.now();
    const Divisor& word = banks_.words().word_bytes();
    int64_t bytes = 0;
    int64_t done = 0;
    const int64_t stride = hop.has_data ? burst.target_stride : burst.source_stride;
    const int64_t joined =
        stride == burst.bytes && word.remainder(hop.address(0)) == 0 && word.remainder(stride) == 0
            ? burst.count
            : 1;
    for (int64_t number = 0; number < burst.count; number += joined) {
      bytes += word.blocks(hop.address(number), joined * burst.bytes) * word.value();
      done = std::max(done, banks_.access_run(now, hop.address(number), joined * burst.bytes));
    }
    (hop.has_data ? burst.counts->sram_write_bytes : burst.counts->sram_read_bytes) += bytes;
    context_.recorder.add_traffic(now, &TrafficSample::sram_bytes, bytes);
    context_.agenda.schedule(done + context_.config.sram.latency_cycles, *this,
                             hop.has_data ? written : read, burst.id);
  }

 private:
  enum Reason : int32_t { read, written };

  void wake(int32_t reason, int32_t burst_id) override {
    Burst& burst = *context_.bursts[burst_id];
    if (reason == written) return context_.deliver(burst);
    interconnect_.receive({&burst, true});
  }

  Context& context_;
  Receiver& interconnect_;
  SramBanks banks_;
};

}  // namespace tosim
