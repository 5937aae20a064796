// Runs a sweep: a grid, a sample or a search. Its results depend on the sweep alone, and not on the
// number of workers or shards, nor on how often it was stopped; only a budget of seconds ends where
// the time does.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "tools/driver/model.h"
#include "tools/explore/designs.h"
#include "tools/explore/sweep_file.h"

namespace tosim {

struct SweepOptions {
  int64_t jobs = 0;           ///< Worker processes; 0 for one on each core.
  bool check_values = false;  ///< Also if the sweep file does not ask for it.
  /// With more than one shard, this run does its share and writes only the journal. A run without
  /// shards then merges.
  int64_t shard = 0;
  int64_t shards = 1;
  Notify on_note = [](const std::string& /*note*/) {};
  /// These three may throw to stop the sweep, which loses no finished point. The first is called at
  /// least ten times a second while points are simulated, with the part that is done, from 0 to 1.
  std::function<void(double done)> on_progress = [](double /*done*/) {};
  /// A line for people: a better design than all before it, or how far the sweep has come.
  Notify on_news = [](const std::string& /*line*/) {};
  /// Each design that is simulated or found in the journal. The front is not marked yet.
  std::function<void(const Design&)> on_design = [](const Design& /*design*/) {};
};

/// Of models at points.
struct SweepCounts {
  int64_t simulated = 0;
  int64_t reused = 0;  ///< Found in the journal.
  int64_t compilations = 0;
};

struct SweepSummary {
  int64_t mismatches = 0;
  std::string text;  ///< For people: the counts, the reasons for failures, and the Pareto front.
};

/// Runs the points that `folder` has no result for, in forked processes, and then writes
/// results.csv, designs.csv and report.html there. A point that fails is a row with its reason.
SweepSummary run_sweep(const Sweep& sweep, const std::string& folder,
                       const SweepOptions& options = {});

/// How many shards, up to `most`, the work that is left in `folder` can keep busy.
int64_t useful_shards(const Sweep& sweep, const std::string& folder, const SweepOptions& options,
                      int64_t most);

}  // namespace tosim
