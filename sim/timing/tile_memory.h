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

  void receive(const Hop& hop) override {
    const Burst& burst = *hop.burst;
    const int64_t now = context_.agenda.now();
    const int64_t address = hop.has_data ? burst.targets[hop.target].address + burst.target_offset
                                         : burst.source.address;
    const Divisor& word = banks_.words().word_bytes();
    const int64_t bytes = word.blocks(address, burst.bytes) * word.value();
    (hop.has_data ? burst.counts->sram_write_bytes : burst.counts->sram_read_bytes) += bytes;
    context_.recorder.add_traffic(now, &TrafficSample::sram_bytes, bytes);
    const int64_t done =
        banks_.access_run(now, address, burst.bytes) + context_.config.sram.latency_cycles;
    context_.agenda.schedule(done, *this, hop.has_data ? written : read, burst.id);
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
