#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "sim/simulate.h"
#include "sim/timing/burst.h"
#include "sim/timing/divisor.h"
#include "sim/timing/dram_banks.h"

namespace tosim {

/// The DRAM's port, and what lies behind it.
class DramController final : public Receiver, private Sleeper {
 public:
  DramController(Context& context, Receiver& interconnect,
                 std::function<void(const DramAccess&)> on_access);

  void receive(Hop hop) override;
  /// Books the last stretch of work.
  void finish();

 private:
  enum Reason : int32_t { port_free, read, written };

  void wake(int32_t reason, int32_t burst_id) override;
  Hop take_next();
  void serve(const Hop& hop);
  /// Takes one burst through the port and the banks, and returns when it has left them.
  int64_t pass(const Burst& burst, int64_t address, bool writes);

  Context& context_;
  Receiver& interconnect_;
  std::function<void(const DramAccess&)> on_access_;
  Divisor access_bytes_;
  double block_cycles_;
  std::optional<DramBanks> banks_;
  std::vector<std::deque<Hop>> waiting_;  // For each requester; one for all if the oldest is first.
  std::vector<int32_t> turns_;            // Those that have a burst waiting, in order.
  int32_t last_turn_ = -1;
  bool is_due_ = false;  // Whether the port is on the agenda.
  double free_cycle_ = 0;
  Span busy_;
};

}  // namespace tosim
