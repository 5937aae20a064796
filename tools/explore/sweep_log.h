// Tells of a sweep as it goes. The folder's sweep.log gets a line for each design that is
// simulated. The caller, and the log too, get the news: the first result, each better design, and
// now and then how far the sweep has come. Shards share a folder, so they write no log there.
#pragma once

#include <chrono>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>

#include "tools/explore/sweep.h"

namespace tosim {

class SweepLog {
 public:
  SweepLog(const Sweep& sweep, const std::string& folder, const SweepOptions& options);

  void add_design(const Design& design, bool is_new);
  /// `done` runs from 0 to 1.
  void tick(double done, const SweepCounts& counts);
  void write(const std::string& text);

  double seconds() const;

 private:
  std::string stamped(const std::string& line) const;
  void announce(const std::string& line);

  const Sweep& sweep_;
  const SweepOptions& options_;
  std::string path_;
  std::ofstream file_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int64_t designs_ = 0;
  bool has_announced_ = false;
  std::optional<double> best_cost_;
  double next_report_seconds_;
};

}  // namespace tosim
