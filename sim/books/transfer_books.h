// Measures, for the critical path, where the chunks of one transfer spend their time.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/books/recorder.h"

namespace tosim {

class TransferBooks {
 public:
  /// `memory` is the shared memory at one end of the transfer, if there is one.
  TransferBooks(Recorder& recorder, std::optional<Space> memory, int64_t now);

  void add_trip(int64_t cycles) {
    ++trips_;
    trip_cycles_ += cycles;
  }
  /// A chunk was at its own tile's SRAM for so long.
  void add_sram_visit(int64_t cycles) { sram_cycles_ += cycles; }

  /// Each fills in what is known by then. `busy_cycles` include the set-up.
  void release(ChainWork& work, int64_t busy_cycles, int64_t now) const;
  void retire(ChainWork& work, const Account& account, int64_t now) const;

 private:
  float served_cycles(int64_t now) const;

  Recorder* recorder_;
  std::optional<Space> memory_;
  int64_t served_before_ = 0;
  int64_t trips_ = 0;
  int64_t trip_cycles_ = 0;
  int64_t sram_cycles_ = 0;
};

}  // namespace tosim
