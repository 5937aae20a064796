#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/config/config.h"
#include "model/stats/statistics.h"

namespace tosim {

/// The channels, banks and rows of the banked DRAM model.
class DramBanks {
 public:
  DramBanks(const Config& config, DramBankStatistics& statistics);

  /// Serves a burst that has left the port in cycle `now`; returns when its data has.
  int64_t serve(int64_t now, int64_t address, int64_t bytes, bool writes);

 private:
  struct Bank {
    int64_t open_row = -1;
    double opened_cycle = 0;
    double free_cycle = 0;
  };
  struct Channel {
    std::vector<Bank> banks;
    double free_cycle = 0;
    int64_t refreshes = 0;
    std::optional<bool> wrote_last;
  };

  double refresh(Channel& channel, double arrival);
  double transfer(double arrival, int64_t address, int64_t bytes, bool writes);
  double cycles(double nanoseconds) const;

  const Config& config_;
  DramBankStatistics& statistics_;
  std::vector<Channel> channels_;
};

}  // namespace tosim
