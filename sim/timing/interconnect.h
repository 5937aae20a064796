#pragma once

#include <cstdint>
#include <vector>

#include "sim/timing/burst.h"
#include "sim/timing/divisor.h"

namespace tosim {

/// The links between the tiles and the DRAM. It passes a request on to the burst's source, and the
/// data to its targets.
class Interconnect final : public Receiver, private Sleeper {
 public:
  /// `memories` has the way to the DRAM, and then to each tile.
  Interconnect(Context& context, std::vector<Receiver*> memories);

  void receive(Hop hop) override;

 private:
  static constexpr int32_t kCrossed = -1;  // Other reasons to wake are a target's index.

  void wake(int32_t reason, int32_t burst_id) override;
  /// Books a link for the burst, and returns when it has passed.
  int64_t cross(int64_t& free_cycle, const Burst& burst);

  Context& context_;
  std::vector<Receiver*> memories_;
  Divisor link_bytes_;
  std::vector<int64_t> inward_free_cycle_;
  std::vector<int64_t> outward_free_cycle_;
};

}  // namespace tosim
